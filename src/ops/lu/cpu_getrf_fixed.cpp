// Interleaved getrf for the smallest sizes, each compiled on its own.
#include <array>
#include <botrys/detail/lu/getrf_fixed.hpp>

#include "ops/lu/cpu_getrf_interleaved.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T, int N>
struct Fixed {
  using W = Wide<T>;
  using Rows = typename InterleavedGetrf<T>::Rows;
  using Lu = FixedLu<W, N, (N * N * parts<T> < vector_registers)>;

  static unsigned factor(W* __restrict a, Rows* __restrict pivots, W* __restrict diagonal,
                         int /*n*/, int /*ld*/, Prefetcher& prefetcher) {
    const auto signs =
        Lu::factor(a, pivots, diagonal, LimitsFor<T>{N}.cancellation(),
                   [&](int k) BOTRYS_INLINED { prefetcher.step(lines_for<T>(2 * (N - k) + 2)); });
    if (__builtin_expect(signs.suspect == 0, 1)) return signs.unsafe;
    return doubtful_lanes<T>(a, pivots, diagonal, N, N, 1, signs.largest);
  }

  static void solve(const W* lu, const Rows* pivots, int /*n*/, int /*ld*/, W* b, int columns) {
    BOTRYS_ROLLED for (; columns > 0; --columns, b += N) Lu::solve(lu, pivots, b);
  }

  static void complete_interchanges(W* __restrict lu, const Rows* __restrict pivots, int /*n*/,
                                    int /*ld*/) {
    Lu::complete_interchanges(lu, pivots);
  }
};

template <class T, int... I>
constexpr std::array<InterleavedGetrf<T>, sizeof...(I)> by_size(std::integer_sequence<int, I...>) {
  return {InterleavedGetrf<T>{Fixed<T, I + 1>::factor, Fixed<T, I + 1>::solve,
                              Fixed<T, I + 1>::complete_interchanges}...};
}

}  // namespace

template <class T>
InterleavedGetrf<T> fixed_size_lu(int n) {
  static constexpr auto kernels =
      by_size<T>(std::make_integer_sequence<int, tuning::cpu_fixed_solve<T>>());
  return kernels[n - 1];
}

template InterleavedGetrf<BOTRYS_SCALAR> fixed_size_lu(int);

}  // namespace botrys::detail::cpu

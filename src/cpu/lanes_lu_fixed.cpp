// LU in lanes for the smallest sizes, each compiled on its own.
#include <array>
#include <botrys/algorithms/fixed_lu.hpp>

#include "cpu/lanes_lu.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T, int N>
struct Fixed {
  using W = Wide<T>;
  using Rows = typename LanesLu<T>::Rows;
  using Lu = FixedLu<W, N, (N * N * parts<T> < vector_registers)>;

  static unsigned factor(W* __restrict a, Rows* __restrict pivots, W* __restrict diagonal,
                         int /*n*/, int /*pitch*/, Prefetcher& prefetcher) {
    const auto signs =
        Lu::factor(a, pivots, diagonal, LimitsFor<T>{N}.cancellation(),
                   [&](int k) BOTRYS_LAMBDA { prefetcher.step(lines_for<T>(2 * (N - k) + 2)); });
    if (__builtin_expect(signs.suspect == 0, 1)) return signs.odd;
    return doubtful_lanes<T>(a, pivots, diagonal, N, N, 1, signs.largest);
  }

  static void solve(const W* lu, const Rows* pivots, int /*n*/, int /*pitch*/, W* b, int columns) {
    BOTRYS_ROLLED for (; columns > 0; --columns, b += N) Lu::solve(lu, pivots, b);
  }

  static void complete_exchanges(W* __restrict lu, const Rows* __restrict pivots, int /*n*/,
                                 int /*pitch*/) {
    Lu::complete_exchanges(lu, pivots);
  }
};

template <class T, int... I>
constexpr std::array<LanesLu<T>, sizeof...(I)> by_size(std::integer_sequence<int, I...>) {
  return {LanesLu<T>{Fixed<T, I + 1>::factor, Fixed<T, I + 1>::solve,
                     Fixed<T, I + 1>::complete_exchanges}...};
}

}  // namespace

template <class T>
LanesLu<T> fixed_size_lu(int n) {
  static constexpr auto kernels =
      by_size<T>(std::make_integer_sequence<int, tuning::cpu_fixed_solve<T>>());
  return kernels[n - 1];
}

template LanesLu<BOTRYS_SCALAR> fixed_size_lu(int);

}  // namespace botrys::detail::cpu

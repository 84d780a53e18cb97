// LU in lanes for the smallest sizes, with n known to the compiler. Rows are exchanged by blends
// as each column is updated, and earlier columns of L are left as they are.
#include <array>

#include "cpu/lanes_lu.hpp"
#include "tuning.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T, int N>
struct FixedLu {
  using W = Wide<T>;
  using Rows = typename LanesLu<T>::Rows;

  /// Exchanges entry k of a column with the pivot's, and subtracts its multiples below.
  static BOTRYS_INLINE void eliminate(W* column, int k, Rows pivot_row, const W* multipliers) {
    const W top = column[k];
    W u = top;
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) u = select(pivot_row == i, column[i], u);
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
      column[i] = subtract_product(select(pivot_row == i, top, column[i]), multipliers[i], u);
    }
    column[k] = u;
  }

  static unsigned factor(W* a, Rows* pivots, int /*n*/, int /*pitch*/, Prefetcher& prefetcher) {
    constexpr int lines = ceil_div((N + 2) * int{sizeof(W)}, line_bytes);  // A, B and X in N steps
    unsigned odd = 0;
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      prefetcher.step<lines + 1>();
      W* column = a + k * N;
      PivotSearch<T> search{Rows{} + k};
      BOTRYS_UNROLL for (int i = k; i < N; ++i) search.consider(Rows{} + i, column[i]);
      odd |= search.odd_lanes();
      const W inverse = search.inverse();
      W multipliers[N];
      BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
        column[i] = multipliers[i] = select(search.row == i, column[k], column[i]) * inverse;
      }
      column[k] = inverse;
      pivots[k] = search.row;
      if constexpr (N * N * parts<T> < vector_registers) {
        BOTRYS_UNROLL for (int j = k + 1; j < N; ++j) eliminate(a + j * N, k, search.row, multipliers);
      } else {  // once the matrix outgrows the registers, a loop is the faster
        BOTRYS_ROLLED for (int j = k + 1; j < N; ++j) eliminate(a + j * N, k, search.row, multipliers);
      }
    }
    return odd;
  }

  static void solve(const W* lu, const Rows* pivots, int /*n*/, int /*pitch*/, W* b, int columns) {
    BOTRYS_ROLLED for (; columns > 0; --columns, b += N) {
      W x[N];
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) x[i] = b[i];
      BOTRYS_UNROLL for (int k = 0; k < N - 1; ++k) eliminate(x, k, pivots[k], lu + k * N);
      BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
        x[k] = x[k] * lu[k * N + k];
        BOTRYS_UNROLL for (int i = 0; i < k; ++i) x[i] = subtract_product(x[i], lu[k * N + i], x[k]);
      }
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) b[i] = x[i];
    }
  }
};

template <class T, int... I>
constexpr std::array<LanesLu<T>, sizeof...(I)> by_size(std::integer_sequence<int, I...>) {
  return {LanesLu<T>{FixedLu<T, I + 1>::factor, FixedLu<T, I + 1>::solve}...};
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

// LU in lanes for the smallest sizes, with n known to the compiler. Rows are exchanged by blends
// as each column is updated, and earlier columns of L are left as they are.
#include <array>

#include "cpu/lanes_lu.hpp"
#include "tuning/cpu.hpp"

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

  static BOTRYS_INLINE PivotSearch<T> search_column(const W* a, int k) {
    PivotSearch<T> search(Rows{} + k, a[k * N + k]);
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) search.consider(Rows{} + i, a[k * N + i]);
    return search;
  }

  static unsigned factor(W* __restrict a, Rows* __restrict pivots, W* __restrict diagonal,
                         int /*n*/, int /*pitch*/, Prefetcher& prefetcher) {
    PivotRange<T> range;
    PivotSearch<T> search = search_column(a, 0);
    W inverse = search.inverse();
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      prefetcher.step(lines_for<T>(2 * (N - k) + 2));
      range.include(search);
      const Rows row = pivots[k] = search.row;
      diagonal[k] = search.pivot;
      W* column = a + k * N;
      W multipliers[N];
      BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
        column[i] = multipliers[i] = select(row == i, column[k], column[i]) * inverse;
      }
      column[k] = inverse;
      if (k + 1 == N) break;
      // The next search and its division go first, so that the other columns hide their latency.
      eliminate(column + N, k, row, multipliers);
      search = search_column(a, k + 1);
      inverse = search.inverse();
      if constexpr (N * N * parts<T> < vector_registers) {
        BOTRYS_UNROLL for (int j = k + 2; j < N; ++j) eliminate(a + j * N, k, row, multipliers);
      } else {  // once the matrix outgrows the registers, a loop is the faster
        BOTRYS_ROLLED for (int j = k + 2; j < N; ++j) eliminate(a + j * N, k, row, multipliers);
      }
    }
    return range.odd_lanes();
  }

  static void solve(const W* lu, const Rows* pivots, int /*n*/, int /*pitch*/, W* b, int columns) {
    BOTRYS_ROLLED for (; columns > 0; --columns, b += N) {
      W x[N];
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) x[i] = b[i];
      BOTRYS_UNROLL for (int k = 0; k < N - 1; ++k) eliminate(x, k, pivots[k], lu + k * N);
      BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
        x[k] = x[k] * lu[k * N + k];
        BOTRYS_UNROLL for (int i = 0; i < k; ++i) {
          x[i] = subtract_product(x[i], lu[k * N + i], x[k]);
        }
      }
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) b[i] = x[i];
    }
  }

  static void complete_exchanges(W* __restrict lu, const Rows* __restrict pivots, int /*n*/,
                                 int /*pitch*/) {
    BOTRYS_UNROLL for (int k = 1; k < N - 1; ++k) {
      BOTRYS_ROLLED for (int j = 0; j < k; ++j) {
        W* column = lu + j * N;
        const W top = column[k];
        W u = top;
        BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
          u = select(pivots[k] == i, column[i], u);
          column[i] = select(pivots[k] == i, top, column[i]);
        }
        column[k] = u;
      }
    }
  }
};

template <class T, int... I>
constexpr std::array<LanesLu<T>, sizeof...(I)> by_size(std::integer_sequence<int, I...>) {
  return {LanesLu<T>{FixedLu<T, I + 1>::factor, FixedLu<T, I + 1>::solve,
                     FixedLu<T, I + 1>::complete_exchanges}...};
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

// LU with partial pivoting (getrf) for the smallest sizes, with n known to the compiler. Entries
// are scalars, or SIMD vectors with a matrix in each lane. Matrices are stored by columns, and the
// diagonal of the factors holds reciprocals. Rows are interchanged by blends as each column is
// updated, and earlier columns of L are left as they are.
#pragma once

#include <botrys/detail/lu/pivot_search.hpp>
#include <botrys/detail/teams/serial_team.hpp>

namespace botrys::detail {

/// Unless it is `InRegisters`, loops over columns stay loops, which is then the faster.
template <class W, int N, bool InRegisters>
struct FixedLu {
  using Rows = IntOf<RealOf<W>>;

  /// Interchanges entry k of a column with the pivot's, and subtracts its multiples below.
  static BOTRYS_INLINE void eliminate(W* column, int k, Rows pivot_row, const W* multipliers) {
    const W top = column[k];
    W u = top;
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) u = select(pivot_row == i, column[i], u);
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
      column[i] = subtract_product(select(pivot_row == i, top, column[i]), multipliers[i], u);
    }
    column[k] = u;
  }

  static BOTRYS_INLINE PivotSearch<W> search_column(const W* a, int k) {
    PivotSearch<W> search(Rows{} + k, a[k * N + k]);
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) search.consider(Rows{} + i, a[k * N + i]);
    return search;
  }

  static BOTRYS_INLINE LargestEntry<RealOf<W>> largest_of(const W* column, int rows) {
    LargestEntry<RealOf<W>> largest;
    BOTRYS_UNROLL for (int i = 0; i < rows; ++i) largest.include(column[i]);
    return largest;
  }

  /// What an elimination saw on its way; see signs.hpp.
  struct Signs {
    unsigned unsafe;   ///< A bit for each lane that met a pivot out of the safe range.
    unsigned suspect;  ///< Likewise for growth, or a pivot far below its column of U.
    Rows largest;      ///< The binade of the largest entry of A, if the factors can grow.
  };

  /// Pivots from `gap` binades below their column are suspect. It calls progress(k) in each step.
  template <class Progress>
  static BOTRYS_INLINE Signs factor(W* __restrict a, Rows* __restrict pivots,
                                    W* __restrict diagonal, int gap, Progress progress) {
    constexpr LimitsFor<W> limits{N};

    LargestEntry<RealOf<W>> in_a, in_u;
    if constexpr (limits.can_grow()) {
      each_column(0, N, [&](int j) BOTRYS_INLINED { in_a.include(largest_of(a + j * N, N)); });
    }
    Rows widest_gap{};

    PivotRange<W> range;
    PivotSearch<W> search = search_column(a, 0);
    W inverse = search.inverse();
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      progress(k);
      range.include(search);
      const Rows row = pivots[k] = search.row;
      diagonal[k] = search.pivot;
      W* column = a + k * N;
      const auto above = largest_of(column, k);
      if (k > 0) widest_gap = larger(widest_gap, above.binade() - binade(search.pivot));
      if (limits.can_grow()) {
        in_u.include(above);
        in_u.include(search.pivot);
      }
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
      each_column(k + 2, N,
                  [&](int j) BOTRYS_INLINED { eliminate(a + j * N, k, row, multipliers); });
    }
    const unsigned grown =
        limits.can_grow() ? bits_of(limits.has_grown(in_u.binade(), in_a.binade())) : 0;
    return {range.unsafe_lanes(), grown | bits_of(widest_gap >= gap), in_a.binade()};
  }

  static BOTRYS_INLINE void solve(const W* lu, const Rows* pivots, W* b) {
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

  /// Interchanges entry k of a column with the pivot's.
  static BOTRYS_INLINE void interchange(W* column, int k, Rows pivot_row) {
    const W top = column[k];
    W u = top;
    BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
      u = select(pivot_row == i, column[i], u);
      column[i] = select(pivot_row == i, top, column[i]);
    }
    column[k] = u;
  }

  /// Applies the later row interchanges to L, which factor() leaves out. That gives it LAPACK's
  /// order.
  static BOTRYS_INLINE void complete_interchanges(W* __restrict lu, const Rows* __restrict pivots) {
    BOTRYS_UNROLL for (int k = 1; k < N - 1; ++k) {
      each_column(0, k, [&](int j) BOTRYS_INLINED { interchange(lu + j * N, k, pivots[k]); });
    }
  }

  template <class F>
  static BOTRYS_INLINE void each_column(int first, int end, F f) {
    OneThread<InRegisters>{}.each(end - first,
                                  [&](Index j) BOTRYS_INLINED { f(first + static_cast<int>(j)); });
  }
};

}  // namespace botrys::detail

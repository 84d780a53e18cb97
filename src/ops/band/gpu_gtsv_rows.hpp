// Up to M successive rows of a tridiagonal system in one thread's registers.
#pragma once

#include "backends/gpu/intrinsics.hpp"
#include "ops/band/problem.hpp"

namespace botrys::detail::gpu {

template <class T, int M>
class TridiagonalRows {
 public:
  T rows[M][4] = {};  ///< The three diagonals, and the right-hand side.

  BOTRYS_DEVICE TridiagonalRows(const BandSolveProblem<T>& problem, Member member, Index column,
                                int first_row, int count) {
    if (member) load(problem, member, column, first_row, count);
  }

  static BOTRYS_DEVICE bool all_finite(const T (&x)[M]) {
    FiniteCheck<RealOf<T>> check;
    BOTRYS_UNROLL for (const T entry : x) check.include(entry);
    return check.passed();
  }

  static BOTRYS_DEVICE void store(const T (&x)[M], Matrix<T> column, int count) {
    each_row(column, count, [&](int i, T& entry) BOTRYS_INLINED { entry = x[i]; });
  }

 private:
  /// Calls f(i, entry) for the rows [begin, end) of a column. Neighbours need no address of their
  /// own.
  template <class U, class F>
  static BOTRYS_DEVICE void each_row(Matrix<U> column, int end, F f, int begin = 0) {
    const auto by = [&](Index stride) BOTRYS_INLINED {
      U* entry = column.data;
      BOTRYS_UNROLL for (int i = 0; i < M; ++i, entry += stride) {
        if ((i > 0 || begin == 0) && i < end) f(i, *entry);
      }
    };
    column.row_stride == 1 ? by(1) : by(column.row_stride);
  }

  BOTRYS_DEVICE void load(const BandSolveProblem<T>& problem, Member member, Index column,
                          int first_row, int count) {
    const Band<T>& a = problem.a;
    BOTRYS_UNROLL for (int d = -1; d <= 1; ++d) {
      // In the transpose, a diagonal is the opposite one, and its places shift by one.
      const int stored = a.transposed ? -d : d, shift = a.transposed == a.by_rows ? d : 0;
      const Matrix<const T> diagonal = (stored == 0  ? a.diagonal
                                        : stored < 0 ? a.lower
                                                     : a.upper)[member]
                                           .transposed();
      const bool at_start = d < 0 && first_row == 0, at_end = d > 0 && first_row + count == a.n;
      const T corner = (at_start || at_end) && a.periodic
                           ? diagonal(at_start == (shift == 0) ? 0 : a.n - 1, 0)
                           : T{};
      BOTRYS_UNROLL for (int i = 0; i < (d == 0 ? 0 : d < 0 ? 1 : M); ++i) rows[i][d + 1] = corner;
      each_row(
          diagonal.from(first_row + shift, 0), count - (at_end ? 1 : 0),
          [&](int i, T entry) BOTRYS_INLINED { rows[i][d + 1] = entry; }, at_start ? 1 : 0);
    }
    each_row(problem.b[member].from(first_row, column), count,
             [&](int i, T entry) BOTRYS_INLINED { rows[i][3] = entry; });
    BOTRYS_UNROLL for (int e = 0; e < 3 * M; ++e) {
      rows[e / 3][e % 3] = conjugate_if(a.conjugated, rows[e / 3][e % 3]);
    }
  }
};

}  // namespace botrys::detail::gpu

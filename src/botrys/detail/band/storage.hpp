// How bands and their factors are stored.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

namespace botrys::detail {

/// The band that is factored. A periodic matrix is first folded: its unknowns are taken in the
/// order 0, n - 1, 1, n - 2 and so on. That makes it an ordinary band of twice the width, in which
/// pivoting bounds the growth of entries as it does not in the periodic form.
struct BandShape {
  int n, below, above;
  bool folded;

  static constexpr BandShape of(int n, int below, int above, bool periodic) {
    const int width = 2 * larger(below, above);
    return {n, periodic ? width : below, periodic ? width : above, periodic};
  }

  /// The diagonals of U above the main one, once rows have been interchanged.
  BOTRYS_INLINE constexpr int reach() const { return below + above; }
  /// The rows that LAPACK stores the factors in.
  BOTRYS_INLINE constexpr int rows() const { return reach() + 1 + below; }

  BOTRYS_INLINE int position(int unknown) const {
    return !folded ? unknown : unknown < n - unknown ? 2 * unknown : 2 * (n - 1 - unknown) + 1;
  }
  BOTRYS_INLINE int unknown(int position) const {
    return !folded ? position : position % 2 == 0 ? position / 2 : n - 1 - position / 2;
  }

  /// That storage as a square matrix, of which only the band may be touched.
  template <class T>
  BOTRYS_INLINE Matrix<T> square(Matrix<T> storage) const {
    return {storage.data + reach() * storage.row_stride, storage.row_stride,
            storage.column_stride - storage.row_stride};
  }
};

/// A band as the caller holds it: a row for each diagonal, from the highest down.
template <class T>
struct Band {
  Matrices<const T> upper, diagonal, lower;
  int n = 0, below = 0, above = 0;
  bool by_rows = false;  ///< Entry (i, j) is in place i of its diagonal, and not in place j.
  bool periodic = false, transposed = false, conjugated = false;

  bool is_tridiagonal() const { return below == 1 && above == 1; }

  /// Entry (i, i + d) of the stored matrix, where j is i + d brought into range.
  BOTRYS_INLINE T stored(Member member, int i, int d, int j) const {
    const int place = by_rows ? i : j;
    return d > 0   ? upper[member](above - d, place)
           : d < 0 ? lower[member](-d - 1, place)
                   : diagonal[member](0, place);
  }

  /// Calls f(j, entry) along row i of the stored matrix. In a short periodic row, several entries
  /// have the same j.
  template <class F>
  BOTRYS_INLINE void each_in_row(Member member, int i, F f) const {
    const int first = periodic ? -below : -smaller(below, i);
    const int last = periodic ? above : smaller(above, n - 1 - i);
    for (int d = first; d <= last; ++d) {
      const int j = i + d >= 0 && i + d < n ? i + d : ((i + d) % n + n) % n;
      f(j, stored(member, i, d, j));
    }
  }
};

}  // namespace botrys::detail

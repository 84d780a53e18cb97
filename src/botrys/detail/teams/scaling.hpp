// Scaling by powers of two, which rounds nothing, so that squares and norms stay in range. Entries
// may be SIMD vectors, with a power for each lane.
#pragma once

#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

/// What a matrix was divided by.
template <class Real>
struct Scale {
  IntOf<Real> exponent;
  MaskOf<Real> finite;  ///< Whether the matrix is.

  /// The power of two, or NaN.
  BOTRYS_INLINE Real factor() const {
    return select(finite, power_of_two<Real>(exponent), not_a_number<Real>());
  }
};

/// Copies a matrix, divided by the power of two that brings its largest entry near 1. The copy may
/// be the matrix itself.
template <class Team, class From, class T>
BOTRYS_INLINE Scale<RealOf<T>> scale_to_one(const Team& team, Matrix<From> from, Matrix<T> to,
                                            Index rows, Index columns) {
  using Real = RealOf<T>;
  const IntOf<Real> limit = IntOf<Real>{} + (Format<ElementOf<Real>>::bias - 1);
  const Real largest =
      largest_size(team, rows, columns, [&](Index i, Index j) { return largest_part(from(i, j)); });
  const IntOf<Real> e = smaller(exponent(largest), limit);
  const Real factor = power_of_two<Real>(-e);
  team.each(rows, columns, [&](Index i, Index j) { to(i, j) = scaled(factor, from(i, j)); });
  return {e, is_finite(largest)};
}

}  // namespace botrys::detail

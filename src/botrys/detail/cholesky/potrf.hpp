// Cholesky factorisation (potrf) for a team (see teams/serial_team.hpp).
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/lu/signs.hpp>
#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

/// Overwrites the lower triangle of a with L, or with NaN, and returns the status. The root of any
/// positive number has a normal reciprocal, so no scale needs special care.
template <class Team, class T>
BOTRYS_INLINE int potrf(const Team& team, Matrix<T> a, Index n) {
  constexpr Shape lower = lower_triangle;
  team.each(n, [&](Index k) { a(k, k) = from_real<T>(real_part(a(k, k))); });
  int outcome = all_finite(team, a, n, n, lower) ? status::success : status::not_finite;
  for (Index k = 0; k < n && outcome == status::success; ++k) {
    const RealOf<T> pivot = real_part(a(k, k));
    if (!is_finite(pivot) || pivot <= 0) {
      outcome = static_cast<int>(k + 1);
      once(team, [] {});  // every thread has read the pivot
      break;
    }
    const RealOf<T> root = std::sqrt(pivot);
    const Index rest = n - k - 1;
    const Matrix<T> corner{&a(k, k), a.row_stride, a.column_stride};
    team.each(rest, [&](Index i) { corner(i + 1, 0) = scaled(1 / root, corner(i + 1, 0)); });
    team.each(rest + 1, rest + 1, [&](Index i, Index j) {
      if (i == 0 && j == 0) corner(0, 0) = from_real<T>(root);
      if (j > 0 && j <= i)
        corner(i, j) = subtract_product(corner(i, j), corner(i, 0), conjugate(corner(j, 0)));
    });
  }
  if (outcome != status::success) fill_with_nan(team, a, n, n, lower);
  return outcome;
}

template <class Team, class T>
BOTRYS_INLINE void copy_lower(const Team& team, Matrix<const T> from, Matrix<T> to, Index n) {
  team.each(n, n, [&](Index i, Index j) {
    if (j <= i) to(i, j) = from(i, j);
  });
}

}  // namespace botrys::detail

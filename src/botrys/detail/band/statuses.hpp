// The status of the factors of a band, for a team (see teams/serial_team.hpp).
#pragma once

#include <botrys/detail/band/gbtrf.hpp>
#include <botrys/detail/band/signs.hpp>
#include <botrys/detail/core/status_codes.hpp>

namespace botrys::detail {

/// Of the band from `below` under the diagonal to `above` over it.
template <class Team, class T>
BOTRYS_INLINE bool band_is_finite(const Team& team, Matrix<T> a, int n, int below, int above) {
  return team.max(n, [&](Index j) {
    bool finite = true;
    for (Index i = larger<Index>(0, j - above); i <= smaller<Index>(n - 1, j + below); ++i)
      finite &= is_finite(a(i, j));
    return !finite;
  }) == 0;
}

/// The status that factors imply. `unbounded` is the one for entries that are not finite.
template <class Team, class T, class Int>
BOTRYS_INLINE int check_band_factors(const Team& team, BandShape shape, Matrix<T> storage,
                                     Matrix<Int> pivots, int unbounded) {
  const Matrix<T> a = shape.square(storage);
  const int n = shape.n;
  if (!band_is_finite(team, a, n, shape.below, shape.reach())) return unbounded;
  const auto is_bad = [&](Index j) {
    return pivots(j, 0) <= j || pivots(j, 0) > smaller<Index>(n, j + 1 + shape.below);
  };
  if (team.max(n, is_bad) != 0) return status::bad_pivots;
  const Index zero = first_where(team, n, [&](Index j) { return size(a(j, j)) == 0; });
  return zero < n ? static_cast<int>(zero + 1) : status::success;
}

}  // namespace botrys::detail

// Whether a library's factors need a second look. Libraries differ in what they make of NaN and of
// pivots near the ends of the range, so those are signs too, beside lu/signs.hpp's.
#pragma once

#include <botrys/detail/lu/signs.hpp>

namespace botrys::detail::vendor {

/// cuBLAS goes wrong where the square of a complex pivot is out of range.
template <class Team, class T>
BOTRYS_INLINE bool has_unsafe_pivot(const Team& team, Matrix<T> factors, Index n) {
  return team.max(n, [&](Index k) {
    const auto pivot = size(factors(k, k));
    return !in_safe_range(is_complex<std::remove_const_t<T>> ? pivot * pivot : pivot);
  }) != 0;
}

/// For the LU factors of the matrix a(i, j), which is read only if they are large beside the first
/// pivot. `scales` has room for n.
template <class Team, class T, class Entries>
BOTRYS_INLINE bool getrf_is_doubtful(const Team& team, Matrix<T> lu, Entries a, int n,
                                     int* scales) {
  if (has_unsafe_pivot(team, lu, n)) return true;
  int largest = binade(lu(0, 0));
  for (bool again = false; lu_is_doubtful(team, lu, n, largest, scales); again = true) {
    if (again) return true;
    largest = largest_binade(team, a, n, n);
  }
  return false;
}

}  // namespace botrys::detail::vendor

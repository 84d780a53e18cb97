// Forward and back substitution (trsm) and row interchanges (laswp), for a team (see
// teams/serial_team.hpp), at any size.
#pragma once

#include <botrys/detail/lu/getrf.hpp>

namespace botrys::detail {

/// Overwrites y with U^-1 L^-1 y, for whichever of the two there are among the entries lu(i, j).
template <class Team, class Lu, class T>
BOTRYS_INLINE void substitute(const Team& team, Lu lu, Index n, Factors factors, Matrix<T> y,
                              Index columns) {
  const auto trsm = [&](TriangleKind kind, bool forward) BOTRYS_INLINED {
    if (kind == TriangleKind::absent) return;
    const auto unknown = [&](Index k, Index j) BOTRYS_INLINED {
      if (kind == TriangleKind::unit) return y(k, j);
      // A reciprocal need not wait for the step before.
      const T pivot = lu(k, k);
      if constexpr (Sized<Team>) {
        if (in_safe_range(size(pivot))) return y(k, j) * reciprocal(pivot);
      }
      return divide(y(k, j), pivot);
    };
    for (Index step = 0; step < n; ++step) {
      const Index k = forward ? step : n - 1 - step, first = forward ? k + 1 : 0;
      const auto update = [&](Index i, Index j, T x) BOTRYS_INLINED {
        y(first + i, j) = subtract_product(y(first + i, j), lu(first + i, k), x);
      };
      if (columns == 1) {  // each thread divides for itself, which saves a barrier
        const T x = unknown(k, 0);
        team.each(n - 1 - step, [&](Index i) BOTRYS_INLINED { update(i, 0, x); });
        if (IsSerial<Team>) y(k, 0) = x;
      } else {
        team.each(columns, [&](Index j) BOTRYS_INLINED { y(k, j) = unknown(k, j); });
        team.each(n - 1 - step, columns,
                  [&](Index i, Index j) BOTRYS_INLINED { update(i, j, y(k, j)); });
      }
    }
    if (columns == 1 && !IsSerial<Team>)
      team.each(n, [&](Index k) BOTRYS_INLINED { y(k, 0) = unknown(k, 0); });
  };
  trsm(factors.lower, true);
  trsm(factors.upper, false);
}

/// Applies 1-based row interchanges to the columns of y (laswp), or undoes them.
template <class Team, class T>
BOTRYS_INLINE void interchange_rows(const Team& team, Matrix<const int> pivots, Matrix<T> y, int n,
                                    int columns, bool backwards) {
  team.each(columns, [&](Index j) BOTRYS_INLINED {
    for (int step = 0; step < n; ++step) {
      const int k = backwards ? n - 1 - step : step, p = pivots(k, 0) - 1;
      if constexpr (requires { requires Team::unrolls; }) {  // registers have no index
        const T own = y(k, j);
        team.each(n, [&](Index i) BOTRYS_INLINED {
          const T other = y(i, j);
          y(i, j) = select(i == p, own, other);
          y(k, j) = select(i == p, other, y(k, j));
        });
      } else {
        swap_values(y(k, j), y(p, j));
      }
    }
  });
}

/// Turns a member's pivots into the order of its rows. Returns false if one is out of range.
BOTRYS_INLINE bool apply_pivots(Matrix<const int> pivots, int n, int* order) {
  for (int k = 0; k < n; ++k) {
    const int p = pivots(k, 0);
    if (p < 1 || p > n) return false;
    swap_values(order[k], order[p - 1]);
  }
  return true;
}

/// One place of that order, for a thread that finds no other. It follows the interchanges
/// backwards.
BOTRYS_INLINE int row_at(Matrix<const int> pivots, int n, int place) {
  int row = place + 1;
  BOTRYS_UNROLL_BY_4 for (int k = n; k > 0; --k) {
    const int pivot = pivots(k - 1, 0);
    row = row == k ? pivot : row == pivot ? k : row;
  }
  return static_cast<int>(row - 1U);
}

/// An entry of the factors, from stored(i, j). Where a call may not read, it is 1.
template <class Stored>
BOTRYS_INLINE auto factor_entry(Factors factors, Stored stored, Index i, Index j) {
  using T = decltype(stored(i, j));
  if (factors.hermitian && i <= j) {
    const T entry = stored(j, i);
    return i == j ? from_real<T>(real_part(entry)) : conjugate(entry);
  }
  return factors.shape().has(i, j) ? stored(i, j) : from_real<T>(1);
}

/// The status of factors that the caller gave. They may have no pivots.
template <class Team, class Lu>
BOTRYS_INLINE int check_factors(const Team& team, Lu lu, Index n, Matrix<const int> pivots) {
  if (!all_finite(team, lu, n, n)) return status::not_finite;
  const auto is_bad = [&](Index k) { return pivots(k, 0) < 1 || pivots(k, 0) > n; };
  if (pivots.data != nullptr && team.max(n, is_bad) != 0) return status::bad_pivots;
  const Index zero = first_where(team, n, [&](Index k) { return size(lu(k, k)) == 0; });
  return zero < n ? static_cast<int>(zero + 1) : status::success;
}

}  // namespace botrys::detail

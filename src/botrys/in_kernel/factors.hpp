// LU factors inside a kernel. There is no room for a second look, so the signs of
// lu/signs.hpp are final: a cancelled pivot is singular, and growth is inaccurate.
#pragma once

#include <botrys/detail/lu/determinant.hpp>
#include <botrys/detail/lu/getrf.hpp>
#include <botrys/in_kernel/arguments.hpp>

namespace botrys::detail::in_kernel {

template <class Team, class T>
concept HasWarps = requires(const Team& team, Matrix<T> a) {
  team.has_warp_for(a, 0);
};

/// The status of factors. The first pivot that counts as zero is set to zero, so that a later
/// solve by them fails too.
template <class Team, class T>
BOTRYS_INLINE int check(const Team& team, Matrix<T> lu, int n, Eliminated eliminated,
                        Singular singular) {
  if (eliminated.status < 0) return eliminated.status;
  const LimitsFor<T> limits{n};
  // Multipliers are at most 2, so a pivot within these binades of its column is far above its
  // noise.
  const int harmless = limits.noise() - ceil_log2(n) - 3;
  const int worst = largest_integer(team, n, [&](Index k) BOTRYS_INLINED {
    const RealOf<T> pivot = size(lu(k, k));
    const int above = above_pivot(lu, k);
    if (limits.has_grown(larger(above, binade(pivot)), eliminated.largest)) return n + 1;
    if (binade(pivot) > larger(above - harmless, 0)) return 0;
    RealOf<T> terms = 0;
    BOTRYS_ROLLED for (Index j = 0; j < k; ++j) terms += size(lu(k, j)) * size(lu(j, k));
    return counts_as_zero(singular, pivot, terms, n) ? n - static_cast<int>(k) : 0;
  });
  if (worst == 0) return status::success;
  if (worst > n) return status::inaccurate;
  once(team, [&] { lu(n - worst, n - worst) = T{}; });
  return n - worst + 1;
}

/// Overwrites a with its factors, and returns their status. See `Elimination`.
template <class Team, class T, class Interchanged>
BOTRYS_INLINE int factor_and_check(const Team& team, Matrix<T> a, int n, Singular singular,
                                   Interchanged interchanged) {
  if constexpr (HasWarps<Team, T>) {
    if (team.has_warp_for(a, n)) {
      return team.by_one_warp(a, n, Matrix<T>{}, singular,
                              [&](const auto& elimination, int outcome) BOTRYS_INLINED {
                                if (outcome >= 0) elimination.order_rows(interchanged);
                                return outcome;
                              });
    }
  }
  return check(team, a, n, factor(team, a, n, interchanged), singular);
}

/// Scales the rows by powers of 2 if multipliers could underflow, or updates overflow. Returns the
/// power that the determinant has lost.
template <class Team, class T>
BOTRYS_INLINE int equilibrate_extreme_rows(const Team& team, Matrix<T> a, int n) {
  using Real = RealOf<T>;
  constexpr int bias = Format<Real>::bias;
  const auto power_of_row = [&](Index i) BOTRYS_INLINED {
    const int largest = largest_integer(
        SerialTeam{}, n, [&](Index j) BOTRYS_INLINED { return binade(largest_part(a(i, j))); });
    return smaller(largest - bias, bias - 1);
  };
  const auto is_extreme = [&](Index i) BOTRYS_INLINED {
    const int power = power_of_row(i);
    return larger(power, -power) > bias / 3 ? 1 : 0;
  };
  if (largest_integer(team, n, is_extreme) == 0) return 0;
  int lost = 0;
  BOTRYS_ROLLED for (int i = 0; i < n; ++i) lost += power_of_row(i);
  once(team, [] {});  // every thread has read the rows
  team.each(n, [&](Index i) {
    const Real scale = power_of_two<Real>(-power_of_row(i));
    BOTRYS_ROLLED for (int j = 0; j < n; ++j) a(i, j) = scaled(scale, a(i, j));
  });
  return lost;
}

}  // namespace botrys::detail::in_kernel

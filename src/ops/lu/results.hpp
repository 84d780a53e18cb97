// Stores what an LU factorisation gives a member, beside the factors.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/lu/determinant.hpp>
#include <botrys/detail/teams/matrices.hpp>

#include "ops/lu/problem.hpp"

namespace botrys::detail {

/// Stores one member's determinant, or its sign and logarithm.
template <class T>
BOTRYS_INLINE void store_determinant(const LuProblem<T>& problem, Member member,
                                     const Determinant<T>& determinant) {
  using Real = RealOf<T>;
  T& result = *problem.determinant[member].data;
  if (problem.log_abs.data == nullptr) {
    result = determinant.value();
    return;
  }
  // With the mantissa near 1, a determinant that is near 1 keeps its logarithm's small digits.
  const Real absolute = modulus(determinant.mantissa);
  const bool doubled = absolute < Real(0.7);
  result = absolute == 0
               ? T{}
               : by_parts([&](Real part) { return part / absolute; }, determinant.mantissa);
  *problem.log_abs[member].data =
      std::log(doubled ? 2 * absolute : absolute) +
      static_cast<Real>(determinant.power - doubled) * Real(0.69314718055994531);
}

template <class T>
BOTRYS_INLINE Determinant<T> determinant_of(Matrix<T> lu, const int* pivots, int n) {
  Determinant<T> determinant;
  for (int k = 0; k < n; ++k) determinant.multiply(lu(k, k), pivots[k] != k + 1);
  return determinant;
}

/// Gives a member its determinant, or else its pivots and status.
template <class Team, class T>
BOTRYS_INLINE void store_all_but_factors(const Team& team, const LuProblem<T>& problem,
                                         Member member, Matrix<T> lu, const int* pivots) {
  if (problem.determinant.data != nullptr) {
    once(team, [&] { store_determinant(problem, member, determinant_of(lu, pivots, problem.n)); });
  } else {
    team.each(problem.n, [&](Index k) { problem.pivots[member](k, 0) = pivots[k]; });
    once(team, [&] { report(problem.info, member, status::success); });
  }
}

}  // namespace botrys::detail

// The statuses of block-tridiagonal factors and solutions.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/lu/trsm.hpp>
#include <botrys/detail/teams/matrices.hpp>
#include "ops/block_tridiagonal/problem.hpp"

namespace botrys::detail {

/// The binade of the largest entry in the blocks from `first` up to `end`.
template <class Team, class T>
BOTRYS_INLINE int largest_in_blocks(const Team& team, const Blocks<T>& operand, Member member,
                                    Index first, Index end, Index rows, Index columns) {
  using Real = RealOf<std::remove_const_t<T>>;
  return binade(largest_size(team, larger<Index>(0, end - first), rows, [&](Index k, Index i) {
    const Matrix<T> block = operand[first + k][member];
    Real largest = 0;
    for (Index j = 0; j < columns; ++j) largest = larger_size(largest, largest_part(block(i, j)));
    return largest;
  }));
}

template <class Team, class T>
BOTRYS_INLINE int largest_in_blocks(const Team& team, const BlockRows<T>& a, Member member) {
  return larger(largest_in_blocks(team, a.diagonal, member, 0, a.blocks, a.n, a.n),
                larger(largest_in_blocks(team, a.lower, member, 1, a.blocks, a.n, a.n),
                       largest_in_blocks(team, a.upper, member, 0, a.blocks - 1, a.n, a.n)));
}

template <class T>
BOTRYS_INLINE bool is_finite_binade(int binade) {
  return binade <= 2 * Format<RealOf<T>>::bias;
}

/// The status of the first pivot that is zero, or `unbounded` if one that is not finite comes
/// sooner.
template <class Team, class T>
BOTRYS_INLINE int check_pivots(const Team& team, const BlockRows<T>& a, Member member,
                               int unbounded) {
  const auto pivot = [&](Index step) {
    return a.diagonal[step / a.n][member](step % a.n, step % a.n);
  };
  const int steps = a.blocks * a.n;
  const Index bad = first_where(
      team, steps, [&](Index step) { return size(pivot(step)) == 0 || !is_finite(pivot(step)); });
  return bad == steps            ? status::success
         : is_finite(pivot(bad)) ? static_cast<int>(bad + 1)
                                 : unbounded;
}

/// Whether a product of entries of L and U, and so the backward error over epsilon, is far larger
/// than A, whose largest entry has the binade `in_a`.
template <class Team, class T>
BOTRYS_INLINE bool blocks_have_grown(const Team& team, const BlockRows<T>& a, Member member,
                                     int in_a) {
  constexpr int one = Format<RealOf<T>>::bias, harmless = 4;
  const int n = a.n, ceiling = in_a + LimitsFor<T>{n}.growth();
  return team.max(larger(0, a.blocks - 1), n, [&](Index k, Index j) {
    const int in_u = largest_binade(SerialTeam{}, a.upper[k][member].from(j, 0), 1, n) - one;
    if (in_u < harmless) return false;
    const int in_l =
        larger(largest_binade(SerialTeam{}, a.diagonal[k][member].from(0, j), j + 1, 1),
               largest_binade(SerialTeam{}, a.lower[k + 1][member].from(0, j), n, 1));
    return in_l + in_u > ceiling;
  }) != 0;
}

/// The first step, from 0, whose pivot lost all its digits in a Schur complement; else the count of
/// steps. The first block is exact, and so its own factorisation has checked it.
template <class Team, class T>
BOTRYS_INLINE int first_noisy_pivot(const Team& team, const BlockRows<T>& a,
                                    Blocks<const int> pivots, Member member, int in_a) {
  const int n = a.n, steps = a.blocks * n;
  const LimitsFor<T> limits{steps};
  const int safe = in_a + limits.growth() - limits.noise();
  return static_cast<int>(first_where(team, steps, [&](Index step) {
    const int k = static_cast<int>(step) / n, i = static_cast<int>(step) - k * n;
    const Matrix<const T> lu = a.diagonal[k][member];
    if (k == 0 || binade(lu(i, i)) > safe) return false;
    const Matrix<const T> lower = a.lower[k][member], upper = a.upper[k - 1][member];
    const int row = row_at(pivots[k][member], n, i);
    RealOf<T> terms = 0;
    for (int j = 0; j < n; ++j) terms += size(lower(row, j)) * size(upper(j, i));
    for (int j = 0; j < i; ++j) terms += size(lu(i, j)) * size(lu(j, i));
    return is_noise(size(lu(i, i)), terms, steps);
  }));
}

/// Finds why a member's solution is not finite, fills what failed with NaN, and reports.
template <class Team, class T>
BOTRYS_INLINE void fail_block_solve(const Team& team, const BlockSolveProblem<T>& problem,
                                    Member member, bool finite_b) {
  const BlockRows<T>& a = problem.a;
  const auto is_bad = [&](Index k, Index i) {
    return problem.pivots[k][member](i, 0) < 1 || problem.pivots[k][member](i, 0) > a.n;
  };
  int of_factors = check_pivots(team, a, member, status::not_finite);
  if (of_factors == status::success && team.max(a.blocks, a.n, is_bad) != 0)
    of_factors = status::bad_pivots;
  if (of_factors == status::success && !is_finite_binade<T>(largest_in_blocks(team, a, member)))
    of_factors = status::not_finite;

  const bool only_b = of_factors == status::success && !finite_b;
  team.each(problem.columns, [&](Index j) {
    const Blocks<T> x{problem.x.first.from_column(j), problem.x.stride};
    if (only_b &&
        is_finite_binade<T>(largest_in_blocks(SerialTeam{}, x, member, 0, a.blocks, a.n, 1)))
      return;
    for (int k = 0; k < a.blocks; ++k) fill_with_nan(SerialTeam{}, x[k][member], a.n, 1);
  });
  const int outcome = merge_status(of_factors, finite_b ? status::overflow : status::not_finite);
  once(team, [&] { report(problem.info, member, outcome); });
}

}  // namespace botrys::detail

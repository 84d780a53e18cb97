// The statuses of block-tridiagonal factors and solutions.
#pragma once

#include <botrys/algorithms/team_matrices.hpp>
#include <botrys/core/block_problem.hpp>
#include <botrys/core/status_codes.hpp>

namespace botrys::detail {

/// Of the blocks from `first` up to `end`.
template <class Team, class T>
BOTRYS_INLINE bool blocks_are_finite(const Team& team, const Blocks<T>& operand, Member member,
                                     Index first, Index end, Index rows, Index columns) {
  return team.max(larger<Index>(0, end - first), rows, [&](Index k, Index i) {
    const Matrix<T> block = operand[first + k][member];
    FiniteCheck<RealOf<std::remove_const_t<T>>> check;
    for (Index j = 0; j < columns; ++j) check.include(block(i, j));
    return !check.passed();
  }) == 0;
}

template <class Team, class T>
BOTRYS_INLINE bool all_finite(const Team& team, const BlockRows<T>& a, Member member) {
  return blocks_are_finite(team, a.diagonal, member, 0, a.blocks, a.n, a.n) &&
         blocks_are_finite(team, a.lower, member, 1, a.blocks, a.n, a.n) &&
         blocks_are_finite(team, a.upper, member, 0, a.blocks - 1, a.n, a.n);
}

/// The status of the first pivot that is zero, or `unbounded` if one that is not finite comes
/// sooner.
template <class Team, class T>
BOTRYS_INLINE int judge_pivots(const Team& team, const BlockRows<T>& a, Member member,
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

/// Finds why a member's solution is not finite, fills it with NaN, and reports.
template <class Team, class T>
BOTRYS_INLINE void fail_block_solve(const Team& team, const BlockSolveProblem<T>& problem,
                                    Member member, bool finite_b) {
  const BlockRows<T>& a = problem.a;
  const auto is_bad = [&](Index k, Index i) {
    return problem.pivots[k][member](i, 0) < 1 || problem.pivots[k][member](i, 0) > a.n;
  };
  int verdict = finite_b ? judge_pivots(team, a, member, status::not_finite) : status::not_finite;
  if (verdict == status::success && team.max(a.blocks, a.n, is_bad) != 0)
    verdict = status::bad_pivots;
  if (verdict == status::success)
    verdict = all_finite(team, a, member) ? status::overflow : status::not_finite;
  for (int k = 0; k < a.blocks; ++k)
    fill_with_nan(team, problem.x[k][member], a.n, problem.columns);
  once(team, [&] { report(problem.info, member, verdict); });
}

}  // namespace botrys::detail

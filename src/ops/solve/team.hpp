// Every kind of solve for a team, at any size.
#pragma once

#include "backends/team/by_team.hpp"
#include "ops/lu/scratch.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::team {

/// Puts a member's two triangles in the scratch, computed or as given, with the order of their
/// rows. Returns whether they can be trusted.
template <class Team, class T>
BOTRYS_INLINE bool prepare_factors(const Team& team, const SolveProblem<T>& problem, Member member,
                                   const LuScratch<T>& scratch) {
  const int n = problem.n;
  const Matrix<T> lu = scratch.from_column(0);
  int* order = scratch.indices;
  team.each(n, n, [&](Index i, Index j) { lu(i, j) = factor_entry(problem, member, i, j); });
  team.each(n, [&](Index i) { order[i] = static_cast<int>(i); });
  if (!problem.factors.prefactored)
    return factor_soundly(team, scratch, n,
                          [&](Index k, Index p) { swap_values(order[k], order[p]); });

  const Matrix<const int> pivots = problem.pivots[member];
  if (pivots.data != nullptr) once(team, [&] { apply_pivots(pivots, n, order); });
  return check_factors(team, lu, n, pivots) == status::success &&
         team.max(n, [&](Index k) { return !in_safe_range(size(lu(k, k))); }) == 0;
}

template <class T>
struct Work<SolveProblem<T>> {
  SolveProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return LuScratch<T>::bytes(problem.n, problem.columns); }

  /// Prepares a work item's matrix, and solves and reports each of its members.
  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    const LuScratch<T> scratch(problem.n, problem.columns, memory);
    if (!prepare_factors(team, problem, problem.batch.source(item), scratch))
      return once(team, [&] { problem.doubts.raise(problem.batch, item); });

    const Index n = problem.n, width = scratch.ld - n;
    const bool pivots_last = problem.factors.pivots_last;
    const Matrix<T> y = scratch.from_column(n);
    const int* order = scratch.indices;
    for_each_member(problem.batch, item, [&](Member member) {
      const Matrix<const T> b = problem.b[member];
      const Matrix<T> x = problem.x[member];
      for (Index first = 0; first < problem.columns && n > 0; first += width) {
        const Index columns = smaller(width, problem.columns - first);
        team.each(n, columns, [&](Index i, Index j) {
          const Index row = pivots_last ? i : order[i];
          y(i, j) = problem.inverts ? from_real<T>(row == first + j ? 1 : 0) : b(row, first + j);
        });
        substitute(team, scratch.from_column(0), n, problem.factors, y, columns);
        team.each(n, columns, [&](Index i, Index j) {
          if (is_finite(y(problem.factors.last_unknown(problem.n), j))) {
            x(pivots_last ? order[i] : i, first + j) = y(i, j);
          } else if (i == 0) {
            problem.doubts.raise(member, first + j);
          }
        });
      }
      once(team, [&] { report(problem.info, member, status::success); });
    });
  }
};

}  // namespace botrys::detail::team

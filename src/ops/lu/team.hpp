// lu_factor (getrf) and the determinants for a team, at any size.
#pragma once

#include "backends/team/by_team.hpp"
#include "ops/lu/problem.hpp"
#include "ops/lu/results.hpp"
#include "ops/lu/scratch.hpp"

namespace botrys::detail::team {

template <class T>
struct Work<LuProblem<T>> {
  LuProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return LuScratch<T>::bytes(problem.n, 0); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    const int n = problem.n;
    const LuScratch<T> scratch(n, 0, memory);
    const Matrix<T> lu = scratch.from_column(0);
    const Member source = problem.batch.source(item);
    team.each(n, n, [&](Index i, Index j) { lu(i, j) = problem.a(source, i, j); });
    if (!factor_soundly(team, scratch, n,
                        [&](Index k, Index p) { scratch.indices[k] = static_cast<int>(p + 1); }))
      return once(team, [&] { problem.doubts.raise(problem.batch, item); });

    for_each_member(problem.batch, item, [&](Member member) {
      store_all_but_factors(team, problem, member, lu, scratch.indices);
      if (problem.lu.data != nullptr)
        team.each(n, n, [&](Index i, Index j) { problem.lu[member](i, j) = lu(i, j); });
    });
  }
};

}  // namespace botrys::detail::team

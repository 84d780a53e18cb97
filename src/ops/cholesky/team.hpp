// cholesky_factor (potrf) for a team, at any size.
#pragma once

#include <botrys/detail/cholesky/potrf.hpp>

#include "backends/team/by_team.hpp"
#include "ops/cholesky/problem.hpp"

namespace botrys::detail::team {

template <class T>
struct Work<CholeskyProblem<T>> {
  CholeskyProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return sizeof(T) * problem.n * (problem.n | 1); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    const Matrix<T> copy{static_cast<T*>(memory), problem.n | 1, 1};
    for_each_member(problem.batch, item, [&](Member member) {
      copy_lower(team, problem.a[member], copy, problem.n);
      if (potrf(team, copy, problem.n) != status::success ||
          cholesky_is_doubtful(team, problem.a[member], copy, problem.n))
        return once(team, [&] { problem.doubts.raise(member); });
      copy_lower(team, copy.read_only(), problem.l[member], problem.n);
      once(team, [&] { report(problem.info, member, status::success); });
    });
  }
};

}  // namespace botrys::detail::team

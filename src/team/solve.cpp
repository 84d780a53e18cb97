#include <botrys/algorithms/team_solve.hpp>

#include "team/jobs.hpp"
#include "team/lu_scratch.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<SolveProblem<T>> {
  SolveProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return LuLayout<T>{problem.n, problem.columns}.bytes(); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    solve_job(team, problem, job, LuLayout<T>{problem.n, problem.columns}.in(memory));
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, SolveProblem)
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

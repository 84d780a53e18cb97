#include "team/jobs.hpp"
#include "team/lu_scratch.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<LuProblem<T>> {
  LuProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return LuLayout<T>{problem.n, 0}.bytes(); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    lu_job(team, problem, job, LuLayout<T>{problem.n, 0}.in(memory));
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, LuProblem)
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

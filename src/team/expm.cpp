#include <botrys/algorithms/expm.hpp>
#include <botrys/algorithms/team_engine.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<ExpmProblem<T>> {
  ExpmProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return team_engine_entries(problem.n) * sizeof(T); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    TeamEngine<T, Team> engine(team, problem.n, static_cast<T*>(memory));
    engine.load(problem.a[problem.batch.source(job)]);
    auto matrix = engine.operand();
    engine.store(problem, job, exponentiate(engine, matrix));
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, ExpmProblem)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

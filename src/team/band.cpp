#include <botrys/algorithms/team_band.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<BandLuProblem<T>> {
  BandLuProblem<T> problem;

  Index size() const { return problem.shape.below / 2; }
  std::size_t bytes() const { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* /*memory*/) const {
    for_each_member(problem.batch, job,
                    [&](Member member) { factor_band_member(team, problem, member); });
  }
};

template <class T>
struct Job<BandSolveProblem<T>> {
  BandSolveProblem<T> problem;

  Index size() const { return problem.shape.below / 2; }
  std::size_t bytes() const { return BandSolver<T>::bytes(problem); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    Arena arena(memory);
    BandSolver<T> solver(problem, arena);
    solver.prepare(team, problem.batch.source(job));
    for_each_member(problem.batch, job,
                    [&](Member member) { solver.solve(team, member, [](Index) { return true; }); });
  }
};

#define BOTRYS_INSTANTIATE(Exec) \
  BOTRYS_PATH(Exec, BandLuProblem) BOTRYS_PATH(Exec, BandSolveProblem)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

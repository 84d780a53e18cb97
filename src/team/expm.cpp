#include <botrys/algorithms/expm.hpp>
#include <botrys/algorithms/team_engine.hpp>

#include "team/kokkos_team.hpp"
#include "team/team.hpp"

namespace botrys::detail::team {
namespace {

template <class T>
struct ExpmJob {
  ExpmProblem<T> problem;

  template <class Exec>
  League<Exec> league(const Exec& exec) const {
    return {exec, problem.batch.jobs(), problem.n, team_engine_entries(problem.n) * sizeof(T)};
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    TeamEngine<T, Team> engine(team, problem.n, static_cast<T*>(memory));
    auto matrix = engine.operand();
    const Matrix<const T> a = problem.a[problem.batch.source(job)];
    engine.each([&](auto at) { matrix[at] = a(at.i, at.j); });
    const int verdict = exponentiate(engine, matrix);
    for (Index turn = 0; turn < problem.batch.turns(); ++turn) {
      const Member member = problem.batch.member(job, turn);
      if (!member) continue;
      const Matrix<T> f = problem.f[member];
      engine.each([&](auto at) { f(at.i, at.j) = matrix[at]; });
      team.each(1, [&](Index) { report(problem.info, member, verdict); });
    }
  }
};

}  // namespace

template <class Exec, class T>
std::size_t workspace_bytes(const Exec& exec, const ExpmProblem<T>& problem) {
  return ExpmJob<T>{problem}.league(exec).workspace_bytes();
}

template <class Exec, class T>
void run(const Exec& exec, const std::string& label, const ExpmProblem<T>& problem,
         std::byte* workspace) {
  const ExpmJob<T> job{problem};
  job.league(exec).run(label, workspace, job);
}

#define BOTRYS_INSTANTIATE(Exec, T)                                         \
  template std::size_t workspace_bytes(const Exec&, const ExpmProblem<T>&); \
  template void run(const Exec&, const std::string&, const ExpmProblem<T>&, std::byte*);
#define BOTRYS_INSTANTIATE_SPACE(Exec) BOTRYS_FOR_EACH_SCALAR(BOTRYS_INSTANTIATE, Exec)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE_SPACE)

}  // namespace botrys::detail::team

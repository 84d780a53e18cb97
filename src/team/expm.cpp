#include <botrys/algorithms/expm.hpp>
#include <botrys/algorithms/team_engine.hpp>
#include <botrys/algorithms/team_matrices.hpp>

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
    auto matrix = engine.operand();
    const Matrix<const T> a = problem.a[problem.batch.source(job)];
    engine.each([&](auto at) { matrix[at] = a(at.i, at.j); });
    const int verdict = exponentiate(engine, matrix);
    for_each_member(problem.batch, job, [&](Member member) {
      const Matrix<T> f = problem.f[member];
      engine.each([&](auto at) { f(at.i, at.j) = matrix[at]; });
      once(team, [&] { report(problem.info, member, verdict); });
    });
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_TEAM_PATH(Exec, ExpmProblem)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

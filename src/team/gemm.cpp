#include <botrys/algorithms/gemm.hpp>
#include <botrys/algorithms/team_matrices.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<GemmProblem<T>> {
  GemmProblem<T> problem;

  Index size() const { return larger(problem.rows, problem.columns); }
  std::size_t bytes() const { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* /*memory*/) const {
    for_each_member(problem.batch, job, [&](Member member) {
      team.each(tile_count(problem), [&](Index tile) { do_tile(problem, member, tile); });
    });
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, GemmProblem)
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

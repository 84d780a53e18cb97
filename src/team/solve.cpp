#include <botrys/algorithms/team_solve.hpp>

#include "team/jobs.hpp"
#include "team/kernels.hpp"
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

template <class T>
struct MergeSlices {
  SolveProblem<T> problem;
  const int* statuses;
  Index slices;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job) const {
    const int* own = statuses + job * slices;
    int verdict = status::success;
    if (team.max(slices, [&](Index s) { return own[s] != status::success; }) != 0) {
      for (Index s = 0; s < slices; ++s) verdict = merge_status(verdict, own[s]);
      fill_with_nan(team, problem.x[{0, job}], problem.n, problem.columns);
    }
    once(team, [&] { report(problem.info, {0, job}, verdict); });
  }
};

template <class Exec, class T>
void merge_slices(const Exec& exec, const SolveProblem<T>& problem, const int* statuses,
                  Index slices) {
  Kernels<Exec>{exec, "botrys::solve[merge]", 0, problem.batch.size()}.teams(
      problem.n, MergeSlices<T>{problem, statuses, slices});
}

#define BOTRYS_MERGE(Exec, T) \
  template void merge_slices(const Exec&, const SolveProblem<T>&, const int*, Index);
#define BOTRYS_INSTANTIATE(Exec)  \
  BOTRYS_PATH(Exec, SolveProblem) \
  BOTRYS_MERGE(Exec, float)       \
  BOTRYS_MERGE(Exec, double) BOTRYS_MERGE(Exec, ComplexFloat) BOTRYS_MERGE(Exec, ComplexDouble)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

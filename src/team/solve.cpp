#include <botrys/algorithms/team_lu.hpp>

#include "team/kokkos_team.hpp"
#include "team/team.hpp"

namespace botrys::detail::team {
namespace {

template <class T>
struct SolveJob {
  SolveProblem<T> problem;

  /// A and up to 32 columns of B. An odd length keeps a column out of any one memory bank.
  KOKKOS_FUNCTION Index pitch() const {
    return (problem.n + larger<Index>(1, smaller<Index>(problem.columns, 32))) | 1;
  }

  template <class Exec>
  League<Exec> league(const Exec& exec) const {
    return {exec, problem.batch.jobs(), problem.n, problem.n * (pitch() * sizeof(T) + sizeof(int))};
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    T* entries = static_cast<T*>(memory);
    solve_job(team, problem, job,
              {entries, reinterpret_cast<int*>(entries + problem.n * pitch()), pitch()});
  }
};

template <class T>
struct MergeSlices {
  SolveProblem<T> problem;
  const int* statuses;
  Index slices;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* /*memory*/) const {
    const int* own = statuses + job * slices;
    int verdict = status::success;
    if (team.max(slices, [&](Index s) { return own[s] != status::success; }) != 0) {
      for (Index s = 0; s < slices; ++s) verdict = merge_status(verdict, own[s]);
      fill_with_nan(team, problem.x[{0, job}], problem.n, problem.columns);
    }
    team.each(1, [&](Index) { report(problem.info, {0, job}, verdict); });
  }
};

}  // namespace

template <class Exec, class T>
std::size_t workspace_bytes(const Exec& exec, const SolveProblem<T>& problem) {
  return SolveJob<T>{problem}.league(exec).workspace_bytes();
}

template <class Exec, class T>
void run(const Exec& exec, const std::string& label, const SolveProblem<T>& problem,
         std::byte* workspace) {
  const SolveJob<T> job{problem};
  job.league(exec).run(label, workspace, job);
}

template <class Exec, class T>
void merge_slices(const Exec& exec, const SolveProblem<T>& problem, const int* statuses,
                  Index slices) {
  League(exec, problem.batch.size(), problem.n, 0)
      .run("botrys::solve[merge]", nullptr, MergeSlices<T>{problem, statuses, slices});
}

#define BOTRYS_INSTANTIATE(Exec, T)                                                       \
  template std::size_t workspace_bytes(const Exec&, const SolveProblem<T>&);              \
  template void run(const Exec&, const std::string&, const SolveProblem<T>&, std::byte*); \
  template void merge_slices(const Exec&, const SolveProblem<T>&, const int*, Index);
#define BOTRYS_INSTANTIATE_SPACE(Exec) BOTRYS_FOR_EACH_SCALAR(BOTRYS_INSTANTIATE, Exec)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE_SPACE)

}  // namespace botrys::detail::team

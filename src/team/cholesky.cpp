#include <botrys/algorithms/team_cholesky.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<CholeskyProblem<T>> {
  CholeskyProblem<T> problem;

  Index size() const { return problem.n; }
  std::size_t bytes() const { return sizeof(T) * problem.n * (problem.n | 1); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    const Matrix<T> copy{static_cast<T*>(memory), problem.n | 1, 1};
    for_each_member(problem.batch, job, [&](Member member) {
      copy_lower(team, problem.a[member], copy, problem.n);
      if (cholesky(team, copy, problem.n) != status::success ||
          cholesky_is_doubtful(team, problem.a[member], copy, problem.n))
        return once(team, [&] { problem.doubts.raise(member); });
      copy_lower(team, copy.read_only(), problem.l[member], problem.n);
      once(team, [&] { report(problem.info, member, status::success); });
    });
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, CholeskyProblem)
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

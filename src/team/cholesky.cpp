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
    const auto move = [&](Matrix<T> from, Matrix<T> to) {
      team.each(problem.n, problem.n, [&](Index i, Index j) {
        if (j <= i) to(i, j) = from(i, j);
      });
    };
    for_each_member(problem.batch, job, [&](Member member) {
      move(problem.a[member], copy);
      const int verdict = cholesky(team, copy, problem.n);
      move(copy, problem.a[member]);
      once(team, [&] { report(problem.info, member, verdict); });
    });
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, CholeskyProblem)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

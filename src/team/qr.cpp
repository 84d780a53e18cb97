#include <botrys/algorithms/team_least_squares.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<QrProblem<T>> {
  QrProblem<T> problem;

  Index size() const { return problem.columns / 2; }  // a thread takes a whole column
  std::size_t bytes() const { return sizeof(T) * (problem.rows + problem.inner + 1) * pitch(); }

  KOKKOS_FUNCTION Index pitch() const { return larger(problem.columns, problem.inner) | 1; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    const int rows = problem.rows, columns = problem.columns, inner = problem.inner;
    const Matrix<T> q{static_cast<T*>(memory), pitch(), 1}, r = q.from(rows, 0);
    copy_matrix(team, problem.a[problem.batch.source(job)], q, rows, columns, problem.a);
    qr_in_place(team, q, r, rows, columns, inner, &r(inner, 0));
    for_each_member(problem.batch, job, [&](Member member) {
      copy_matrix(team, q, problem.q[member], rows, inner, problem.q);
      copy_matrix(team, r, problem.r[member], inner, columns, problem.r);
    });
  }
};

template <class T>
struct Job<LeastSquaresProblem<T>> {
  LeastSquaresProblem<T> problem;

  Index size() const { return problem.unknowns / 2; }
  std::size_t bytes() const {
    return LeastSquares<T>::bytes(problem.rows, problem.unknowns, width());
  }

  /// The columns of B keep as many threads busy as those of A do.
  KOKKOS_FUNCTION int width() const {
    return larger(
        least_squares_width(problem.columns),
        static_cast<int>(smaller<Index>(problem.columns, smaller(problem.rows, problem.unknowns))));
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    least_squares_job(team, problem, job, width(), memory);
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, QrProblem) BOTRYS_PATH(Exec, LeastSquaresProblem)
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

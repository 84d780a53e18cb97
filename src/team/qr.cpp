#include <botrys/algorithms/team_least_squares.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

template <class T>
struct Job<QrProblem<T>> {
  QrProblem<T> problem;

  Index size() const { return problem.columns / 2; }  // a thread takes a whole column
  std::size_t bytes() const { return sizeof(T) * problem.rows * (pitch() + 1); }

  /// A, and beside it Q.
  KOKKOS_FUNCTION Index pitch() const { return (Index{problem.columns} + problem.inner) | 1; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    const Index m = problem.rows, n = problem.columns, inner = problem.inner, steps = smaller(m, n);
    const Matrix<T> r{static_cast<T*>(memory), pitch(), 1}, q = corner_at(r, 0, n);
    T* taus = r.data + m * pitch();
    const Matrix<const T> a = problem.a[problem.batch.source(job)];
    const bool finite = all_finite(team, a, m, n);
    const int e = finite ? load_scaled(team, a, r, m, n) : 0;
    team.each(m, inner, [&](Index i, Index j) { q(i, j) = from_real<T>(i == j ? 1 : 0); });
    for (Index k = 0; finite && k < steps; ++k) reflect_column(team, r, m, n, k, taus);
    for (Index k = steps - 1; finite && k >= 0; --k)
      reflect(team, corner_at(r, k, k), taus[k], corner_at(q, k, k), m - k, inner - k);

    for_each_member(problem.batch, job, [&](Member member) {
      team.each(m, inner, [&](Index i, Index j) {
        problem.q[member](i, j) = finite ? q(i, j) : not_a_number<T>();
      });
      team.each(inner, n, [&](Index i, Index j) {
        problem.r[member](i, j) = !finite ? not_a_number<T>()
                                  : i > j ? T{}
                                          : times_power_of_two(r(i, j), e);
      });
    });
  }
};

template <class T>
struct Job<LeastSquaresProblem<T>> {
  LeastSquaresProblem<T> problem;

  Index size() const { return problem.unknowns / 2; }
  std::size_t bytes() const {
    Arena arena;
    LeastSquares<T>(problem, arena);
    return arena.used();
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    Arena arena(memory);
    LeastSquares<T>(problem, arena).run(team, job);
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, QrProblem) BOTRYS_PATH(Exec, LeastSquaresProblem)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

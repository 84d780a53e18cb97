// qr (geqrf, orgqr) and least_squares (gelsy) for a team, at any size.
#pragma once

#include <botrys/detail/qr/gelsy.hpp>

#include "backends/team/by_team.hpp"
#include "ops/qr/problem.hpp"

namespace botrys::detail::team {

template <class T>
struct Work<QrProblem<T>> {
  QrProblem<T> problem;

  Index size() const { return problem.columns / 2; }  // a thread takes a whole column
  std::size_t bytes() const { return sizeof(T) * (problem.rows + problem.inner + 1) * ld(); }

  KOKKOS_FUNCTION Index ld() const { return larger(problem.columns, problem.inner) | 1; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    const int rows = problem.rows, columns = problem.columns, inner = problem.inner;
    const Matrix<T> q{static_cast<T*>(memory), ld(), 1}, r = q.from(rows, 0);
    copy_matrix(team, problem.a[problem.batch.source(item)], q, rows, columns, problem.a);
    qr_in_place(team, q, r, rows, columns, inner, &r(inner, 0));
    for_each_member(problem.batch, item, [&](Member member) {
      copy_matrix(team, q, problem.q[member], rows, inner, problem.q);
      copy_matrix(team, r, problem.r[member], inner, columns, problem.r);
    });
  }
};

template <class T>
struct Work<LeastSquaresProblem<T>> {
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
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    least_squares_item(team, problem, item, width(), memory);
  }
};

}  // namespace botrys::detail::team

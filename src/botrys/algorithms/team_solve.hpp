// Every kind of solve for a team (see solo.hpp), at any size and scale; see also team_lu.hpp.
#pragma once

#include <botrys/algorithms/team_lu.hpp>

namespace botrys::detail {

/// Overwrites y with U^-1 L^-1 y, for whichever of the two there are.
template <class Team, class T>
BOTRYS_INLINE void substitute(const Team& team, Matrix<T> lu, Index n, Factors factors, Matrix<T> y,
                              Index columns) {
  const auto eliminate = [&](Sweep sweep, Index k, Index first_row, Index rows) {
    const auto update = [&](Index i, Index j) {
      y(first_row + i, j) = subtract_product(y(first_row + i, j), lu(first_row + i, k), y(k, j));
    };
    if (sweep == Sweep::stored)
      team.each(columns, [&](Index j) { y(k, j) = divide(y(k, j), lu(k, k)); });
    if (columns == 1) {
      team.each(rows, [&](Index i) { update(i, 0); });
    } else {
      team.each(rows, columns, update);
    }
  };
  for (Index k = 0; k < n && factors.lower != Sweep::absent; ++k)
    eliminate(factors.lower, k, k + 1, n - k - 1);
  for (Index k = n - 1; k >= 0 && factors.upper != Sweep::absent; --k)
    eliminate(factors.upper, k, 0, k);
}

/// Turns a member's pivots into the order of its rows. Returns false if one is out of range.
BOTRYS_INLINE bool apply_pivots(Matrix<const int> pivots, int n, int* order) {
  for (int k = 0; k < n; ++k) {
    const int p = pivots(k, 0);
    if (p < 1 || p > n) return false;
    exchange_values(order[k], order[p - 1]);
  }
  return true;
}

/// An entry of A, or of its given factors. Where a call may not read, it is 1.
template <class T>
BOTRYS_INLINE T factor_entry(const SolveProblem<T>& problem, Member member, Index i, Index j) {
  if (problem.factors.mirrored && i <= j) {
    const T entry = problem.a(member, j, i);
    return i == j ? from_real<T>(real_part(entry)) : conjugate(entry);
  }
  return problem.factors.shape().has(i, j) ? problem.a(member, i, j) : from_real<T>(1);
}

/// Puts a member's two triangles in the scratch, computed or as given, with the order of their
/// rows. Returns their status.
template <class Team, class T>
BOTRYS_INLINE int prepare_factors(const Team& team, const SolveProblem<T>& problem, Member member,
                                  const LuScratch<T>& scratch) {
  const Index n = problem.n;
  const Factors factors = problem.factors;
  const Matrix<T> lu = scratch.from_column(0);
  int* order = scratch.indices;
  team.each(n, [&](Index i) { order[i] = static_cast<int>(i); });
  team.each(n, n, [&](Index i, Index j) { lu(i, j) = factor_entry(problem, member, i, j); });
  if (!factors.given)
    return factor(team, lu, n, [&](Index k, Index p) { exchange_values(order[k], order[p]); });

  if (!all_finite(team, lu, n, n)) return status::not_finite;
  const auto bad_pivots = [&](Index) {
    return !apply_pivots(problem.pivots[member], problem.n, order);
  };
  if (problem.pivots.data != nullptr && team.max(1, bad_pivots) != 0) return status::bad_pivots;
  const Index zero = first_where(team, n, [&](Index k) { return size(lu(k, k)) == 0; });
  return zero < n ? static_cast<int>(zero + 1) : status::success;
}

/// Of factors that are given, and apart from their diagonal.
template <class Team, class T>
BOTRYS_INLINE bool triangles_are_finite(const Team& team, const SolveProblem<T>& problem,
                                        Member member) {
  Shape triangles = problem.factors.shape();
  triangles.diagonal = false;
  return !problem.factors.given ||
         all_finite(team, problem.a.stored[member], problem.n, problem.n, triangles);
}

/// Fails a member whose diagonal was ordinary, and yet whose solution is not finite. The columns of
/// B from `first` on must not have been overwritten.
template <class Team, class T>
BOTRYS_INLINE void fail_solve(const Team& team, const SolveProblem<T>& problem, Member member,
                              Index first) {
  const Index n = problem.n;
  const bool finite_input =
      (problem.b.data == nullptr ||
       all_finite(team, problem.b.from_column(first)[member], n, problem.columns - first)) &&
      triangles_are_finite(team, problem, member);
  fill_with_nan(team, problem.x[member], n, problem.columns);
  once(team,
       [&] { report(problem.info, member, finite_input ? status::overflow : status::not_finite); });
}

/// Prepares a job's matrix, and solves and reports each of its members.
template <class Team, class T>
BOTRYS_INLINE void solve_job(const Team& team, const SolveProblem<T>& problem, Index job,
                             const LuScratch<T>& scratch) {
  const Index n = problem.n;
  const Index width = scratch.pitch - n;
  const Matrix<T> y = scratch.from_column(n);
  const bool inverts = problem.b.data == nullptr, pivots_last = problem.factors.pivots_last;
  const int prepared = prepare_factors(team, problem, problem.batch.source(job), scratch);

  for_each_member(problem.batch, job, [&](Member member) {
    const Matrix<const T> b = problem.b[member];
    const Matrix<T> x = problem.x[member];
    int verdict =
        inverts || all_finite(team, b, n, problem.columns) ? prepared : status::not_finite;
    for (Index first = 0; first < problem.columns && verdict == status::success; first += width) {
      const Index columns = smaller(width, problem.columns - first);
      team.each(n, columns, [&](Index i, Index j) {
        const Index row = pivots_last ? i : scratch.indices[i];
        y(i, j) = inverts ? from_real<T>(row == first + j ? 1 : 0) : b(row, first + j);
      });
      substitute(team, scratch.from_column(0), n, problem.factors, y, columns);
      if (!all_finite(team, y, n, columns)) verdict = status::overflow;
      team.each(n, columns, [&](Index i, Index j) {
        x(pivots_last ? scratch.indices[i] : i, first + j) = y(i, j);
      });
    }
    if (verdict != status::success) fill_with_nan(team, x, n, problem.columns);
    once(team, [&] { report(problem.info, member, verdict); });
  });
}

}  // namespace botrys::detail

// Every kind of solve for a team (see solo.hpp), at any size; see also team_lu.hpp.
#pragma once

#include <botrys/algorithms/team_lu.hpp>

namespace botrys::detail {

/// Overwrites y with U^-1 L^-1 y, for whichever of the two there are among the entries lu(i, j).
template <class Team, class Lu, class T>
BOTRYS_INLINE void substitute(const Team& team, Lu lu, Index n, Factors factors, Matrix<T> y,
                              Index columns) {
  const auto sweep = [&](Sweep kind, bool forward) BOTRYS_LAMBDA {
    if (kind == Sweep::absent) return;
    const auto unknown = [&](Index k, Index j) BOTRYS_LAMBDA {
      if (kind == Sweep::unit) return y(k, j);
      // A reciprocal need not wait for the step before.
      const T pivot = lu(k, k);
      if constexpr (Sized<Team>) {
        if (is_ordinary(size(pivot))) return y(k, j) * reciprocal(pivot);
      }
      return divide(y(k, j), pivot);
    };
    for (Index step = 0; step < n; ++step) {
      const Index k = forward ? step : n - 1 - step, first = forward ? k + 1 : 0;
      const auto update = [&](Index i, Index j, T x) BOTRYS_LAMBDA {
        y(first + i, j) = subtract_product(y(first + i, j), lu(first + i, k), x);
      };
      if (columns == 1) {  // each thread divides for itself, which saves a barrier
        const T x = unknown(k, 0);
        team.each(n - 1 - step, [&](Index i) BOTRYS_LAMBDA { update(i, 0, x); });
        if (Alone<Team>) y(k, 0) = x;
      } else {
        team.each(columns, [&](Index j) BOTRYS_LAMBDA { y(k, j) = unknown(k, j); });
        team.each(n - 1 - step, columns,
                  [&](Index i, Index j) BOTRYS_LAMBDA { update(i, j, y(k, j)); });
      }
    }
    if (columns == 1 && !Alone<Team>)
      team.each(n, [&](Index k) BOTRYS_LAMBDA { y(k, 0) = unknown(k, 0); });
  };
  sweep(factors.lower, true);
  sweep(factors.upper, false);
}

/// Applies 1-based row interchanges to the columns of y (laswp), or undoes them.
template <class Team, class T>
BOTRYS_INLINE void interchange_rows(const Team& team, Matrix<const int> pivots, Matrix<T> y, int n,
                                    int columns, bool backwards) {
  team.each(columns, [&](Index j) BOTRYS_LAMBDA {
    for (int step = 0; step < n; ++step) {
      const int k = backwards ? n - 1 - step : step, p = pivots(k, 0) - 1;
      if constexpr (requires { requires Team::unrolls; }) {  // registers have no index
        const T own = y(k, j);
        team.each(n, [&](Index i) BOTRYS_LAMBDA {
          const T other = y(i, j);
          y(i, j) = select(i == p, own, other);
          y(k, j) = select(i == p, other, y(k, j));
        });
      } else {
        exchange_values(y(k, j), y(p, j));
      }
    }
  });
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

/// One place of that order, for a thread that finds no other. It follows the exchanges backwards.
BOTRYS_INLINE int row_at(Matrix<const int> pivots, int n, int place) {
  int row = place + 1;
  BOTRYS_UNROLL_BY_4 for (int k = n; k > 0; --k) {
    const int pivot = pivots(k - 1, 0);
    row = row == k ? pivot : row == pivot ? k : row;
  }
  return static_cast<int>(row - 1U);
}

/// An entry of the factors, from stored(i, j). Where a call may not read, it is 1.
template <class Stored>
BOTRYS_INLINE auto factor_entry(Factors factors, Stored stored, Index i, Index j) {
  using T = decltype(stored(i, j));
  if (factors.mirrored && i <= j) {
    const T entry = stored(j, i);
    return i == j ? from_real<T>(real_part(entry)) : conjugate(entry);
  }
  return factors.shape().has(i, j) ? stored(i, j) : from_real<T>(1);
}

/// An entry of a member's A, or of its given factors.
template <class T>
BOTRYS_INLINE T factor_entry(const SolveProblem<T>& problem, Member member, Index i, Index j) {
  return factor_entry(
      problem.factors, [&](Index r, Index c) { return problem.a(member, r, c); }, i, j);
}

/// The status of factors that the caller gave. They may have no pivots.
template <class Team, class Lu>
BOTRYS_INLINE int judge_given(const Team& team, Lu lu, Index n, Matrix<const int> pivots) {
  if (!all_finite(team, lu, n, n)) return status::not_finite;
  const auto is_bad = [&](Index k) { return pivots(k, 0) < 1 || pivots(k, 0) > n; };
  if (pivots.data != nullptr && team.max(n, is_bad) != 0) return status::bad_pivots;
  const Index zero = first_where(team, n, [&](Index k) { return size(lu(k, k)) == 0; });
  return zero < n ? static_cast<int>(zero + 1) : status::success;
}

/// Puts a member's two triangles in the scratch, computed or as given, with the order of their
/// rows. Returns whether they can be trusted.
template <class Team, class T>
BOTRYS_INLINE bool prepare_factors(const Team& team, const SolveProblem<T>& problem, Member member,
                                   const LuScratch<T>& scratch) {
  const int n = problem.n;
  const Matrix<T> lu = scratch.from_column(0);
  int* order = scratch.indices;
  team.each(n, n, [&](Index i, Index j) { lu(i, j) = factor_entry(problem, member, i, j); });
  team.each(n, [&](Index i) { order[i] = static_cast<int>(i); });
  if (!problem.factors.given)
    return factor_soundly(team, scratch, n,
                          [&](Index k, Index p) { exchange_values(order[k], order[p]); });

  const Matrix<const int> pivots = problem.pivots[member];
  if (pivots.data != nullptr) once(team, [&] { apply_pivots(pivots, n, order); });
  return judge_given(team, lu, n, pivots) == status::success &&
         team.max(n, [&](Index k) { return !is_ordinary(size(lu(k, k))); }) == 0;
}

/// Prepares a job's matrix, and solves and reports each of its members.
template <class Team, class T>
BOTRYS_INLINE void solve_job(const Team& team, const SolveProblem<T>& problem, Index job,
                             const LuScratch<T>& scratch) {
  if (!prepare_factors(team, problem, problem.batch.source(job), scratch))
    return once(team, [&] { problem.doubts.raise(problem.batch, job); });

  const Index n = problem.n, width = scratch.pitch - n;
  const bool pivots_last = problem.factors.pivots_last;
  const Matrix<T> y = scratch.from_column(n);
  const int* order = scratch.indices;
  for_each_member(problem.batch, job, [&](Member member) {
    const Matrix<const T> b = problem.b[member];
    const Matrix<T> x = problem.x[member];
    for (Index first = 0; first < problem.columns && n > 0; first += width) {
      const Index columns = smaller(width, problem.columns - first);
      team.each(n, columns, [&](Index i, Index j) {
        const Index row = pivots_last ? i : order[i];
        y(i, j) = problem.inverts ? from_real<T>(row == first + j ? 1 : 0) : b(row, first + j);
      });
      substitute(team, scratch.from_column(0), n, problem.factors, y, columns);
      team.each(n, columns, [&](Index i, Index j) {
        if (is_finite(y(problem.factors.last_unknown(problem.n), j))) {
          x(pivots_last ? order[i] : i, first + j) = y(i, j);
        } else if (i == 0) {
          problem.doubts.raise(member, first + j);
        }
      });
    }
    once(team, [&] { report(problem.info, member, status::success); });
  });
}

}  // namespace botrys::detail

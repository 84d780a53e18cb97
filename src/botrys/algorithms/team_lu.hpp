// LU with partial pivoting for a team (see solo.hpp), at any size and scale. It serves the team
// path, and gives the verdict on each matrix that a tuned kernel finds out of the ordinary.
// No sum is split among threads, so the bits do not depend on the size of the team.
#pragma once

#include <botrys/algorithms/pivots.hpp>
#include <botrys/core/problems.hpp>
#include <botrys/core/status_codes.hpp>

namespace botrys::detail {

/// The first row, from k on, with the largest entry in column k.
template <class Team, class T>
BOTRYS_INLINE Index find_pivot(const Team& team, Matrix<T> a, Index n, Index k) {
  const auto key = [&](Index i) { return Index{Lanes<RealOf<T>>::to_bits(size(a(k + i, k)))}; };
  const Index best = team.max(n - k, key);
  return n -
         larger<Index>(1, team.max(n - k, [&](Index i) { return key(i) == best ? n - k - i : 0; }));
}

/// Overwrites a finite matrix with L and U. Row i of the factors comes from row order[i] of A.
/// Stops at the first pivot that is zero or has overflowed, and returns the status.
template <class Team, class T>
BOTRYS_INLINE int factor(const Team& team, Matrix<T> a, Index n, int* order) {
  team.each(n, [&](Index i) { order[i] = static_cast<int>(i); });
  for (Index k = 0; k < n; ++k) {
    const Index p = find_pivot(team, a, n, k);
    if (p != k) {
      team.each(n + 1, [&](Index j) {
        const auto exchange = [](auto& x, auto& y) {
          const auto old = x;
          x = y;
          y = old;
        };
        j < n ? exchange(a(k, j), a(p, j)) : exchange(order[k], order[p]);
      });
    }
    const T pivot = a(k, k);
    if (!is_finite(pivot)) return status::overflow;
    if (size(pivot) == 0) return static_cast<int>(k + 1);
    const Index rest = n - k - 1;
    const Matrix<T> corner{&a(k, k), a.row_stride, a.column_stride};
    team.each(rest, [&](Index i) { corner(i + 1, 0) = divide(corner(i + 1, 0), pivot); });
    team.each(rest, rest, [&](Index i, Index j) {
      corner(i + 1, j + 1) =
          subtract_product(corner(i + 1, j + 1), corner(i + 1, 0), corner(0, j + 1));
    });
  }
  return status::success;
}

/// Overwrites y with U^-1 L^-1 y.
template <class Team, class T>
BOTRYS_INLINE void substitute(const Team& team, Matrix<T> lu, Index n, Matrix<T> y, Index columns) {
  const auto eliminate = [&](Index k, Index first_row, Index rows) {
    const auto update = [&](Index i, Index j) {
      y(first_row + i, j) = subtract_product(y(first_row + i, j), lu(first_row + i, k), y(k, j));
    };
    if (columns == 1) {
      team.each(rows, [&](Index i) { update(i, 0); });
    } else {
      team.each(rows, columns, update);
    }
  };
  for (Index k = 0; k < n - 1; ++k) eliminate(k, k + 1, n - k - 1);
  for (Index k = n - 1; k >= 0; --k) {
    team.each(columns, [&](Index j) { y(k, j) = divide(y(k, j), lu(k, k)); });
    eliminate(k, 0, k);
  }
}

template <class Team, class T>
BOTRYS_INLINE bool all_finite(const Team& team, Matrix<T> a, Index rows, Index columns) {
  return team.max(rows, columns, [&](Index i, Index j) { return !is_finite(a(i, j)); }) == 0;
}

template <class Team, class T>
BOTRYS_INLINE void fill_with_nan(const Team& team, Matrix<T> a, Index rows, Index columns) {
  team.each(rows, columns, [&](Index i, Index j) { a(i, j) = not_a_number<T>(); });
}

/// Fails a member that had good factors and yet a solution that is not finite. The columns of B
/// from `first` on must not have been overwritten.
template <class Team, class T>
BOTRYS_INLINE void fail_solve(const Team& team, const SolveProblem<T>& problem, Member member,
                              Index first) {
  const bool finite_input =
      all_finite(team, problem.b.from_column(first)[member], problem.n, problem.columns - first);
  fill_with_nan(team, problem.x[member], problem.n, problem.columns);
  team.each(1, [&](Index) {
    report(problem.info, member, finite_input ? status::overflow : status::not_finite);
  });
}

/// Room for one job: n rows of `pitch` > n entries, for A and beside it columns of B.
template <class T>
struct SolveScratch {
  T* entries;
  int* order;  ///< n of them
  Index pitch;
};

/// Factors a job's matrix, and solves and reports each of its members.
template <class Team, class T>
BOTRYS_INLINE void solve_job(const Team& team, const SolveProblem<T>& problem, Index job,
                             const SolveScratch<T>& scratch) {
  const Index n = problem.n;
  const Index width = scratch.pitch - n;
  const Matrix<T> lu{scratch.entries, scratch.pitch, 1};
  const Matrix<T> y{scratch.entries + n, scratch.pitch, 1};

  const Matrix<const T> a = problem.a[problem.batch.source(job)];
  team.each(n, n,
            [&](Index i, Index j) { lu(i, j) = problem.conjugate ? conjugate(a(i, j)) : a(i, j); });
  const int factored =
      all_finite(team, lu, n, n) ? factor(team, lu, n, scratch.order) : status::not_finite;

  for (Index turn = 0; turn < problem.batch.turns(); ++turn) {
    const Member member = problem.batch.member(job, turn);
    if (!member) continue;
    const Matrix<const T> b = problem.b[member];
    const Matrix<T> x = problem.x[member];
    int verdict = all_finite(team, b, n, problem.columns) ? factored : status::not_finite;
    for (Index first = 0; first < problem.columns && verdict == status::success; first += width) {
      const Index columns = smaller(width, problem.columns - first);
      team.each(n, columns, [&](Index i, Index j) { y(i, j) = b(scratch.order[i], first + j); });
      substitute(team, lu, n, y, columns);
      if (!all_finite(team, y, n, columns)) verdict = status::overflow;
      team.each(n, columns, [&](Index i, Index j) { x(i, first + j) = y(i, j); });
    }
    if (verdict != status::success) fill_with_nan(team, x, n, problem.columns);
    team.each(1, [&](Index) { report(problem.info, member, verdict); });
  }
}

}  // namespace botrys::detail

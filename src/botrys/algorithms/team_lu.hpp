// LU with partial pivoting for a team (see solo.hpp), at any size and scale. It serves the team
// path, and gives the verdict on each matrix that a tuned kernel finds out of the ordinary.
// No sum is split among threads, so the bits do not depend on the size of the team.
#pragma once

#include <botrys/algorithms/determinant.hpp>
#include <botrys/algorithms/pivots.hpp>
#include <botrys/algorithms/team_matrices.hpp>
#include <botrys/core/status_codes.hpp>

namespace botrys::detail {

/// Room for one job: n rows of `pitch` > n entries, for A and beside it columns of B.
template <class T>
struct LuScratch {
  T* entries;
  int* indices;  ///< n of them
  Index pitch;

  BOTRYS_INLINE Matrix<T> from_column(Index first) const { return {entries + first, pitch, 1}; }
};

/// The first row, from k on, with the largest entry in column k.
template <class Team, class T>
BOTRYS_INLINE Index find_pivot(const Team& team, Matrix<T> a, Index n, Index k) {
  const auto key = [&](Index i) { return Index{size_key(size(a(k + i, k)))}; };
  const Index best = team.max(n - k, key);
  return k + first_where(team, n - k, [&](Index i) { return key(i) == best; });
}

/// Overwrites a with L and U, and returns the status. One thread calls exchanged(k, p) in each
/// step, unless the input is not finite. As in LAPACK, a zero pivot does not stop it.
template <class Team, class T, class Exchanged>
BOTRYS_INLINE int factor(const Team& team, Matrix<T> a, Index n, Exchanged exchanged) {
  if (!all_finite(team, a, n, n)) return status::not_finite;
  int verdict = status::success;
  for (Index k = 0; k < n; ++k) {
    const Index p = find_pivot(team, a, n, k);
    team.each(n + 1, [&](Index j) { j < n ? exchange_values(a(k, j), a(p, j)) : exchanged(k, p); });
    const T pivot = a(k, k);
    if (size(pivot) == 0) {
      verdict = merge_status(verdict, static_cast<int>(k + 1));
      continue;
    }
    const Index rest = n - k - 1;
    const Matrix<T> corner{&a(k, k), a.row_stride, a.column_stride};
    team.each(rest, [&](Index i) { corner(i + 1, 0) = divide(corner(i + 1, 0), pivot); });
    team.each(rest, rest, [&](Index i, Index j) {
      corner(i + 1, j + 1) =
          subtract_product(corner(i + 1, j + 1), corner(i + 1, 0), corner(0, j + 1));
    });
  }
  return all_finite(team, a, n, n) ? verdict : status::overflow;
}

/// Leaves a job's factors and 1-based pivots in the scratch, and returns the status.
template <class Team, class T>
BOTRYS_INLINE int factor_into(const Team& team, const LuProblem<T>& problem, Index job,
                              const LuScratch<T>& scratch) {
  const Index n = problem.n;
  const Matrix<T> lu = scratch.from_column(0);
  const Member source = problem.batch.source(job);
  team.each(n, n, [&](Index i, Index j) { lu(i, j) = problem.a(source, i, j); });
  team.each(n, [&](Index k) { scratch.indices[k] = static_cast<int>(k + 1); });
  const int verdict =
      factor(team, lu, n, [&](Index k, Index p) { scratch.indices[k] = static_cast<int>(p + 1); });
  if (verdict < 0) fill_with_nan(team, lu, n, n);
  return verdict;
}

template <class T>
BOTRYS_INLINE Determinant<T> determinant_of(Matrix<T> lu, const int* pivots, int n) {
  Determinant<T> determinant;
  for (int k = 0; k < n; ++k) determinant.multiply(lu(k, k), pivots[k] != k + 1);
  return determinant;
}

/// Gives a member its determinant, or else its pivots and status.
template <class Team, class T>
BOTRYS_INLINE void store_all_but_factors(const Team& team, const LuProblem<T>& problem,
                                         Member member, const LuScratch<T>& scratch, int verdict) {
  if (problem.determinant.data != nullptr) {
    once(team, [&] {
      store_determinant(problem, member,
                        determinant_of(scratch.from_column(0), scratch.indices, problem.n));
    });
  } else {
    team.each(problem.n, [&](Index k) { problem.pivots[member](k, 0) = scratch.indices[k]; });
    once(team, [&] { report(problem.info, member, verdict); });
  }
}

/// Factors a job's matrix, and gives each of its members the results.
template <class Team, class T>
BOTRYS_INLINE void lu_job(const Team& team, const LuProblem<T>& problem, Index job,
                          const LuScratch<T>& scratch) {
  const int verdict = factor_into(team, problem, job, scratch);
  for_each_member(problem.batch, job, [&](Member member) {
    store_all_but_factors(team, problem, member, scratch, verdict);
    if (problem.lu.data == nullptr) return;
    team.each(problem.n, problem.n,
              [&](Index i, Index j) { problem.lu[member](i, j) = scratch.from_column(0)(i, j); });
  });
}

}  // namespace botrys::detail

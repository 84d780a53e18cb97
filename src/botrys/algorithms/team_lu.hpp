// The jobs of lu_factor and the determinants for a team (see solo.hpp). They serve the team path,
// and give the verdict on each matrix that a tuned kernel finds out of the ordinary.
#pragma once

#include <botrys/algorithms/determinant.hpp>
#include <botrys/algorithms/team_elimination.hpp>

namespace botrys::detail {

/// Room for one job: n rows of `pitch` > n entries, for A and beside it columns of B.
template <class T>
struct LuScratch {
  T* entries;
  int* indices;  ///< n of them
  Index pitch;

  BOTRYS_INLINE Matrix<T> from_column(Index first) const { return {entries + first, pitch, 1}; }
};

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

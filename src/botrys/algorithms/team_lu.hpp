// The jobs of lu_factor (getrf) and the determinants for a team (see solo.hpp).
#pragma once

#include <botrys/algorithms/determinant.hpp>
#include <botrys/algorithms/team_elimination.hpp>

namespace botrys::detail {

/// Room for one job: n rows of `pitch` > n entries, for A and beside it columns of B.
template <class T>
struct LuScratch {
  T* entries;
  int* indices;  ///< 2 n of them
  Index pitch;

  BOTRYS_INLINE Matrix<T> from_column(Index first) const { return {entries + first, pitch, 1}; }
};

/// Factors the matrix in the scratch, and returns whether the factors can be trusted.
template <class Team, class T, class Exchanged>
BOTRYS_INLINE bool factor_soundly(const Team& team, const LuScratch<T>& scratch, int n,
                                  Exchanged exchanged) {
  const Matrix<T> lu = scratch.from_column(0);
  const Eliminated eliminated = factor(team, lu, n, exchanged);
  return eliminated.status == status::success &&
         !lu_is_doubtful(team, lu, n, eliminated.largest, scratch.indices + n);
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
                                         Member member, const LuScratch<T>& scratch) {
  if (problem.determinant.data != nullptr) {
    once(team, [&] {
      store_determinant(problem, member,
                        determinant_of(scratch.from_column(0), scratch.indices, problem.n));
    });
  } else {
    team.each(problem.n, [&](Index k) { problem.pivots[member](k, 0) = scratch.indices[k]; });
    once(team, [&] { report(problem.info, member, status::success); });
  }
}

/// Factors a job's matrix, and gives each of its members the results.
template <class Team, class T>
BOTRYS_INLINE void lu_job(const Team& team, const LuProblem<T>& problem, Index job,
                          const LuScratch<T>& scratch) {
  const Member source = problem.batch.source(job);
  team.each(problem.n, problem.n,
            [&](Index i, Index j) { scratch.from_column(0)(i, j) = problem.a(source, i, j); });
  if (!factor_soundly(team, scratch, problem.n,
                      [&](Index k, Index p) { scratch.indices[k] = static_cast<int>(p + 1); }))
    return once(team, [&] { problem.doubts.raise(problem.batch, job); });

  for_each_member(problem.batch, job, [&](Member member) {
    store_all_but_factors(team, problem, member, scratch);
    if (problem.lu.data == nullptr) return;
    team.each(problem.n, problem.n,
              [&](Index i, Index j) { problem.lu[member](i, j) = scratch.from_column(0)(i, j); });
  });
}

}  // namespace botrys::detail

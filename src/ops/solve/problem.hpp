// The one problem of solve and inverse (gesv), lu_solve (getrs), cholesky_solve (potrs) and
// triangular_solve (trsm): a forward and a back substitution from the left.
#pragma once

#include <botrys/detail/lu/trsm.hpp>

namespace botrys::detail {

/// A X = B, for every kind of solve.
template <class T>
struct SolveProblem {
  Batch batch;
  Coefficients<T> a;
  Matrices<const T> b;
  Matrices<T> x;
  Statuses info;
  Index columns;
  int n;
  Factors factors{};
  Matrices<const int> pivots{};  ///< Of precomputed factors; 1-based.
  bool inverts = false;          ///< B is the identity, and `b` is not read.
  Doubts doubts{};

  std::array<Index, 2> extents() const { return {n, smaller<Index>(columns, 1)}; }

  static constexpr bool cost_varies = false;

  /// Roughly, for the whole batch.
  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 3.0 + static_cast<double>(columns));
  }
};

/// An entry of a member's A, or of its precomputed factors.
template <class T>
BOTRYS_INLINE T factor_entry(const SolveProblem<T>& problem, Member member, Index i, Index j) {
  return factor_entry(
      problem.factors, [&](Index r, Index c) { return problem.a(member, r, c); }, i, j);
}

/// Whether the CPU can solve by the factors where they lie, with SIMD down their columns.
template <class T>
bool has_few_rhs(const SolveProblem<T>& problem) {
  return problem.columns <= 4 && problem.batch.per_matrix == 1 && !problem.inverts &&
         (!problem.factors.prefactored || problem.a.stored.has_contiguous_lines());
}

template <class T>
Table<SolveProblem<T>> table_of(const SolveProblem<T>& problem);

}  // namespace botrys::detail

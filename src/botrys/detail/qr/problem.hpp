// The problem of least_squares (gelsy).
#pragma once

#include <botrys/detail/core/coefficients.hpp>

namespace botrys::detail {

/// When a column of A depends on others: the part of it that they do not span has a norm of at most
/// `of_largest` times that of the largest column, or `of_own` times its own.
template <class Real>
struct RankCutoff {
  Real of_largest, of_own;

  /// A negative tolerance stands for the default. Rounding leaves noise in each column in
  /// proportion to that column, so a short one, like the ones beside the years of a line fit,
  /// counts until it is lost in the last digit of the largest. The Householder sums are
  /// compensated, so their errors stop growing with the rows.
  static BOTRYS_INLINE RankCutoff of(double tolerance, int rows, int unknowns) {
    if (tolerance >= 0) return {static_cast<Real>(tolerance), 0};
    const Real roundings = static_cast<Real>(8 + smaller(larger(rows, unknowns), 32)) +
                           2 * std::sqrt(static_cast<Real>(smaller(rows, unknowns)));
    return {Format<Real>::epsilon, roundings * Format<Real>::epsilon};
  }
};

/// The X of least norm among those that minimise |A X - B|.
template <class T>
struct LeastSquaresProblem {
  Batch batch;
  Matrices<const T> a, b;
  Matrices<T> x;
  Statuses info;
  Matrices<int> rank;
  int rows, unknowns;
  Index columns;
  RankCutoff<RealOf<T>> cutoff;
  Matrices<RealOf<T>> residuals{};  ///< A column of the norms of the columns of A X - B.

  std::array<Index, 3> extents() const { return {unknowns, rows, smaller<Index>(columns, 1)}; }

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * rows * unknowns *
           (smaller(rows, unknowns) + 2 * static_cast<double>(columns));
  }
};

}  // namespace botrys::detail

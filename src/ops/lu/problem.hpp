// The problem of lu_factor (getrf) and the determinants.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

namespace botrys::detail {

/// P A = L U. It stores either the factors and pivots, or the determinant.
template <class T>
struct LuProblem {
  Batch batch;
  Coefficients<T> a;
  Matrices<T> lu;
  Matrices<int> pivots;
  Statuses info;
  Matrices<T> determinant;  ///< Only its sign, if there is a log_abs.
  Matrices<RealOf<T>> log_abs;
  int n;
  Doubts doubts{};

  std::array<Index, 1> extents() const { return {n}; }

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 3.0 + 1);
  }
};

template <class T>
Table<LuProblem<T>> table_of(const LuProblem<T>& problem);

}  // namespace botrys::detail

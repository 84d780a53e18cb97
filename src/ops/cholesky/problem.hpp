// The problem of cholesky_factor (potrf).
#pragma once

#include <botrys/detail/core/coefficients.hpp>

namespace botrys::detail {

/// A = L L^H, by their lower triangles. L may be exactly A.
template <class T>
struct CholeskyProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<T> l;
  Statuses info;
  int n;
  Doubts doubts{};

  std::array<Index, 1> extents() const { return {n}; }

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 6.0 + 1);
  }
};

template <class T>
Table<CholeskyProblem<T>> table_of(const CholeskyProblem<T>& problem);

}  // namespace botrys::detail

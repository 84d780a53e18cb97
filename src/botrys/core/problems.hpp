// The checked arguments of each operation, as every path receives them.
#pragma once

#include <botrys/core/descriptor.hpp>

namespace botrys::detail {

/// A X = B. A transpose is already folded into the strides of `a`.
template <class T>
struct SolveProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<const T> b;
  Matrices<T> x;
  Statuses info;
  Index columns;
  int n;
  bool conjugate;  ///< Whether to conjugate A as it is loaded.

  static constexpr bool cost_varies = false;

  /// Roughly, for the whole batch.
  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 3.0 + static_cast<double>(columns));
  }
};

/// F = exp(A).
template <class T>
struct ExpmProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<T> f;
  Statuses info;
  int n;

  static constexpr bool cost_varies = true;

  double multiplications() const { return static_cast<double>(batch.size()) * n * n * n * 7; }
};

}  // namespace botrys::detail

// The checked arguments of a product by a batch that shares a pattern; see also problems.hpp.
#pragma once

#include <botrys/core/problems.hpp>

namespace botrys::detail {

/// A is the values, B is X, and C is Y. Each row is summed in the order of its columns. Where it
/// `copies`, C gets the dense matrices.
template <class T>
struct PatternProblem : GemmProblem<T> {
  Sparsity pattern;

  double multiplications() const {
    return static_cast<double>(this->batch.size()) * (pattern.count + 1) *
           static_cast<double>(this->columns);
  }
};

}  // namespace botrys::detail

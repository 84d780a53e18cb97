// The problem of a product by a batch that shares a pattern.
#pragma once

#include <botrys/detail/gemm/problem.hpp>

namespace botrys::detail {

/// A is the values, B is X, and C is Y. Each row is summed in the order of its columns. Where it
/// `copies`, C gets the dense matrices.
template <class T>
struct PatternProblem : GemmProblem<T> {
  Sparsity pattern;

  std::array<Index, 4> extents() const {
    return {pattern.count, this->rows, this->depth, smaller<Index>(this->columns, 1)};
  }

  double multiplications() const {
    return static_cast<double>(this->batch.size()) * (pattern.count + 1) *
           static_cast<double>(this->columns);
  }
};

template <class T>
Table<PatternProblem<T>> table_of(const PatternProblem<T>& problem);

}  // namespace botrys::detail

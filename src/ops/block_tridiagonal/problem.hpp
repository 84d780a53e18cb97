// The problems of the block-tridiagonal calls.
//
// The factors are A = L U. L has the blocks `lower`, and on its diagonal the pivot blocks, which
// are kept as their own LU factors. U has the blocks `upper`, and identities on its diagonal.
#pragma once

#include <botrys/detail/core/forms.hpp>

namespace botrys::detail {

/// An operand with a matrix for each block row of each member.
template <class T>
struct Blocks {
  Matrices<T> first;
  Index stride = 0;

  BOTRYS_INLINE Matrices<T> operator[](Index block) const {
    Matrices<T> matrices = first;
    matrices.data += block * stride;
    return matrices;
  }
};

template <class T>
struct BlockRows {
  Blocks<const T> lower, diagonal, upper;
  int blocks, n;
};

/// A = L U, in place.
template <class T>
struct BlockLuProblem {
  Batch batch;
  BlockRows<T> a;
  Blocks<T> diagonal, upper;  ///< Those of `a`, to be written.
  Blocks<int> pivots;
  Statuses info;

  std::array<Index, 2> extents() const { return {a.n, smaller(a.blocks, 1)}; }
};

/// A X = B, by the factors of a block-tridiagonal matrix.
template <class T>
struct BlockSolveProblem {
  Batch batch;
  BlockRows<T> a;
  Blocks<const int> pivots;
  Blocks<const T> b;
  Blocks<T> x;
  Statuses info;
  Index columns;
  Op op;

  std::array<Index, 2> extents() const {
    return {a.n, smaller<Index>(smaller<Index>(columns, a.blocks), 1)};
  }

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * a.blocks * a.n * a.n * 3 *
           static_cast<double>(columns);
  }
};

template <class T>
Table<BlockLuProblem<T>> table_of(const BlockLuProblem<T>& problem);

template <class T>
Table<BlockSolveProblem<T>> table_of(const BlockSolveProblem<T>& problem);

}  // namespace botrys::detail

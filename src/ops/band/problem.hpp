// The problems of the tridiagonal and banded calls: gbtrf, and gbsv or gbtrs.
#pragma once

#include <botrys/detail/band/storage.hpp>

namespace botrys::detail {

/// LU = the factors of a band, as LAPACK's gbtrf leaves them. They may be where the band is.
template <class T>
struct BandLuProblem {
  Batch batch;
  Band<T> a;
  BandShape shape;
  Matrices<T> lu;
  Matrices<int> pivots;
  Statuses info;
  bool pivoting, in_place;
  Doubts doubts{};

  std::array<Index, 1> extents() const { return {shape.n}; }

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * shape.n * (shape.below + 2) * (shape.reach() + 2);
  }
};

/// op(A) X = B, by a band or by its precomputed factors.
template <class T>
struct BandSolveProblem {
  Batch batch;
  Band<T> a;  ///< With precomputed factors, only `transposed` and `conjugated` count.
  BandShape shape;
  Matrices<const T> lu;
  Matrices<const int> pivots;
  Matrices<const T> b;
  Matrices<T> x;
  Statuses info;
  Index columns;
  bool pivoting;
  Doubts doubts{};

  std::array<Index, 2> extents() const { return {shape.n, smaller<Index>(columns, 1)}; }

  static constexpr bool cost_varies = false;

  BOTRYS_INLINE constexpr bool prefactored() const { return lu.data != nullptr; }
  /// Whether it is a tridiagonal system that is yet to be factored.
  bool is_gtsv() const { return !prefactored() && a.is_tridiagonal() && shape.n > 1; }

  /// Whether the factors are those of the transpose of the matrix that is solved with.
  BOTRYS_INLINE bool transposed_factors() const { return prefactored() && a.transposed; }

  double multiplications() const {
    return static_cast<double>(batch.size()) * shape.n * (shape.rows() + 2) *
           (shape.below + static_cast<double>(columns));
  }
};

template <class T>
Table<BandLuProblem<T>> table_of(const BandLuProblem<T>& problem);

template <class T>
Table<BandSolveProblem<T>> table_of(const BandSolveProblem<T>& problem);

}  // namespace botrys::detail

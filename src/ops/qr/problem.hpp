// The problem of qr (geqrf and orgqr), beside that of least_squares.
#pragma once

#include <botrys/detail/qr/problem.hpp>

namespace botrys::detail {

/// A = Q R, where Q has orthonormal columns and R is upper triangular.
template <class T>
struct QrProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<T> q, r;
  int rows, columns;
  int inner;  ///< The columns of Q: min(rows, columns), or rows.

  std::array<Index, 2> extents() const { return {columns, rows}; }

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * rows * (columns + inner) * smaller(rows, columns);
  }
};

template <class T>
Table<QrProblem<T>> table_of(const QrProblem<T>& problem);

template <class T>
Table<LeastSquaresProblem<T>> table_of(const LeastSquaresProblem<T>& problem);

}  // namespace botrys::detail

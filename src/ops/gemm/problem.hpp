// What the kernels of gemm and transpose share, beside their problem.
#pragma once

#include <botrys/detail/gemm/problem.hpp>

namespace botrys::detail {

/// The per-matrix kernels run along the rows of C. So this is the problem, transposed if need be,
/// so that C has contiguous rows if it has contiguous lines.
template <class T>
GemmProblem<T> oriented(GemmProblem<T> problem) {
  if (problem.c.column_stride == 1) return problem;
  GemmProblem<T> turned = problem.transposed();
  if (problem.copies) {  // there is no B to change places with
    turned.a = turned.b;
    turned.conjugate_a = problem.conjugate_a;
  }
  return turned;
}

template <class T>
Table<GemmProblem<T>> table_of(const GemmProblem<T>& problem);

}  // namespace botrys::detail

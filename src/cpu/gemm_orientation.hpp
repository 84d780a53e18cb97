// The kernels that take one product after another run along the rows of C.
#pragma once

#include <botrys/core/problems.hpp>

namespace botrys::detail::cpu {

/// Transposed if need be, so that C has solid rows if it has solid lines.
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

}  // namespace botrys::detail::cpu

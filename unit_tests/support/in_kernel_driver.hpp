// Runs one call inside a kernel on each of some plain matrices.
#pragma once

#include "driver.hpp"

namespace test {

enum class Call {
  solve,
  lu,
  inverse,
  determinant,
  triangular,
  cholesky,
  least_squares,
  gemm,
  expm,
  tridiagonal
};

struct Caller {
  int team_size = 0;  ///< 0 for the serial calls. A team is no larger than the back end allows.
  int vector_length = 1;
  bool fixed = false;   ///< Serial, on 3 x 3 or 6 x 6 matrices and vectors that the compiler knows.
  bool stingy = false;  ///< With too little scratch and workspace.
  bool exact_zero = false;  ///< For `solve`: only a pivot of exactly 0 is singular.
};

/// `results` is C and `more` is A, as the call left them. Unless it is `gemm` or `least_squares`,
/// which read B, C starts as B. The three diagonals are the columns of A. A determinant is put in
/// C, and so is the solution by factors that the call computes. The scalar is double, or complex
/// float.
Outcome in_kernel(Variant variant, Caller caller, Call call, const Matrices& a, const Matrices& b,
                  const How& how = {});

}  // namespace test

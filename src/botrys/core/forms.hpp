// The ways in which a call can take a matrix, and how each kind of solve reduces to two sweeps.
#pragma once

#include <botrys/core/problems.hpp>

namespace botrys {

/// Which pivots make a matrix singular inside a kernel.
enum class Singular {
  no_correct_digit,  ///< Those within the rounding error of the terms that they are the sum of.
  exact_zero,        ///< Only 0, as in LAPACK. Inverse iteration needs this.
};

/// What is applied to a matrix before it is used.
enum class Op { none, transpose, adjoint };

enum class Triangle { lower, upper };

/// The side of X on which a matrix stands.
enum class Side { left, right };

struct TriangularForm {
  Triangle triangle = Triangle::lower;
  Op op = Op::none;
  bool unit_diagonal = false;
  Side side = Side::left;
};

namespace detail {

enum class SolveKind { general, inverse, lu, triangular, cholesky };

struct SolveForm {
  Factors factors;
  bool transposed, conjugated;
};

BOTRYS_INLINE SolveForm form_of(SolveKind kind, TriangularForm how) {
  // X op(T) = B is op(T)^T X^T = B^T.
  const bool transposed = (how.op != Op::none) != (how.side == Side::right);
  const bool conjugated = how.op == Op::adjoint;
  const bool upper = how.triangle == Triangle::upper;
  const Sweep sweep = how.unit_diagonal ? Sweep::unit : Sweep::stored;
  Factors factors;
  factors.given = kind != SolveKind::general && kind != SolveKind::inverse;
  if (kind == SolveKind::cholesky) {
    factors.lower = Sweep::stored;
    factors.mirrored = true;
    return {factors, upper, upper};
  }
  if (kind == SolveKind::triangular) {
    factors.lower = upper == transposed ? sweep : Sweep::absent;
    factors.upper = upper == transposed ? Sweep::absent : sweep;
  } else if (kind == SolveKind::lu && transposed) {
    factors.lower = Sweep::stored;
    factors.upper = Sweep::unit;
    factors.pivots_last = true;
  }
  return {factors, transposed, conjugated};
}

}  // namespace detail
}  // namespace botrys

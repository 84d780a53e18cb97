// The ways in which a call can take a matrix, and how each kind of solve reduces to two
// substitutions.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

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

/// The exponential family.
enum class ExpmKind {
  expm,      ///< F = exp(A)
  frechet,   ///< The same if there is an F, and G is its derivative in the direction B.
  phi,       ///< F and the matrices after it are the phi functions from `first` to `last`.
  times,     ///< F = exp(t A)
  multiply,  ///< G = exp(t A^T) B
};

/// Whether a triangle takes part in a solve, and if so what its diagonal is.
enum class TriangleKind : char { absent, unit, stored };

/// The two triangles by which a system is solved. The default is LU that is yet to be computed.
struct Factors {
  bool prefactored = false;
  TriangleKind lower = TriangleKind::unit;
  TriangleKind upper = TriangleKind::stored;
  bool hermitian = false;  ///< The upper triangle is the adjoint of the lower, as after Cholesky.
  bool pivots_last =
      false;  ///< The interchanges are undone on X, not done on B, as for a transpose.

  BOTRYS_INLINE bool has_diagonal() const {
    return lower == TriangleKind::stored || upper == TriangleKind::stored;
  }
  bool is_one_triangle() const {
    return lower == TriangleKind::absent || upper == TriangleKind::absent;
  }

  /// The unknown that is found last. It depends on all others, so it is finite only if they are.
  BOTRYS_INLINE int last_unknown(int n) const { return upper != TriangleKind::absent ? 0 : n - 1; }
  BOTRYS_INLINE Shape shape() const {
    return {lower != TriangleKind::absent, has_diagonal(),
            upper != TriangleKind::absent && !hermitian};
  }
};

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
  const TriangleKind trsm = how.unit_diagonal ? TriangleKind::unit : TriangleKind::stored;
  Factors factors;
  factors.prefactored = kind != SolveKind::general && kind != SolveKind::inverse;
  if (kind == SolveKind::cholesky) {
    factors.lower = TriangleKind::stored;
    factors.hermitian = true;
    return {factors, upper, upper};
  }
  if (kind == SolveKind::triangular) {
    factors.lower = upper == transposed ? trsm : TriangleKind::absent;
    factors.upper = upper == transposed ? TriangleKind::absent : trsm;
  } else if (kind == SolveKind::lu && transposed) {
    factors.lower = TriangleKind::stored;
    factors.upper = TriangleKind::unit;
    factors.pivots_last = true;
  }
  return {factors, transposed, conjugated};
}

}  // namespace detail
}  // namespace botrys

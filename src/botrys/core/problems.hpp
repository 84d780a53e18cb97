// The checked arguments of each operation, as every path receives them. Transposes are already
// folded into strides, and an operand that a call lacks has null data.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <botrys/core/doubts.hpp>
#include <botrys/core/scalars.hpp>
#include <botrys/core/sparsity.hpp>

namespace botrys::detail {

/// The entries of a matrix that a call may touch.
struct Shape {
  bool below = true, diagonal = true, above = true;

  BOTRYS_INLINE bool full() const { return below && diagonal && above; }
  BOTRYS_INLINE bool has(Index i, Index j) const {
    return i > j ? below : i < j ? above : diagonal;
  }
};

inline constexpr Shape lower_triangle{true, true, false};

/// A square matrix as it is loaded: what is stored, or I - gamma times that; conjugated or not.
template <class T>
struct Coefficients {
  Matrices<const T> stored;
  Matrices<const T> gamma{};
  bool conjugated = false;
  Sparsity sparsity{};  ///< If there is one, each member of `stored` is a column of its values.

  BOTRYS_INLINE bool transforms() const {
    return gamma.data != nullptr || (is_complex<T> && conjugated);
  }
  BOTRYS_INLINE bool interleaved() const { return stored.interleaved(); }
  BOTRYS_INLINE bool as_stored() const { return !transforms() && !sparsity; }
  BOTRYS_INLINE T gamma_of(Member member) const {
    return gamma.data == nullptr ? T{} : *gamma[member].data;
  }

  /// `Entry` is T, or a SIMD vector of it.
  template <class Entry>
  BOTRYS_INLINE Entry transform(Entry entry, Entry own_gamma, bool on_diagonal) const {
    if (gamma.data != nullptr) {
      entry = subtract_product(from_real<Entry>(splat<RealOf<Entry>>(on_diagonal ? 1 : 0)),
                               own_gamma, entry);
    }
    return conjugated ? conjugate(entry) : entry;
  }

  BOTRYS_INLINE T operator()(Member member, Index i, Index j) const {
    return transform(sparsity ? sparsity.entry(stored[member], i, j) : stored[member](i, j),
                     gamma_of(member), i == j);
  }
};

/// Whether a triangle takes part in a solve, and if so what its diagonal is.
enum class Sweep : char { absent, unit, stored };

/// The two triangles by which a system is solved. The default is LU that is yet to be computed.
struct Factors {
  bool given = false;
  Sweep lower = Sweep::unit;
  Sweep upper = Sweep::stored;
  bool mirrored = false;     ///< The upper triangle is the adjoint of the lower, as after Cholesky.
  bool pivots_last = false;  ///< The exchanges are undone on X, not done on B, as for a transpose.

  BOTRYS_INLINE bool has_diagonal() const {
    return lower == Sweep::stored || upper == Sweep::stored;
  }
  /// The unknown that is found last. It depends on all others, so it is finite only if they are.
  BOTRYS_INLINE int last_unknown(int n) const { return upper != Sweep::absent ? 0 : n - 1; }
  BOTRYS_INLINE Shape shape() const {
    return {lower != Sweep::absent, has_diagonal(), upper != Sweep::absent && !mirrored};
  }
};

/// A X = B, for every kind of solve.
template <class T>
struct SolveProblem {
  Batch batch;
  Coefficients<T> a;
  Matrices<const T> b;
  Matrices<T> x;
  Statuses info;
  Index columns;
  int n;
  Factors factors{};
  Matrices<const int> pivots{};  ///< Of given factors; 1-based.
  bool inverts = false;          ///< B is the identity, and `b` is not read.
  Doubts doubts{};

  static constexpr bool cost_varies = false, has_blocked_kernel = true;

  /// Roughly, for the whole batch.
  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 3.0 + static_cast<double>(columns));
  }
};

/// P A = L U. It stores either the factors and pivots, or the determinant.
template <class T>
struct LuProblem {
  Batch batch;
  Coefficients<T> a;
  Matrices<T> lu;
  Matrices<int> pivots;
  Statuses info;
  Matrices<T> determinant;  ///< Only its sign, if there is a log_abs.
  Matrices<RealOf<T>> log_abs;
  int n;
  Doubts doubts{};

  static constexpr bool cost_varies = false, has_blocked_kernel = true;

  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 3.0 + 1);
  }
};

/// A = L L^H, by their lower triangles. L may be exactly A.
template <class T>
struct CholeskyProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<T> l;
  Statuses info;
  int n;
  Doubts doubts{};

  static constexpr bool cost_varies = false, has_blocked_kernel = true;

  double multiplications() const {
    return static_cast<double>(batch.size()) * n * n * (n / 6.0 + 1);
  }
};

/// C = alpha A B + beta C. C is not read if beta is 0. Where it `copies`, it is just C = A.
template <class T>
struct GemmProblem {
  Batch batch;
  Matrices<const T> a, b;
  Matrices<T> c;
  Index rows, columns, depth;
  T alpha, beta;
  bool conjugate_a, conjugate_b;
  bool copies;

  static constexpr bool cost_varies = false;

  BOTRYS_INLINE bool reads_c() const { return size(beta) != 0; }

  bool is_plain_product() const { return !reads_c() && is_real(alpha) && real_part(alpha) == 1; }

  /// C^T = B^T A^T.
  GemmProblem transposed() const {
    return {batch, b.transposed(), a.transposed(), c.transposed(), columns,     rows,
            depth, alpha,          beta,           conjugate_b,    conjugate_a, copies};
  }

  /// An entry of C from that of A B, and its old value. `Entry` is T, or a SIMD vector of it.
  template <class Entry, class Old>
  BOTRYS_INLINE Entry combine(Entry product, Old old) const {
    // A real factor is applied as one: a zero part of it would turn an infinity into NaN.
    const auto times = [](T factor, Entry x) BOTRYS_LAMBDA {
      return is_real(factor) ? scaled(real_part(factor), x) : convert<Entry>(factor) * x;
    };
    return reads_c() ? times(alpha, product) + times(beta, old()) : times(alpha, product);
  }

  double multiplications() const {
    return static_cast<double>(batch.size()) * static_cast<double>(rows * columns * (depth + 1));
  }
};

/// A = Q R, where Q has orthonormal columns and R is upper triangular.
template <class T>
struct QrProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<T> q, r;
  int rows, columns;
  int inner;  ///< The columns of Q: min(rows, columns), or rows.

  static constexpr bool cost_varies = false, has_blocked_kernel = true;

  double multiplications() const {
    return static_cast<double>(batch.size()) * rows * (columns + inner) * smaller(rows, columns);
  }
};

/// When a column of A depends on others: the part of it that they do not span has a norm of at most
/// `of_largest` times that of the largest column, or `of_own` times its own.
template <class Real>
struct RankCutoff {
  Real of_largest, of_own;

  /// A negative tolerance stands for the default. Rounding leaves noise in each column in
  /// proportion to that column, so a short one, like the ones beside the years of a line fit,
  /// counts until it is lost in the last digit of the largest. The Householder sums are
  /// compensated, so their errors stop growing with the rows.
  static BOTRYS_INLINE RankCutoff of(double tolerance, int rows, int unknowns) {
    if (tolerance >= 0) return {static_cast<Real>(tolerance), 0};
    const Real roundings = static_cast<Real>(8 + smaller(larger(rows, unknowns), 32)) +
                           2 * std::sqrt(static_cast<Real>(smaller(rows, unknowns)));
    return {Format<Real>::epsilon, roundings * Format<Real>::epsilon};
  }
};

/// The X of least norm among those that minimise |A X - B|.
template <class T>
struct LeastSquaresProblem {
  Batch batch;
  Matrices<const T> a, b;
  Matrices<T> x;
  Statuses info;
  Matrices<int> rank;
  int rows, unknowns;
  Index columns;
  RankCutoff<RealOf<T>> cutoff;
  Matrices<RealOf<T>> residuals{};  ///< A column of the norms of the columns of A X - B.

  static constexpr bool cost_varies = false;

  double multiplications() const {
    return static_cast<double>(batch.size()) * rows * unknowns *
           (smaller(rows, unknowns) + 2 * static_cast<double>(columns));
  }
};

}  // namespace botrys::detail

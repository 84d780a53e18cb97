// The implicit QR iterations that diagonalise a real symmetric tridiagonal matrix (steqr) and a
// real upper bidiagonal one (bdsqr), for a team (see teams/serial_team.hpp). The matrix has a norm
// near 1.
//
// One thread chases the bulge from the top down and records its rotations. The team then applies
// those to the rows of the vectors. For a team of one, entries may be SIMD vectors with a matrix in
// each lane. All lanes then deflate the same row together. Each sweep starts at a lane's own last
// split, and is the identity in a lane that has converged, so no lane's result depends on its
// neighbours.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

template <class Real>
struct Rotation {
  Real c, s;

  /// Turns (f, g) into (r, 0), as lartg does. It is the identity where it is not wanted, and where
  /// both are so far below the roundoff that their squares would underflow.
  static BOTRYS_INLINE Rotation of(Real f, Real g, MaskOf<Real> wanted) {
    using F = Format<ElementOf<Real>>;
    const Real squares = add_product(g * g, f, f), r = Lanes<Real>::sqrt(squares);
    const MaskOf<Real> turns = wanted & (squares > F::smallest / F::epsilon);
    return {select(turns, f / r, splat<Real>(1)), select(turns, g / r, Real{})};
  }

  template <class T>
  BOTRYS_INLINE T first(T x, T y) const {
    return add_scaled(scaled(s, y), c, x);
  }
  template <class T>
  BOTRYS_INLINE T second(T x, T y) const {
    return add_scaled(scaled(c, y), -s, x);
  }
};

/// The columns that one side's rotations are applied to. There are none if there are no rows.
template <class T>
struct Vectors {
  Matrix<T> z;
  int rows;
};

/// Applies rotations[k] to the columns k and k + 1, for each k in [first, last), as lasr does.
template <class Team, class T>
BOTRYS_INLINE void rotate_columns(const Team& team, Vectors<T> vectors,
                                  const Rotation<RealOf<T>>* rotations, int first, int last) {
  constexpr int tall = IsSerial<Team> ? 4 / parts<T> : 1;  // chains that overlap in the pipeline
  const Matrix<T> z = vectors.z;
  team.each(ceil_div(vectors.rows, tall), [&](Index group) BOTRYS_INLINED {
    T *rows[tall], carried[tall];  // past the end they repeat the last row
    BOTRYS_UNROLL for (int r = 0; r < tall; ++r) {
      rows[r] = &z(smaller<Index>(group * tall + r, vectors.rows - 1), 0);
      carried[r] = rows[r][first * z.column_stride];
    }
    BOTRYS_ROLLED for (Index k = first; k < last; ++k) {
      const Rotation<RealOf<T>> rotation = rotations[k];
      BOTRYS_UNROLL for (int r = 0; r < tall; ++r) {
        const T next = rows[r][(k + 1) * z.column_stride];
        rows[r][k * z.column_stride] = rotation.first(carried[r], next);
        carried[r] = rotation.second(carried[r], next);
      }
    }
    BOTRYS_UNROLL for (int r = 0; r < tall; ++r) rows[r][last * z.column_stride] = carried[r];
  });
}

enum class Reduced { tridiagonal, bidiagonal };

template <class Real, Reduced Form>
class ImplicitQr {
  using Mask = MaskOf<Real>;
  using Int = IntOf<Real>;
  using F = Format<ElementOf<Real>>;
  static constexpr bool bidiagonal = Form == Reduced::bidiagonal;

 public:
  BOTRYS_INLINE constexpr ImplicitQr(int n, Arena& arena)
      : n_(n),
        d_(arena.take<Real>(2 * n)),
        left_(arena.take<Rotation<Real>>(2 * n)),
        state_(arena.take<State>(1)) {}

  /// The diagonal, and in the end the eigenvalues or the signed singular values.
  BOTRYS_INLINE Real* diagonal() const { return d_; }
  BOTRYS_INLINE Real* off_diagonal() const { return d_ + n_; }

  /// Returns where it has not converged. A tridiagonal matrix has only `left` vectors.
  template <class Team, class T>
  BOTRYS_INLINE Mask run(const Team& team, Vectors<T> left, Vectors<T> right = {}) const {
    once(team, [&] { *state_ = {Mask{}, 0, n_ - 1, 0}; });
    for (;;) {
      once(team, [&]() BOTRYS_INLINED {
        State state = *state_;
        while (sweep(state) && left.rows == 0) {
        }
        *state_ = state;
      });
      const State state = *state_;
      if (state.bottom <= 0) {
        once(team, [] {});  // every thread has read the state
        return state.failed;
      }
      rotate_columns(team, left, left_, state.top, state.bottom);
      if constexpr (bidiagonal) rotate_columns(team, right, left_ + n_, state.top, state.bottom);
    }
  }

 private:
  /// Sweeps for one row, after which the tolerance rises from half an ulp, and after which it
  /// fails.
  static constexpr int patient_sweeps = 12, most_sweeps = 60;

  struct State {
    Mask failed;
    int top, bottom;  ///< The rows of the last sweep.
    int sweeps;       ///< For this bottom row.
  };

  /// The unreduced block that ends in the bottom row.
  struct Block {
    Int top;  ///< The bottom row itself, where that has converged.
    Mask singular;
  };

  /// Deflates what has converged, and does one sweep. Returns false if nothing is left.
  BOTRYS_INLINE bool sweep(State& state) const {
    for (; state.bottom > 0; --state.bottom, state.sweeps = 0) {
      const Block block = find_block(state);
      if (state.top == state.bottom) continue;
      if (++state.sweeps > most_sweeps) {
        state.failed |= block.top < state.bottom;
        continue;
      }
      bidiagonal ? chase_bidiagonal(state, block) : chase_tridiagonal(state, block.top);
      return true;
    }
    return false;
  }

  /// An off-diagonal entry is negligible beside its two neighbours on the diagonal, which keeps the
  /// small eigenvalues of a graded matrix. If convergence is slow, it may be so beside the norm.
  BOTRYS_INLINE Block find_block(State& state) const {
    Real *const d = d_, *const e = d_ + n_;
    const bool patient = state.sweeps < patient_sweeps;
    const Real relative = splat<Real>(patient ? F::epsilon / 2 : 4 * F::epsilon),
               floor = splat<Real>(!patient    ? F::epsilon
                                   : F::single ? 0x1p-40
                                               : 0x1p-450);
    Block block{Int{} + state.bottom, Mask{}};
    Mask open = !Mask{};
    for (state.top = state.bottom; state.top > 0; --state.top) {
      const int k = state.top - 1;
      const Mask negligible =
          size(e[k]) <= add_product(floor, relative, size(d[k]) + size(d[k + 1]));
      e[k] = select(open & negligible, Real{}, e[k]);
      open &= !negligible;
      if (!any(open)) break;
      block.top = select(open, Int{} + k, block.top);
      if constexpr (bidiagonal) {
        const Mask zero = open & (size(d[k]) <= add_product(floor, relative, size(e[k])));
        d[k] = select(zero, Real{}, d[k]);
        block.singular |= zero;
      }
    }
    return block;
  }

  /// With Wilkinson's shift.
  BOTRYS_INLINE void chase_tridiagonal(const State& state, Int top) const {
    Real *const d = d_, *const e = d_ + n_;
    const int last = state.bottom;
    const Real half_gap = (d[last - 1] - d[last]) / 2, square = e[last - 1] * e[last - 1];
    const Real root = Lanes<Real>::sqrt(add_product(square, half_gap, half_gap));
    const Real shift = d[last] - square / (half_gap + select(half_gap < 0, -root, root));

    Real a = d[state.top], b = e[state.top], above{}, bulge{};
    Int row = Int{} + state.top;
    BOTRYS_ROLLED for (int k = state.top; k < last; ++k, row += 1) {
      const auto q = Rotation<Real>::of(select(row == top, a - shift, above),
                                        select(row == top, b, bulge), row >= top);
      left_[k] = q;
      if (k > state.top) e[k - 1] = q.first(above, bulge);
      const Real t = add_product((d[k + 1] - a) * q.s, q.c, b + b),
                 next = k + 1 < last ? e[k + 1] : Real{};
      d[k] = add_product(a, q.s, t);
      a = subtract_product(d[k + 1], q.s, t);
      above = add_product(-b, q.c, t);
      bulge = q.s * next;
      b = q.c * next;
    }
    d[last] = a;
    e[last - 1] = above;
  }

  /// The shift is the smaller singular value of the last 2 x 2 block. Where the diagonal has a
  /// zero, a sweep without a shift (Demmel and Kahan 1990) moves that to the bottom, and deflates
  /// it.
  BOTRYS_INLINE void chase_bidiagonal(const State& state, Block block) const {
    Real *const d = d_, *const e = d_ + n_;
    const int last = state.bottom;
    const Real p = size(d[last - 1]), q = size(d[last]), square = e[last - 1] * e[last - 1];
    const Real shift = 2 * p * q /
                       (Lanes<Real>::sqrt(add_product(square, p + q, p + q)) +
                        Lanes<Real>::sqrt(add_product(square, p - q, p - q)));

    Real a = d[state.top], b = e[state.top], above{}, bulge{}, f{}, g{};
    Int row = Int{} + state.top;
    BOTRYS_ROLLED for (int k = state.top; k < last; ++k, row += 1) {
      const Mask starts = row == block.top, active = row >= block.top;
      if (any(starts)) {
        f = select(starts, select(block.singular, a, (a - shift) * ((a + shift) / a)), f);
        g = select(starts, b, g);
      }
      const auto right = left_[n_ + k] = Rotation<Real>::of(f, g, active);
      if (k > state.top) e[k - 1] = right.first(above, bulge);
      const Real corner = right.first(a, b), below = right.s * d[k + 1],
                 diagonal = right.c * d[k + 1];
      const Real beside = select(active & block.singular, Real{}, right.second(a, b)),
                 next = k + 1 < last ? e[k + 1] : Real{};

      const auto left = left_[k] = Rotation<Real>::of(corner, below, active);
      d[k] = left.first(corner, below);
      above = left.first(beside, diagonal);
      a = left.second(beside, diagonal);
      bulge = left.s * next;
      b = left.c * next;
      f = select(block.singular, diagonal, above);
      g = select(block.singular, next, bulge);
    }
    d[last] = a;
    e[last - 1] = above;
  }

  int n_;
  Real* d_;
  Rotation<Real>* left_;  ///< Those from the right follow.
  State* state_;
};

}  // namespace botrys::detail

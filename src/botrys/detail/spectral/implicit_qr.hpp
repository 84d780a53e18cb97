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

/// The rotations of a sweep are in the planes (k, k + 1), for each k in [top, bottom).
struct Sweep {
  int top, bottom;
};

/// Applies sweeps to the columns, as lasr does. Their rotations are `apart` from one sweep to the
/// next. A few rows take all sweeps in turn, and so stay in the cache.
template <class Team, class T>
BOTRYS_INLINE void rotate_columns(const Team& team, Vectors<T> vectors,
                                  const Rotation<RealOf<T>>* rotations, int apart,
                                  const Sweep* sweeps, int count) {
  constexpr int tall = IsSerial<Team> ? 4 / parts<T> : 1;  // chains that overlap in the pipeline
  const Matrix<T> z = vectors.z;
  team.each(ceil_div(vectors.rows, tall), [&](Index group) BOTRYS_INLINED {
    T *rows[tall], carried[tall];  // past the end they repeat the last row
    BOTRYS_UNROLL for (int r = 0; r < tall; ++r) rows[r] =
        &z(smaller<Index>(group * tall + r, vectors.rows - 1), 0);
    BOTRYS_ROLLED for (Index s = 0; s < count; ++s) {
      const Sweep sweep = sweeps[s];
      BOTRYS_UNROLL for (int r = 0; r < tall; ++r) carried[r] =
          rows[r][sweep.top * z.column_stride];
      BOTRYS_ROLLED for (Index k = sweep.top; k < sweep.bottom; ++k) {
        const Rotation<RealOf<T>> rotation = rotations[s * apart + k];
        BOTRYS_UNROLL for (int r = 0; r < tall; ++r) {
          const T next = rows[r][(k + 1) * z.column_stride];
          rows[r][k * z.column_stride] = rotation.first(carried[r], next);
          carried[r] = rotation.second(carried[r], next);
        }
      }
      BOTRYS_UNROLL for (int r = 0; r < tall; ++r) rows[r][sweep.bottom * z.column_stride] =
          carried[r];
    }
  });
}

enum class Reduced { tridiagonal, bidiagonal };

template <class Real, Reduced Form>
class ImplicitQr {
  using Mask = MaskOf<Real>;
  using Int = IntOf<Real>;
  using F = Format<ElementOf<Real>>;
  static constexpr bool bidiagonal = Form == Reduced::bidiagonal;
  static constexpr int sides = bidiagonal ? 2 : 1;

 public:
  BOTRYS_INLINE constexpr ImplicitQr(int n, Arena& arena)
      : n_(n),
        held_(smaller(n / 4 + 1, 16)),
        d_(arena.take<Real>(2 * n)),
        rotations_(arena.take<Rotation<Real>>(held_ * sides * n)),
        sweeps_(arena.take<Sweep>(held_)),
        state_(arena.take<State>(1)) {}

  /// The diagonal, and in the end the eigenvalues or the signed singular values.
  BOTRYS_INLINE Real* diagonal() const { return d_; }
  BOTRYS_INLINE Real* off_diagonal() const { return d_ + n_; }

  /// Returns where it has not converged. A tridiagonal matrix has only `left` vectors.
  template <class Team, class T>
  BOTRYS_INLINE Mask run(const Team& team, Vectors<T> left, Vectors<T> right = {}) const {
    once(team, [&] { *state_ = {Mask{}, 0, n_ - 1, 0, 0}; });
    for (;;) {
      once(team, [&]() BOTRYS_INLINED {
        State state = *state_;
        state.recorded = 0;
        while (state.recorded < held_ && sweep(state)) {
          if (left.rows > 0) sweeps_[state.recorded++] = {state.top, state.bottom};
        }
        *state_ = state;
      });
      const State state = *state_;
      rotate_columns(team, left, rotations_, sides * n_, sweeps_, state.recorded);
      if constexpr (bidiagonal)
        rotate_columns(team, right, rotations_ + n_, sides * n_, sweeps_, state.recorded);
      if (state.bottom <= 0) return state.failed;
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
    int recorded;     ///< The sweeps that the vectors have yet to take.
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

  /// An off-diagonal entry is negligible beside its two neighbours on the diagonal. If convergence
  /// is slow, it may be so beside the norm.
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

  /// The power of two by which a pair can safely be squared.
  static BOTRYS_INLINE Real scale_of(Real x, Real y) {
    return power_of_two<Real>(-exponent(size(x) + size(y)));
  }

  /// The eigenvalue of [a b; b c] that is nearer to c. With this shift the iteration always
  /// converges.
  static BOTRYS_INLINE Real wilkinson_shift(Real a, Real b, Real c) {
    const Real half_gap = (a - c) / 2;
    const Real scale = scale_of(half_gap, b), x = scale * half_gap, y = scale * b;
    const Real root = Lanes<Real>::sqrt(add_product(y * y, x, x));
    return c - b * y / (x + select(x < 0, -root, root));
  }

  /// The cosine of rotation k is p / sqrt(u), where p is the leading minor of order k + 1 of the
  /// shifted block, and u = p^2 + e^2 u_before. The recurrences for these need no root or quotient,
  /// so the steps overlap in the pipeline. A power of two keeps u near 1. The diagonal is updated
  /// as in sterf.
  BOTRYS_INLINE void chase_tridiagonal(const State& state, Int top) const {
    Real *const d = d_, *const e = d_ + n_;
    Rotation<Real>* const rotations = rotations_ + state.recorded * n_;
    const int last = state.bottom;
    const Real shift = wilkinson_shift(d[last - 1], e[last - 1], d[last]);

    const Real one = splat<Real>(1);
    Real p = d[state.top] - shift, p_before = one, u_before = one, root_before = one,
         inverse_before = one;
    Real gamma = p, s_before{};
    Int row = Int{} + state.top;
    BOTRYS_ROLLED for (int k = state.top; k < last; ++k, row += 1) {
      const Mask active = row >= top;
      const Real beside = e[k], next = d[k + 1], shifted = next - shift;
      const Real u = add_product(p * p, beside * beside, u_before);
      const Int half = exponent(u) >> 1;
      const Real scale = power_of_two<Real>(-half);
      const Real p_next = subtract_product(p * shifted, beside * beside, p_before) * scale;
      const Real length = Lanes<Real>::sqrt(u), inverse = 1 / length;
      const Rotation<Real> q = rotations[k] = {
          select(active, p * inverse, one), select(active, beside * root_before * inverse, Real{})};
      if (k > state.top)
        e[k - 1] = select(row > top, s_before * (length * inverse_before), e[k - 1]);

      p_before = select(active, p * scale, one);
      p = select(active, p_next, shifted);
      u_before = select(active, u * scale * scale, one);
      root_before = select(active, length * scale, one);
      inverse_before = select(active, inverse * power_of_two<Real>(half), one);
      const Real gamma_next = q.c * (p * inverse_before);
      d[k] = select(active, gamma + (next - gamma_next), d[k]);
      gamma = gamma_next;
      s_before = q.s;
    }
    d[last] = select(top < last, shift + gamma, d[last]);
    e[last - 1] = select(top < last, s_before * (p * inverse_before), Real{});
  }

  /// Golub and Kahan's step, whose shift is that of B^T B. Where the diagonal has a zero, a sweep
  /// without a shift (Demmel and Kahan 1990) moves that to the bottom, and deflates it.
  BOTRYS_INLINE void chase_bidiagonal(const State& state, Block block) const {
    Real *const d = d_, *const e = d_ + n_;
    const int last = state.bottom;
    Rotation<Real>* const rotations = rotations_ + state.recorded * 2 * n_;
    const Real higher = last > 1 ? e[last - 2] : Real{}, upper = d[last - 1], lower = e[last - 1];
    const Real shift = wilkinson_shift(add_product(higher * higher, upper, upper), upper * lower,
                                       add_product(lower * lower, d[last], d[last]));

    Real a = d[state.top], b = e[state.top], above{}, bulge{}, f{}, g{};
    Int row = Int{} + state.top;
    BOTRYS_ROLLED for (int k = state.top; k < last; ++k, row += 1) {
      const Mask starts = row == block.top, active = row >= block.top;
      if (any(starts)) {
        const Real x = add_product(-shift, a, a), y = a * b, scale = scale_of(x, y);
        f = select(starts, select(block.singular, a, scale * x), f);
        g = select(starts, select(block.singular, b, scale * y), g);
      }
      const auto right = rotations[n_ + k] = Rotation<Real>::of(f, g, active);
      if (k > state.top) e[k - 1] = right.first(above, bulge);
      const Real corner = right.first(a, b), below = right.s * d[k + 1],
                 diagonal = right.c * d[k + 1];
      const Real beside = select(active & block.singular, Real{}, right.second(a, b)),
                 next = k + 1 < last ? e[k + 1] : Real{};

      const auto left = rotations[k] = Rotation<Real>::of(corner, below, active);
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
  int held_;  ///< The most sweeps that are recorded before the vectors take them.
  Real* d_;
  Rotation<Real>* rotations_;  ///< For each sweep, n from the left, and then any from the right.
  Sweep* sweeps_;
  State* state_;
};

}  // namespace botrys::detail

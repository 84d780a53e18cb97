// LU with partial pivoting in registers. A group of G lanes shares one matrix, and lane l has rows
// l, l + G, and so on, each with one right-hand side. Rows never move: each remembers the step in
// which it was the pivot, and the pivot row reaches the others by shuffles.
//
// The group's tile in shared memory holds the matrix at first. Its column N then collects the
// reciprocals of the pivots. Rows and columns from n on hold anything, and reach no result.
#pragma once

#include <botrys/algorithms/pivots.hpp>

#include "gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// For n from Least to N.
template <class T, int Least, int N, int G>
class RegisterLu {
  using Real = RealOf<T>;
  static constexpr int rows = (N + G - 1) / G;
  static constexpr int waiting = N, absent = -1;  // steps of rows that have not been a pivot

 public:
  static constexpr int pitch = (N + 1) | 1;

  BOTRYS_DEVICE RegisterLu(T* tile, int lane, int n) : tile_(tile), lane_(lane), n_(n) {}

  BOTRYS_DEVICE void load_right_side(Matrix<const T> b) {
    each_row([&](int r, int row) BOTRYS_LAMBDA { a_[r][N] = within(row) ? b(row, 0) : T{}; });
  }

  BOTRYS_DEVICE void load_matrix(bool conjugated) {
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      step_[r] = within(row) ? waiting : absent;
      const T* source = tile_ + ((r + 1) * G <= N ? row : smaller(row, N - 1)) * pitch;
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) a_[r][j] = conjugated ? conjugate(source[j]) : source[j];
    });
  }

  /// Returns whether all pivots were ordinary. If not, the factors are useless.
  BOTRYS_DEVICE bool factor() {
    const unsigned low = leading_bits(OrdinaryPivot<Real>::smallest);
    unsigned farthest = 0;
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      if (!within(k)) break;
      farthest = larger(farthest, eliminate(k) - low);  // below `low`, it wraps round
    }
    sync_warp();
    return farthest < leading_bits(OrdinaryPivot<Real>::largest) - low;
  }

  /// Finishes the right-hand side that went through the elimination. Returns whether it is finite.
  BOTRYS_DEVICE bool back_substitute() {
    T x{};
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!within(k)) continue;
      each_row([&](int r, int) BOTRYS_LAMBDA {
        if (step_[r] == k) tile_[k * pitch] = a_[r][N];
      });
      sync_warp();
      x = unknown(k);
      each_row([&](int r, int) BOTRYS_LAMBDA { a_[r][N] = subtract_product(a_[r][N], a_[r][k], x); });
    }
    return is_finite(x);  // the first unknown depends on all others
  }

  BOTRYS_DEVICE void store_solution(Matrix<T> x) const {
    each_row([&](int, int row) BOTRYS_LAMBDA {
      if (within(row)) x(row, 0) = unknown(row);
    });
  }

  /// Writes L and U to the tile in pivot order, for solve_column. Row i came from row order[i].
  BOTRYS_DEVICE void publish_factors(int* order) const {
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      if (step_[r] == absent) return;
      order[step_[r]] = row;
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) {
        tile_[step_[r] * pitch + j] = j < step_[r] ? a_[r][j] * inverse(j) : a_[r][j];
      }
    });
    sync_warp();
  }

  /// One lane solves a whole column, given in pivot order, and rounds just as the elimination does.
  BOTRYS_DEVICE void solve_column(T (&x)[N]) const {
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) x[i] = subtract_product(x[i], tile_[i * pitch + k], x[k]);
    }
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!within(k)) continue;
      x[k] = x[k] * inverse(k);
      BOTRYS_UNROLL for (int i = 0; i < k; ++i) x[i] = subtract_product(x[i], tile_[i * pitch + k], x[k]);
    }
  }

  BOTRYS_DEVICE bool within(int index) const { return index < Least || index < n_; }

 private:
  template <class F>
  BOTRYS_DEVICE void each_row(F f) const {
    BOTRYS_UNROLL for (int r = 0; r < rows; ++r) f(r, lane_ + r * G);
  }

  BOTRYS_DEVICE T& inverse(int k) const { return tile_[k * pitch + N]; }
  BOTRYS_DEVICE T unknown(int k) const { return tile_[k * pitch] * inverse(k); }

  /// Step k. Returns the leading bits of the pivot's size.
  BOTRYS_DEVICE unsigned eliminate(int k) {
    // A key is a size with the row in its last bits, so that one integer maximum finds the pivot.
    unsigned keys[rows], own_best = 0;
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      const unsigned bits = is_complex<T> ? leading_bits(size(a_[r][k])) : leading_bits(real_part(a_[r][k]));
      keys[r] = step_[r] == waiting ? (bits & 0x7fffffc0U) | (63 - row) : 0;
      own_best = larger(own_best, keys[r]);
    });
    // Each lane prepares its own best row, while the group finds out whose is wanted.
    const auto own_candidate = [&](int j) BOTRYS_LAMBDA {
      T value = a_[0][j];
      BOTRYS_UNROLL for (int r = 1; r < rows; ++r) value = pick(keys[r] == own_best, a_[r][j], value);
      return value;
    };
    const T own_inverse = reciprocal(own_candidate(k), [](Real x) BOTRYS_LAMBDA { return invert_ordinary(x); });
    const unsigned best = group_max<G>(own_best);
    const int owner = ~best;  // a shuffle reads only the last bits
    const T pivot_inverse = shuffle<G>(own_inverse, owner);
    if (lane_ == 0) inverse(k) = pivot_inverse;

    T multipliers[rows];
    each_row([&](int r, int) BOTRYS_LAMBDA {
      if (keys[r] == best) step_[r] = k;
      multipliers[r] = select(step_[r] == waiting, a_[r][k] * pivot_inverse, T{});
    });
    BOTRYS_UNROLL for (int j = k + 1; j <= N; ++j) {
      const T u = shuffle<G>(own_candidate(j), owner);
      each_row([&](int r, int) BOTRYS_LAMBDA { a_[r][j] = subtract_product(a_[r][j], multipliers[r], u); });
    }
    return best;
  }

  T* tile_;
  int lane_, n_;
  T a_[rows][N + 1];
  int step_[rows];
};

}  // namespace botrys::detail::gpu

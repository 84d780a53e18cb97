// LU with partial pivoting in registers. A group of G lanes shares one matrix, and lane l has rows
// l, l + G, and so on, each with one right-hand side. Rows never move: each remembers the step in
// which it was the pivot, and the pivot row reaches the others by shuffles.
//
// The group's tile in shared memory holds the matrix at first, and B in its column N, which then
// collects the reciprocals of the pivots. Rows and columns from n on hold anything, and reach no
// result.
#pragma once

#include <botrys/algorithms/pivots.hpp>
#include <climits>

#include "gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// For n from Least to N. With KeepFactors, the factors go back to the tile, for solve_column.
template <class T, int Least, int N, int G, bool KeepFactors>
class RegisterLu {
  using Real = RealOf<T>;
  static constexpr int rows = (N + G - 1) / G;
  // A row's tag is 63 - row while it waits to be a pivot, and negative otherwise.
  static constexpr int absent = -1;
  static BOTRYS_DEVICE constexpr int pivot_of(int step) { return INT_MIN + step; }

 public:
  static constexpr int pitch = (N + 1) | 1;

  BOTRYS_DEVICE RegisterLu(T* tile, int* order, int lane, int n)
      : tile_(tile), order_(order), lane_(lane), n_(n) {}

  /// Starts the copies; finish_copies() ends them.
  BOTRYS_DEVICE void stage_right_side(Matrix<const T> b) const {
    each_row([&](int, int row) BOTRYS_LAMBDA {
      if (row < n_) start_copy(tile_ + row * pitch + N, &b(row, 0));
    });
  }

  BOTRYS_DEVICE void load(bool conjugated) {
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      tags_[r] = within(row) ? 63 - row : absent;
      const T* source = tile_ + ((r + 1) * G <= N ? row : smaller(row, N - 1)) * pitch;
      BOTRYS_UNROLL for (int j = 0; j <= N; ++j) {
        a_[r][j] = conjugated && j < N ? conjugate(source[j]) : source[j];
      }
    });
    sync_warp();
  }

  /// Returns whether all pivots were ordinary. If not, the factors are useless.
  BOTRYS_DEVICE bool factor() {
    const unsigned low = leading_bits(OrdinaryPivot<Real>::smallest);
    unsigned farthest = 0;
    Search search = start_search(0);
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      // A test in every step, even below Least, lets the compiler schedule each step on its own.
      // On one long block it runs short of registers, and then waits for every shuffle.
      if (k >= n_) break;
      const int best = search.best.finish();
      farthest = larger(farthest, best - low);  // below `low`, it wraps round
      search = eliminate(k, search, best);
    }
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      if (KeepFactors && tags_[r] != absent) order_[tags_[r] - pivot_of(0)] = row;
    });
    sync_warp();
    return farthest < leading_bits(OrdinaryPivot<Real>::largest) - low;
  }

  /// Finishes the right-hand side that went through the elimination. Returns whether it is finite.
  BOTRYS_DEVICE bool back_substitute() {
    T x{};
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!within(k)) continue;
      each_row([&](int r, int) BOTRYS_LAMBDA {
        if (tags_[r] == pivot_of(k)) tile_[k * pitch] = a_[r][N];
      });
      sync_warp();
      x = unknown(k);
      each_row([&](int r, int)
                   BOTRYS_LAMBDA { a_[r][N] = subtract_product(a_[r][N], a_[r][k], x); });
    }
    return is_finite(x);  // the first unknown depends on all others
  }

  BOTRYS_DEVICE void store_solution(Matrix<T> x) const {
    each_row([&](int, int row) BOTRYS_LAMBDA {
      if (within(row)) x(row, 0) = unknown(row);
    });
  }

  /// One lane solves a whole column, and rounds just as the elimination does.
  BOTRYS_DEVICE void solve_column(Matrix<const T> b, T (&x)[N]) const {
    static_assert(KeepFactors);
    BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
      if (within(i)) x[i] = b(order_[i], 0);
    }
    BOTRYS_UNROLL for (int i = 1; i < N; ++i) {
      if (!within(i)) break;
      const T* l = row_of_factors(i);
      BOTRYS_UNROLL for (int k = 0; k < i; ++k) x[i] = subtract_product(x[i], l[k], x[k]);
    }
    BOTRYS_UNROLL for (int i = N - 1; i >= 0; --i) {
      if (!within(i)) continue;
      const T* u = row_of_factors(i);
      BOTRYS_UNROLL for (int k = N - 1; k > i; --k) {
        if (within(k)) x[i] = subtract_product(x[i], u[k], x[k]);
      }
      x[i] = x[i] * inverse(i);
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
  BOTRYS_DEVICE const T* row_of_factors(int k) const { return tile_ + order_[k] * pitch; }

  /// The search for a pivot. A key is a size with the tag in its last bits, so that one integer
  /// maximum finds it. Each lane prepares its own best row, while the group finds whose is wanted.
  struct Search {
    int keys[rows];
    int own_best;
    T own_inverse;
    GroupMax<G> best;
  };

  BOTRYS_DEVICE T own_candidate(const Search& search, int j) const {
    T value = a_[0][j];
    BOTRYS_UNROLL for (int r = 1; r < rows; ++r) {
      value = pick(search.keys[r] == search.own_best, a_[r][j], value);
    }
    return value;
  }

  BOTRYS_DEVICE Search start_search(int k) const {
    Search search{};
    each_row([&](int r, int) BOTRYS_LAMBDA {
      const unsigned bits = leading_bits(is_complex<T> ? size(a_[r][k]) : real_part(a_[r][k]));
      search.keys[r] = static_cast<int>(bits & 0x7fffffc0U) | tags_[r];
      search.own_best = r == 0 ? search.keys[r] : larger(search.own_best, search.keys[r]);
    });
    search.best = {search.own_best};
    search.own_inverse = reciprocal(own_candidate(search, k),
                                    [](Real x) BOTRYS_LAMBDA { return invert_ordinary(x); });
    return search;
  }

  /// Step k. The next search starts as soon as its column is ready, and its rounds are spread among
  /// the other columns, which hides their latency.
  BOTRYS_DEVICE Search eliminate(int k, const Search& search, int best) {
    const int owner = ~best;  // a shuffle reads only the last bits
    const T pivot_inverse = shuffle<G>(search.own_inverse, owner);
    if (lane_ == 0) inverse(k) = pivot_inverse;

    T multipliers[rows];
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      if (search.keys[r] == best) tags_[r] = pivot_of(k);
      multipliers[r] = pick(tags_[r] >= 0, a_[r][k], T{}) * pivot_inverse;
      if (KeepFactors && ((r + 1) * G <= N || row < N))
        tile_[row * pitch + k] = tags_[r] >= 0 ? multipliers[r] : a_[r][k];
    });
    Search next{};
    BOTRYS_UNROLL for (int j = k + 1; j <= N; ++j) {
      const T u = shuffle<G>(own_candidate(search, j), owner);
      each_row([&](int r, int)
                   BOTRYS_LAMBDA { a_[r][j] = subtract_product(a_[r][j], multipliers[r], u); });
      if (k + 1 == N) break;
      if (j == k + 1) next = start_search(j);
      if ((j - k) % 2 == 0) next.best.advance();
    }
    return next;
  }

  T* tile_;
  int* order_;  ///< The row that was the pivot in each step.
  int lane_, n_;
  T a_[rows][N + 1];
  int tags_[rows];
};

}  // namespace botrys::detail::gpu

// LU with partial pivoting in registers. A group of G lanes shares one matrix, and lane l has rows
// l, l + G, and so on, each with one right-hand side. Rows never move: each remembers the step in
// which it was the pivot, and the pivot row reaches the others by shuffles.
//
// The group's tile in shared memory holds the matrix at first, and B in its column N. That column
// then collects the reciprocals of the pivots. Rows and columns from n on hold anything, and reach
// no result.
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

  /// Starts the copies; finish_copies() ends them.
  BOTRYS_DEVICE void stage_right_side(Matrix<const T> b) const {
    each_row([&](int, int row) BOTRYS_LAMBDA {
      if (row < n_) start_copy(tile_ + row * pitch + N, &b(row, 0));
    });
  }

  BOTRYS_DEVICE void load(bool conjugated) {
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      step_[r] = within(row) ? waiting : absent;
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
      if (!within(k)) break;
      const unsigned best = search.best.finish();
      farthest = larger(farthest, best - low);  // below `low`, it wraps round
      search = eliminate(k, search, best);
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
      BOTRYS_UNROLL for (int i = k + 1; i < N; ++i) {
        x[i] = subtract_product(x[i], tile_[i * pitch + k], x[k]);
      }
    }
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!within(k)) continue;
      x[k] = x[k] * inverse(k);
      BOTRYS_UNROLL for (int i = 0; i < k; ++i) {
        x[i] = subtract_product(x[i], tile_[i * pitch + k], x[k]);
      }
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

  /// The search for a pivot. A key is a size with the row in its last bits, so that one integer
  /// maximum finds it. Each lane prepares its own best row, while the group finds whose is wanted.
  struct Search {
    unsigned keys[rows];
    unsigned own_best;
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
    each_row([&](int r, int row) BOTRYS_LAMBDA {
      const unsigned bits = leading_bits(is_complex<T> ? size(a_[r][k]) : real_part(a_[r][k]));
      search.keys[r] = step_[r] == waiting ? (bits & 0x7fffffc0U) | (63 - row) : 0;
      search.own_best = larger(search.own_best, search.keys[r]);
    });
    search.best = {search.own_best};
    search.own_inverse = reciprocal(own_candidate(search, k),
                                    [](Real x) BOTRYS_LAMBDA { return invert_ordinary(x); });
    return search;
  }

  /// Step k. The next search starts as soon as its column is ready, and its rounds are spread among
  /// the other columns, which hides their latency.
  BOTRYS_DEVICE Search eliminate(int k, const Search& search, unsigned best) {
    const int owner = ~best;  // a shuffle reads only the last bits
    const T pivot_inverse = shuffle<G>(search.own_inverse, owner);
    constexpr int ahead = 2;  // entries of the pivot row that are under way at a time
    T u[N + 1];
    const auto fetch = [&](int j) BOTRYS_LAMBDA {
      if (j <= N) u[j] = shuffle<G>(own_candidate(search, j), owner);
    };
    BOTRYS_UNROLL for (int j = 1; j <= ahead; ++j) fetch(k + j);
    if (lane_ == 0) inverse(k) = pivot_inverse;

    T multipliers[rows];
    each_row([&](int r, int) BOTRYS_LAMBDA {
      if (search.keys[r] == best) step_[r] = k;
      multipliers[r] = pick(step_[r] == waiting, a_[r][k], T{}) * pivot_inverse;
    });
    Search next{};
    BOTRYS_UNROLL for (int j = k + 1; j <= N; ++j) {
      each_row([&](int r, int)
                   BOTRYS_LAMBDA { a_[r][j] = subtract_product(a_[r][j], multipliers[r], u[j]); });
      fetch(j + ahead);
      if (k + 1 == N) break;
      if (j == k + 1) next = start_search(j);
      if ((j - k) % 2 == 0) next.best.advance();
    }
    return next;
  }

  T* tile_;
  int lane_, n_;
  T a_[rows][N + 1];
  int step_[rows];
};

}  // namespace botrys::detail::gpu

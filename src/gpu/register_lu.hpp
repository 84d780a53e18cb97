// LU with partial pivoting in the registers of a Group (see groups.hpp). Rows never move: each
// remembers the step in which it was the pivot, and the pivot row reaches the others by shuffles.
// The spare column of the tile holds a right-hand side at first, and then the pivots' reciprocals.
#pragma once

#include <climits>

#include <botrys/gpu/division.hpp>
#include "gpu/groups.hpp"

namespace botrys::detail::gpu {

/// What an elimination is for.
enum class Goal {
  one_column,  ///< The right-hand side rides along; then back_substitute.
  columns,     ///< publish_factors leaves the order of the rows in the group's indices.
  factors,     ///< The indices get LAPACK's pivots instead.
};

template <class SomeGroup, Goal goal>
class RegisterLu {
  using T = typename SomeGroup::Scalar;

  static constexpr int N = SomeGroup::N, G = SomeGroup::G, rows = SomeGroup::rows;
  static constexpr int columns = goal == Goal::one_column ? N + 1 : N;

  // A row's tag is 63 - row while it waits to be a pivot, and negative otherwise.
  static constexpr int absent = -1;
  static BOTRYS_DEVICE constexpr int pivot_of(int step) { return INT_MIN + step; }

 public:
  BOTRYS_DEVICE explicit RegisterLu(const SomeGroup& group) : group_(group) {
    group.each_row([&](int r, int row) BOTRYS_LAMBDA {
      tags_[r] = group.within(row) ? 63 - row : absent;
      places_[r] = row;
      BOTRYS_UNROLL for (int j = 0; j < columns; ++j) {
        a_[r][j] = group(SomeGroup::clamped(r, row), j);
      }
    });
    sync_warp();
  }

  /// Returns whether all pivots were ordinary. If not, the factors are useless.
  BOTRYS_DEVICE bool factor() {
    PivotWatch<RealOf<T>> watch;
    Search search = start_search(0);
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      // A test in every step lets the compiler schedule each step on its own. On one long block it
      // runs short of registers, and then waits for every shuffle.
      if (k >= group_.n) break;
      const int best = search.best.finish();
      watch.include(best);
      search = eliminate(k, search, best);
    }
    sync_warp();
    return watch.all_ordinary();
  }

  /// Returns whether the solution is finite.
  BOTRYS_DEVICE bool back_substitute() {
    T x{};
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!group_.within(k)) continue;
      group_.each_row([&](int r, int) BOTRYS_LAMBDA {
        if (tags_[r] == pivot_of(k)) group_(k, 0) = a_[r][N];
      });
      sync_warp();
      x = unknown(k);
      group_.each_row([&](int r, int)
                          BOTRYS_LAMBDA { a_[r][N] = subtract_product(a_[r][N], a_[r][k], x); });
    }
    return is_finite(x);  // the first unknown depends on all others
  }

  BOTRYS_DEVICE T unknown(int k) const { return group_(k, 0) * group_(k, N); }

  /// Writes L and U to the tile, in pivot order.
  BOTRYS_DEVICE void publish_factors() const {
    group_.each_row([&](int r, int row) BOTRYS_LAMBDA {
      if (tags_[r] == absent) return;
      const int step = tags_[r] - pivot_of(0);
      if (goal == Goal::columns) group_.indices[step] = row;
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) group_(step, j) = a_[r][j];
    });
    sync_warp();
  }

 private:
  /// The search for a pivot. Each lane prepares its own best row, while the group finds whose is
  /// wanted.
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
    group_.each_row([&](int r, int) BOTRYS_LAMBDA {
      search.keys[r] = pivot_key(a_[r][k], tags_[r]);
      search.own_best = r == 0 ? search.keys[r] : larger(search.own_best, search.keys[r]);
    });
    search.best = {search.own_best};
    search.own_inverse = ordinary_reciprocal(own_candidate(search, k));
    return search;
  }

  /// Follows where LAPACK's exchanges would have put each row.
  BOTRYS_DEVICE void record_exchange(int k, const Search& search, int owner) {
    int own_place = 0;
    group_.each_row([&](int r, int) BOTRYS_LAMBDA {
      own_place |= search.keys[r] == search.own_best ? places_[r] : 0;
    });
    const int place = shuffle<G>(own_place, owner);
    group_.each_row([&](int r, int)
                        BOTRYS_LAMBDA { places_[r] = places_[r] == k ? place : places_[r]; });
    if (group_.lane == 0) group_.indices[k] = place + 1;
  }

  /// Step k. The next search starts as soon as its column is ready, and its rounds are spread among
  /// the other columns, which hides their latency.
  BOTRYS_DEVICE Search eliminate(int k, const Search& search, int best) {
    const int owner = ~best;  // a shuffle reads only the last bits
    const T inverse = shuffle<G>(search.own_inverse, owner);
    if constexpr (goal == Goal::factors) {
      record_exchange(k, search, owner);
    } else if (group_.lane == 0) {
      group_(k, N) = inverse;
    }

    T multipliers[rows];
    group_.each_row([&](int r, int) BOTRYS_LAMBDA {
      if (search.keys[r] == best) tags_[r] = pivot_of(k);
      multipliers[r] = pick(tags_[r] > 0, a_[r][k], T{}) * inverse;
      if (goal != Goal::one_column) a_[r][k] = pick(tags_[r] > 0, multipliers[r], a_[r][k]);
    });
    Search next{};
    BOTRYS_UNROLL for (int j = k + 1; j < columns; ++j) {
      const T u = shuffle<G>(own_candidate(search, j), owner);
      group_.each_row([&](int r, int) BOTRYS_LAMBDA {
        a_[r][j] = subtract_product(a_[r][j], multipliers[r], u);
      });
      if (k + 1 == N) break;
      if (j == k + 1) next = start_search(j);
      if ((j - k) % 2 == 0) next.best.advance();
    }
    return next;
  }

  const SomeGroup& group_;
  T a_[rows][columns];
  int tags_[rows];
  int places_[rows];
};

}  // namespace botrys::detail::gpu

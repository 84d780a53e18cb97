// LU with partial pivoting (getrf) in the registers of a Group (see backends/gpu/groups.hpp). Rows
// never move: each remembers the step in which it was the pivot, and the pivot row reaches the
// others by shuffles. The spare column of the tile holds a right-hand side at first, and then the
// pivots' reciprocals.
#pragma once

#include <climits>

#include <botrys/detail/gpu/division.hpp>
#include "backends/gpu/groups.hpp"
#include "backends/gpu/lane_team.hpp"

namespace botrys::detail::gpu {

/// What an elimination is for.
enum class Goal {
  one_column,  ///< The right-hand side is fused; then back_substitute.
  columns,     ///< The factors go to the tile, and the order of the rows to the group's indices.
  factors,     ///< The indices get LAPACK's pivots instead.
};

template <class SomeGroup, Goal goal>
class RegisterLu {
  using T = typename SomeGroup::Scalar;
  using Real = RealOf<T>;

  static constexpr int N = SomeGroup::N, G = SomeGroup::G, rows = SomeGroup::rows;
  static constexpr int columns = goal == Goal::one_column ? N + 1 : N;

  // A row's tag is 63 - row while it waits to be a pivot, and negative otherwise.
  static constexpr int absent = INT_MIN + 63;
  static BOTRYS_DEVICE constexpr int pivot_of(int step) { return INT_MIN + step; }

 public:
  BOTRYS_DEVICE explicit RegisterLu(const SomeGroup& group) : group_(group) {
    group.each_row([&](int r, int row) BOTRYS_INLINED {
      tags_[r] = group.within(row) ? 63 - row : absent;
      places_[r] = row;
      BOTRYS_UNROLL for (int j = 0; j < columns; ++j) {
        a_[r][j] = group((r + 1) * G <= SomeGroup::least ? row : smaller(row, group.n - 1), j);
      }
    });
    sync_warp();
  }

  BOTRYS_DEVICE void factor() {
    Search search = start_search(0);
    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      // A test in every step lets the compiler schedule each step on its own. On one long block it
      // runs short of registers, and then waits for every shuffle.
      if (k >= group_.n) break;
      const int best = search.best.finish();
      watch(k, search, best);
      search = eliminate(k, search, best);
    }
    sync_warp();
  }

  /// Returns whether the solution is finite.
  BOTRYS_DEVICE bool back_substitute() {
    T x{};
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!group_.within(k)) continue;
      group_.each_row([&](int r, int) BOTRYS_INLINED {
        if (tags_[r] == pivot_of(k)) group_(k, 0) = a_[r][N];
      });
      sync_warp();
      x = unknown(k);
      group_.each_row([&](int r, int)
                          BOTRYS_INLINED { a_[r][N] = subtract_product(a_[r][N], a_[r][k], x); });
    }
    return is_finite(x);  // the first unknown depends on all others
  }

  BOTRYS_DEVICE T unknown(int k) const { return group_(k, 0) * group_(k, N); }

  /// Returns whether the factors can be trusted; see lu/signs.hpp. It overwrites the tile.
  BOTRYS_DEVICE bool finish() const {
    const LimitsFor<T> limits{group_.n};
    const auto any_item = [&](bool sign)
                              BOTRYS_INLINED { return lanes_where(group_.has_item && sign) != 0; };
    bool sound = pivots_.all_in_range();
    if (LimitsFor<T>{N}.can_grow() && limits.can_grow() &&
        any_item(in_u_ >> unit > (first_pivot_ >> unit) + limits.growth()))
      sound &= !group_.any_lane(in_u_ >> unit > largest_in_a() + limits.growth());

    const bool small_pivot = any_item(widest_gap_ >> unit >= limits.cancellation() - 2);
    if (small_pivot || goal != Goal::one_column) publish_factors();
    if (!small_pivot) return sound;
    const auto lu = [&](int i, int j) BOTRYS_INLINED {
      return goal == Goal::one_column && i > j ? group_(i, j) * group_(j, N) : group_(i, j);
    };
    return !has_cancelled_pivot(LaneTeam<G>::in_step(threadIdx.x), lu, group_.n, group_.scales,
                                [](int) {}) &&
           sound;
  }

 private:
  /// The bits of a key below its binade.
  static constexpr int unit = Format<Real>::single ? 23 : 20;

  /// The search for a pivot. Each lane prepares its own best row, while the group finds whose is
  /// wanted.
  struct Search {
    int keys[rows];
    int own_best;
    T own_inverse;
    GroupMax<G> best;
  };

  /// As unsigned numbers, the keys of the rows that are in U by now come out on top.
  BOTRYS_DEVICE void watch(int k, const Search& search, int best) {
    pivots_.include(best);
    if (k == 0) {
      first_pivot_ = best;
      return;
    }
    unsigned top = 0;
    BOTRYS_UNROLL for (const int key : search.keys) top = larger<unsigned>(top, key);
    const int above = static_cast<int>(top & INT_MAX);
    widest_gap_ = larger(widest_gap_, above - best);
    in_u_ = larger(in_u_, larger(above, best));
  }

  /// Its binade. The tile still has all of A but the first column.
  BOTRYS_DEVICE int largest_in_a() const {
    int largest = first_pivot_ >> unit;
    BOTRYS_ROLLED for (int i = group_.lane; i < group_.n; i += G) {
      BOTRYS_UNROLL for (int j = 1; j < N; ++j) {
        if (group_.within(j)) largest = larger(largest, binade(group_(i, j)));
      }
    }
    return GroupMax<G>{largest}.finish();
  }

  /// Writes L and U to the tile, in pivot order.
  BOTRYS_DEVICE void publish_factors() const {
    sync_warp();
    group_.each_row([&](int r, int row) BOTRYS_INLINED {
      if (tags_[r] == absent) return;
      const int step = tags_[r] - pivot_of(0);
      if (goal == Goal::columns) group_.indices[step] = row;
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) group_(step, j) = a_[r][j];
    });
    sync_warp();
  }

  BOTRYS_DEVICE T own_candidate(const Search& search, int j) const {
    T value = a_[0][j];
    BOTRYS_UNROLL for (int r = 1; r < rows; ++r) {
      value = pick(search.keys[r] == search.own_best, a_[r][j], value);
    }
    return value;
  }

  BOTRYS_DEVICE Search start_search(int k) const {
    Search search{};
    group_.each_row([&](int r, int) BOTRYS_INLINED {
      search.keys[r] = pivot_key(a_[r][k], tags_[r]);
      search.own_best = r == 0 ? search.keys[r] : larger(search.own_best, search.keys[r]);
    });
    search.best = {search.own_best};
    search.own_inverse = reciprocal_in_range(own_candidate(search, k));
    return search;
  }

  /// Follows where LAPACK's interchanges would have put each row.
  BOTRYS_DEVICE void record_interchange(int k, const Search& search, int owner) {
    int own_place = 0;
    group_.each_row([&](int r, int) BOTRYS_INLINED {
      own_place |= search.keys[r] == search.own_best ? places_[r] : 0;
    });
    const int place = shuffle<G>(own_place, owner);
    group_.each_row([&](int r, int)
                        BOTRYS_INLINED { places_[r] = places_[r] == k ? place : places_[r]; });
    if (group_.lane == 0) group_.indices[k] = place + 1;
  }

  /// Step k. The next search starts as soon as its column is ready, and its rounds are spread among
  /// the other columns, which hides their latency.
  BOTRYS_DEVICE Search eliminate(int k, const Search& search, int best) {
    const int owner = ~best;  // a shuffle reads only the last bits
    const T inverse = shuffle<G>(search.own_inverse, owner);
    if constexpr (goal == Goal::factors) {
      record_interchange(k, search, owner);
    } else if (group_.lane == 0) {
      group_(k, N) = inverse;
    }

    T multipliers[rows];
    group_.each_row([&](int r, int) BOTRYS_INLINED {
      if (search.keys[r] == best) tags_[r] = pivot_of(k);
      multipliers[r] = pick(tags_[r] > 0, a_[r][k], T{}) * inverse;
      if (goal != Goal::one_column) a_[r][k] = pick(tags_[r] > 0, multipliers[r], a_[r][k]);
    });
    Search next{};
    BOTRYS_UNROLL for (int j = k + 1; j < columns; ++j) {
      const T u = shuffle<G>(own_candidate(search, j), owner);
      group_.each_row([&](int r, int) BOTRYS_INLINED {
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
  PivotWatch<Real> pivots_;
  // Keys, as far as this lane has seen. The gap is that from a pivot up to its column of U.
  int first_pivot_ = 0, in_u_ = 0, widest_gap_ = 0;
};

}  // namespace botrys::detail::gpu

// Forward and back substitution (trsm) by two triangles that lie in the tile of a Group (see
// backends/gpu/groups.hpp). The spare column holds the reciprocals of the diagonal, and the group's
// indices the order of the rows.
#pragma once

#include <botrys/detail/gpu/division.hpp>
#include "backends/gpu/groups.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::gpu {

template <class SomeGroup>
struct TileFactors {
  using T = typename SomeGroup::Scalar;

  static constexpr int N = SomeGroup::N, G = SomeGroup::G;

  const SomeGroup& group;
  Factors factors;

  /// Readies factors that the caller gave. Returns whether they are all that they should be.
  BOTRYS_DEVICE bool take_prefactored(Matrix<const int> pivots) const {
    bool unsafe = false;
    group.each_row([&](int, int k) BOTRYS_INLINED {
      if (k >= group.n) return;
      const int pivot = pivots.data == nullptr ? k + 1 : pivots(k, 0);
      const bool valid = pivot >= 1 && pivot <= group.n;
      group.indices[k] = valid ? pivot - 1 : k;
      const T entry = factors.hermitian ? from_real<T>(real_part(group(k, k))) : group(k, k);

      unsafe |= !valid || (factors.has_diagonal() && !in_safe_range(size(entry)));
      group(k, N) = reciprocal_in_range(entry);
      for (int i = 0; i < k && factors.hermitian; ++i) group(i, k) = conjugate(group(k, i));
    });
    sync_warp();
    if (pivots.data != nullptr) order_rows();
    return !group.any_lane(unsafe);
  }

  /// The row of B that position i takes, and the row of X that it gives.
  BOTRYS_DEVICE int source_row(int i) const { return factors.pivots_last ? i : group.indices[i]; }
  BOTRYS_DEVICE int target_row(int i) const { return factors.pivots_last ? group.indices[i] : i; }

  /// One lane solves a whole column. Returns whether it is finite.
  BOTRYS_DEVICE bool solve_alone(T (&x)[N]) const {
    T last{};
    const auto trsm = [&](TriangleKind kind, bool forward) BOTRYS_INLINED {
      if (kind == TriangleKind::absent) return;
      BOTRYS_UNROLL for (int step = 0; step < N; ++step) {
        const int k = forward ? step : N - 1 - step;
        if (!group.within(k)) continue;
        last = x[k] = kind == TriangleKind::unit ? x[k] : x[k] * group(k, N);
        BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
          if (forward ? i > k : i < k) x[i] = subtract_product(x[i], group(i, k), last);
        }
      }
    };
    trsm(factors.lower, true);
    trsm(factors.upper, false);
    return is_finite(last);  // it depends on all others
  }

  /// The group solves one column, with x[r] in each lane's r-th row, and rounds as one lane would.
  BOTRYS_DEVICE bool solve_together(T (&x)[SomeGroup::rows]) const {
    T last{};
    const auto trsm = [&](TriangleKind kind, bool forward) BOTRYS_INLINED {
      if (kind == TriangleKind::absent) return;
      T inverses[SomeGroup::rows];
      group.each_row([&](int r, int row)
                         BOTRYS_INLINED { inverses[r] = group(SomeGroup::clamped(r, row), N); });
      const auto finished = [&](int r) BOTRYS_INLINED {
        return kind == TriangleKind::unit ? x[r] : x[r] * inverses[r];
      };
      BOTRYS_UNROLL for (int step = 0; step < N; ++step) {
        const int k = forward ? step : N - 1 - step;
        if (!group.within(k)) continue;
        last = shuffle<G>(finished(k / G), k % G);
        group.each_row([&](int r, int row) BOTRYS_INLINED {
          if (forward ? r < k / G : r > k / G) return;
          if (forward ? row > k : row < k)
            x[r] = subtract_product(x[r], group(SomeGroup::clamped(r, row), k), last);
        });
      }
      group.each_row([&](int r, int) BOTRYS_INLINED { x[r] = finished(r); });
    };
    trsm(factors.lower, true);
    trsm(factors.upper, false);
    return is_finite(last);
  }

 private:
  /// Turns interchanges into an order: each position follows them backwards to its row.
  BOTRYS_DEVICE void order_rows() const {
    int order[SomeGroup::rows];
    group.each_row([&](int r, int row) BOTRYS_INLINED { order[r] = row; });
    BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
      if (!group.within(k)) continue;
      const int p = group.indices[k];
      group.each_row([&](int r, int) BOTRYS_INLINED {
        order[r] = order[r] == k ? p : order[r] == p ? k : order[r];
      });
    }
    sync_warp();
    group.each_row([&](int r, int row) BOTRYS_INLINED {
      if (row < group.n) group.indices[row] = order[r];
    });
    sync_warp();
  }
};

}  // namespace botrys::detail::gpu

// Blocked LU with partial pivoting (getrf) in a SharedMatrix (see backends/gpu/shared_matrix.hpp).
// One warp factors each panel of 8 columns in its registers, where it needs no barrier of the
// block.
#pragma once

#include <botrys/detail/gpu/division.hpp>
#include "backends/gpu/shared_trsm.hpp"
#include "backends/gpu/shared_updates.hpp"
#include "ops/lu/gpu_shared_signs.hpp"

namespace botrys::detail::gpu {

/// Lane l has the rows l, l + 32, ... of the panel. A pivot row goes straight to its last place in
/// the shared matrix, from where the others read it. They take their places at the end. The first
/// column of B may be fused.
template <class Shared, int Rows, bool FusedRhs>
class Panel {
  using T = typename Shared::Scalar;
  static constexpr int gone = -1, ld = Shared::ld;

 public:
  BOTRYS_DEVICE Panel(const Shared& smem, int first)
      : smem_(smem), first_(first), place_(row(0)), top_(&smem(first, 0)) {
    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) {
      tags_[r] = row(r) < smem.n ? (r == 0 ? 63 : 31) - smem.lane : gone;
      rows_[r] = read(&smem(smaller(row(r), smem.n - 1), 0));
    }
    if (smem.lane < tile_size) smem.records->sources[smem.lane] = place_;
    sync_warp();
  }

  BOTRYS_DEVICE void factor() {
    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      if (first_ + t >= smem_.n) break;
      eliminate(t, publish_pivot(t));
    }
    if (smem_.lane < tile_size) smem_.records->targets[smem_.lane] = place_;
    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) {
      if (tags_[r] != gone) write(&smem_(place(r), 0), rows_[r]);
    }
  }

 private:
  struct Row {
    TileRow<T> a;
    T b;
  };

  BOTRYS_DEVICE int row(int r) const { return first_ + smem_.lane + r * warp_size; }
  BOTRYS_DEVICE int place(int r) const { return r == 0 ? place_ : row(r); }

  BOTRYS_DEVICE Row read(T* line) const {
    return {run_at(line[first_]), FusedRhs ? line[Shared::size] : T{}};
  }

  BOTRYS_DEVICE void write(T* line, const Row& own) const {
    run_at(line[first_]) = own.a;
    if (FusedRhs) line[Shared::size] = own.b;
  }

  /// Returns its reciprocal. Each lane inverts its own best entry while the warp finds the best.
  BOTRYS_DEVICE T publish_pivot(int t) {
    T candidate = rows_[0].a[t];
    int own_best = pivot_key(candidate, tags_[0]), own = 0;
    BOTRYS_UNROLL for (int r = 1; r < Rows; ++r) {
      const int key = pivot_key(rows_[r].a[t], tags_[r]);
      own = key > own_best ? r : own;
      candidate = pick(key > own_best, rows_[r].a[t], candidate);
      own_best = larger(own_best, key);
    }
    const int best = GroupMax<warp_size>{own_best}.finish(), k = first_ + t;
    const T own_inverse = reciprocal_in_range(candidate);

    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) {
      const bool chosen = own_best == best && own == r;
      if (opaque(chosen) != 0) write(top_ + t * ld, rows_[r]);
      tags_[r] = chosen ? gone : tags_[r];
    }
    const int vacated = shuffle<warp_size>(place(own), ~best);
    const T inverse = shuffle<warp_size>(own_inverse, ~best);
    if (own_best == best) {
      smem_.records->sources[t] = row(own);
      smem_.records->indices[k] = vacated + 1;
      smem_.records->inverses[k] = own_inverse;
    }
    place_ = tags_[0] == gone ? k : place_ == k ? vacated : place_;
    sync_warp();
    return inverse;
  }

  /// Rows that are gone are updated too, and never read.
  BOTRYS_DEVICE void eliminate(int t, T inverse) {
    const Row u = read(top_ + t * ld);
    BOTRYS_UNROLL for (Row& own : rows_) {
      const T multiplier = own.a[t] = own.a[t] * inverse;
      BOTRYS_UNROLL for (int j = t + 1; j < tile_size; ++j) {
        own.a[j] = subtract_product(own.a[j], multiplier, u.a[j]);
      }
      own.b = subtract_product(own.b, multiplier, u.b);
    }
  }

  const Shared& smem_;
  int first_;
  int place_;  ///< Where LAPACK's interchanges have put the first row. No other is ever displaced.
  T* top_;
  Row rows_[Rows];
  int tags_[Rows];
};

/// Factors the panel at k, with no more rows for each lane than it needs.
template <bool FusedRhs, int Rows = 1, class Shared>
BOTRYS_DEVICE void factor_panel(const Shared& smem, int k) {
  if constexpr (Rows * warp_size < Shared::size) {
    if (smem.n - k > Rows * warp_size)
      return factor_panel<FusedRhs, (Shared::on_chip ? Rows + 1 : 2 * Rows)>(smem, k);
  }
  Panel<Shared, Rows, FusedRhs>(smem, k).factor();
}

/// Applies the interchanges of the panel at k to column j. To the panel's right, it solves for U
/// too.
template <class Shared>
BOTRYS_DEVICE void follow_panel(const Shared& smem, int k, int j, bool solves) {
  constexpr int ld = Shared::ld;
  const auto sources = smem.records->sources, targets = smem.records->targets;
  auto *const column = &smem(0, j), *const top = column + k * ld;
  TileRow<typename Shared::Scalar> x, displaced;
  BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
    x[t] = column[sources[t] * ld];
    displaced[t] = top[t * ld];
  }
  if (solves) solve_by_tile<true>(smem, k, k, true, x);
  BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) column[targets[t] * ld] = displaced[t];
  BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) top[t * ld] = x[t];
}

/// Returns whether the factors of a member's matrix can be trusted. Where a column of B rides
/// along, L is of no more use, and is left out of order.
template <bool FusedRhs, class Shared, class T>
BOTRYS_DEVICE bool getrf_shared(const Shared& smem, const Coefficients<T>& a, Member source) {
  by_panels<false>(
      smem, [&](int k) BOTRYS_INLINED { factor_panel<FusedRhs>(smem, k); },
      [&](int k) BOTRYS_INLINED {
        smem.each(FusedRhs ? k : 0, smem.side - tile_size, [&](int j) BOTRYS_INLINED {
          const bool right = FusedRhs || j >= k;
          follow_panel(smem, k, right ? j + tile_size : j, right);
        });
      });
  smem.sync();
  return !shared_lu_is_doubtful<FusedRhs>(smem, a, source);
}

}  // namespace botrys::detail::gpu

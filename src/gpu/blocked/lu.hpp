// Blocked LU with partial pivoting on a Sheet. One warp factors each panel of 8 columns in its
// registers, where it needs no barrier of the block.
#pragma once

#include <botrys/gpu/division.hpp>
#include "gpu/blocked/signs.hpp"
#include "gpu/blocked/sweeps.hpp"
#include "gpu/blocked/updates.hpp"

namespace botrys::detail::gpu {

/// Lane l has the rows l, l + 32, ... of the panel. A pivot row goes straight to its last place in
/// the sheet, from where the others read it. They take their places at the end. The first column of
/// B may ride along.
template <class SomeSheet, int Rows, bool Rides>
class Panel {
  using T = typename SomeSheet::Scalar;
  static constexpr int gone = -1, pitch = SomeSheet::pitch;

 public:
  BOTRYS_DEVICE Panel(const SomeSheet& sheet, int first)
      : sheet_(sheet), first_(first), place_(row(0)), top_(&sheet(first, 0)) {
    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) {
      tags_[r] = row(r) < sheet.n ? (r == 0 ? 63 : 31) - sheet.lane : gone;
      rows_[r] = read(&sheet(smaller(row(r), sheet.n - 1), 0));
    }
    if (sheet.lane < tile_size) sheet.notes->sources[sheet.lane] = place_;
    sync_warp();
  }

  BOTRYS_DEVICE void factor() {
    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      if (first_ + t >= sheet_.n) break;
      eliminate(t, publish_pivot(t));
    }
    if (sheet_.lane < tile_size) sheet_.notes->targets[sheet_.lane] = place_;
    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) {
      if (tags_[r] != gone) write(&sheet_(place(r), 0), rows_[r]);
    }
  }

 private:
  struct Row {
    TileRow<T> a;
    T b;
  };

  BOTRYS_DEVICE int row(int r) const { return first_ + sheet_.lane + r * warp_size; }
  BOTRYS_DEVICE int place(int r) const { return r == 0 ? place_ : row(r); }

  BOTRYS_DEVICE Row read(T* line) const {
    return {run_at(line[first_]), Rides ? line[SomeSheet::size] : T{}};
  }

  BOTRYS_DEVICE void write(T* line, const Row& own) const {
    run_at(line[first_]) = own.a;
    if (Rides) line[SomeSheet::size] = own.b;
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
    const T own_inverse = ordinary_reciprocal(candidate);

    BOTRYS_UNROLL for (int r = 0; r < Rows; ++r) {
      const bool chosen = own_best == best && own == r;
      if (opaque(chosen) != 0) write(top_ + t * pitch, rows_[r]);
      tags_[r] = chosen ? gone : tags_[r];
    }
    const int vacated = shuffle<warp_size>(place(own), ~best);
    const T inverse = shuffle<warp_size>(own_inverse, ~best);
    if (own_best == best) {
      sheet_.notes->sources[t] = row(own);
      sheet_.notes->indices[k] = vacated + 1;
      sheet_.notes->inverses[k] = own_inverse;
    }
    place_ = tags_[0] == gone ? k : place_ == k ? vacated : place_;
    sync_warp();
    return inverse;
  }

  /// Rows that are gone are updated too, and never read.
  BOTRYS_DEVICE void eliminate(int t, T inverse) {
    const Row u = read(top_ + t * pitch);
    BOTRYS_UNROLL for (Row& own : rows_) {
      const T multiplier = own.a[t] = own.a[t] * inverse;
      BOTRYS_UNROLL for (int j = t + 1; j < tile_size; ++j) {
        own.a[j] = subtract_product(own.a[j], multiplier, u.a[j]);
      }
      own.b = subtract_product(own.b, multiplier, u.b);
    }
  }

  const SomeSheet& sheet_;
  int first_;
  int place_;  ///< Where LAPACK's exchanges have put the first row. No other is ever displaced.
  T* top_;
  Row rows_[Rows];
  int tags_[Rows];
};

/// Factors the panel at k, with no more rows for each lane than it needs.
template <bool Rides, int Rows = 1, class SomeSheet>
BOTRYS_DEVICE void factor_panel(const SomeSheet& sheet, int k) {
  if constexpr (Rows * warp_size < SomeSheet::size) {
    if (sheet.n - k > Rows * warp_size)
      return factor_panel<Rides, (SomeSheet::on_chip ? Rows + 1 : 2 * Rows)>(sheet, k);
  }
  Panel<SomeSheet, Rows, Rides>(sheet, k).factor();
}

/// Applies the exchanges of the panel at k to column j. To the panel's right, it solves for U too.
template <class SomeSheet>
BOTRYS_DEVICE void follow_panel(const SomeSheet& sheet, int k, int j, bool solves) {
  constexpr int pitch = SomeSheet::pitch;
  const auto sources = sheet.notes->sources, targets = sheet.notes->targets;
  auto *const column = &sheet(0, j), *const top = column + k * pitch;
  TileRow<typename SomeSheet::Scalar> x, displaced;
  BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
    x[t] = column[sources[t] * pitch];
    displaced[t] = top[t * pitch];
  }
  if (solves) solve_by_tile<true>(sheet, k, k, true, x);
  BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) column[targets[t] * pitch] = displaced[t];
  BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) top[t * pitch] = x[t];
}

/// Returns whether the factors of a member's matrix can be trusted. Where a column of B rides
/// along, L is of no more use, and is left out of order.
template <bool Rides, class SomeSheet, class T>
BOTRYS_DEVICE bool factor_sheet(const SomeSheet& sheet, const Coefficients<T>& a, Member source) {
  by_panels<false>(
      sheet, [&](int k) BOTRYS_LAMBDA { factor_panel<Rides>(sheet, k); },
      [&](int k) BOTRYS_LAMBDA {
        sheet.each(Rides ? k : 0, sheet.side - tile_size, [&](int j) BOTRYS_LAMBDA {
          const bool right = Rides || j >= k;
          follow_panel(sheet, k, right ? j + tile_size : j, right);
        });
      });
  sheet.sync();
  return !sheet_is_doubtful<Rides>(sheet, a, source);
}

}  // namespace botrys::detail::gpu

// Solving by the triangles of a Sheet, a tile at a time. Each unknown is rounded alike however many
// columns there are.
#pragma once

#include "gpu/blocked/sheet.hpp"

namespace botrys::detail::gpu {

/// x less the products of a row of a tile and the first `count` unknowns, in the order of a sweep.
template <bool Lower, class T>
BOTRYS_DEVICE T less_known(T x, const TileRow<T> row, const TileRow<T>& known, int count) {
  BOTRYS_UNROLL for (int step = 0; step < count; ++step) {
    const int q = Lower ? step : tile_size - 1 - step;
    x = subtract_product(x, row[q], known[q]);
  }
  return x;
}

/// Solves by the lower triangle of the diagonal tile at (k, j), or else by its upper one.
template <bool Lower, class SomeSheet, class T>
BOTRYS_DEVICE void solve_by_tile(const SomeSheet& sheet, int k, int j, bool unit, TileRow<T>& x) {
  T* const tile = &sheet(k, j);
  const auto pitch = static_cast<int>(&sheet(k + 1, j) - tile);
  const TileRow<T> inverses = run_at(sheet.notes->inverses[j]);
  BOTRYS_UNROLL for (int step = 0; step < tile_size; ++step) {
    const int t = Lower ? step : tile_size - 1 - step;
    x[t] = less_known<Lower>(x[t], run_at(tile[t * pitch]), x, step);
    if (!unit) x[t] = x[t] * inverses[t];
  }
}

/// Overwrites the first columns of B with the solutions by the lower triangle, or the upper. The
/// threads of a column each solve by the tile, which saves a barrier, and then share out the rows.
template <bool Lower, bool Unit, class SomeSheet>
BOTRYS_DEVICE void sweep(SomeSheet& sheet, int columns) {
  using T = typename SomeSheet::Scalar;
  constexpr int pitch = SomeSheet::pitch;
  const int shift = SomeSheet::width == 1 ? 0 : 32 - __clz(columns - 1);
  const int column = sheet.thread & ((1 << shift) - 1), rank = sheet.thread >> shift;
  T* const y = &sheet(0, sheet.size + column);
  BOTRYS_ROLLED for (int done = 0; done < sheet.side; done += tile_size) {
    const int k = Lower ? done : sheet.side - tile_size - done;
    const int first = (Lower ? k + tile_size : 0) + rank, end = Lower ? sheet.side : k;
    const int j = sheet.template panel_at<Lower>(k);
    TileRow<T> x;
    if (first < end || rank == 0) {
      BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) x[t] = y[(k + t) * pitch];
      solve_by_tile<Lower>(sheet, k, j, Unit, x);
    }
    const int step = SomeSheet::threads >> shift;
    BOTRYS_ROLLED for (int i = first; i < end; i += SomeSheet::width == 1 ? step : 2 * step) {
      const int other = SomeSheet::width > 1 && i + step < end ? i + step : i;
      const T one = less_known<Lower>(y[i * pitch], run_at(sheet(i, j)), x, tile_size);
      y[other * pitch] = less_known<Lower>(y[other * pitch], run_at(sheet(other, j)), x, tile_size);
      y[i * pitch] = one;
    }
    sheet.sync();
    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      if (rank == 0) y[(k + t) * pitch] = x[t];
    }
  }
  sheet.sync();
}

template <bool Lower, class SomeSheet>
BOTRYS_DEVICE void sweep(SomeSheet& sheet, Sweep kind, int columns) {
  if (kind == Sweep::unit) sweep<Lower, true>(sheet, columns);
  if (kind == Sweep::stored) sweep<Lower, false>(sheet, columns);
}

}  // namespace botrys::detail::gpu

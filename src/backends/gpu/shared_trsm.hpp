// Forward and back substitution (trsm) by the triangles of a SharedMatrix, a tile at a time. Each
// unknown is rounded alike however many columns there are.
#pragma once

#include "backends/gpu/shared_matrix.hpp"

namespace botrys::detail::gpu {

/// x less the products of a row of a tile and the first `count` unknowns, in the order of a
/// substitution.
template <bool Lower, class T>
BOTRYS_DEVICE T less_known(T x, const TileRow<T> row, const TileRow<T>& known, int count) {
  BOTRYS_UNROLL for (int step = 0; step < count; ++step) {
    const int q = Lower ? step : tile_size - 1 - step;
    x = subtract_product(x, row[q], known[q]);
  }
  return x;
}

/// Solves by the lower triangle of the diagonal tile at (k, j), or else by its upper one.
template <bool Lower, class Shared, class T>
BOTRYS_DEVICE void solve_by_tile(const Shared& smem, int k, int j, bool unit, TileRow<T>& x) {
  T* const tile = &smem(k, j);
  const auto ld = static_cast<int>(&smem(k + 1, j) - tile);
  const TileRow<T> inverses = run_at(smem.records->inverses[j]);
  BOTRYS_UNROLL for (int step = 0; step < tile_size; ++step) {
    const int t = Lower ? step : tile_size - 1 - step;
    x[t] = less_known<Lower>(x[t], run_at(tile[t * ld]), x, step);
    if (!unit) x[t] = x[t] * inverses[t];
  }
}

/// Overwrites the first columns of B with the solutions by the lower triangle, or the upper. The
/// threads of a column each solve by the tile, which saves a barrier, and then share out the rows.
template <bool Lower, bool Unit, class Shared>
BOTRYS_DEVICE void trsm(Shared& smem, int columns) {
  using T = typename Shared::Scalar;
  constexpr int ld = Shared::ld;
  const int shift = Shared::width == 1 ? 0 : 32 - __clz(columns - 1);
  const int column = smem.thread & ((1 << shift) - 1), rank = smem.thread >> shift;
  T* const y = &smem(0, smem.size + column);
  BOTRYS_ROLLED for (int done = 0; done < smem.side; done += tile_size) {
    const int k = Lower ? done : smem.side - tile_size - done;
    const int first = (Lower ? k + tile_size : 0) + rank, end = Lower ? smem.side : k;
    const int j = smem.template panel_at<Lower>(k);
    TileRow<T> x;
    if (first < end || rank == 0) {
      BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) x[t] = y[(k + t) * ld];
      solve_by_tile<Lower>(smem, k, j, Unit, x);
    }
    const int step = Shared::threads >> shift;
    BOTRYS_ROLLED for (int i = first; i < end; i += Shared::width == 1 ? step : 2 * step) {
      const int other = Shared::width > 1 && i + step < end ? i + step : i;
      const T one = less_known<Lower>(y[i * ld], run_at(smem(i, j)), x, tile_size);
      y[other * ld] = less_known<Lower>(y[other * ld], run_at(smem(other, j)), x, tile_size);
      y[i * ld] = one;
    }
    smem.sync();
    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      if (rank == 0) y[(k + t) * ld] = x[t];
    }
  }
  smem.sync();
}

template <bool Lower, class Shared>
BOTRYS_DEVICE void trsm(Shared& smem, TriangleKind kind, int columns) {
  if (kind == TriangleKind::unit) trsm<Lower, true>(smem, columns);
  if (kind == TriangleKind::stored) trsm<Lower, false>(smem, columns);
}

}  // namespace botrys::detail::gpu

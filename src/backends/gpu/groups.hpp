// The frame of the kernels that factor and solve. A group of G lanes shares one work item, and has
// a tile of shared memory for its matrix, with a spare column N. Lane l has rows l, l + G, and so
// on. Rows and columns from n on hold anything, and must reach no result.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/lu/getrf.hpp>
#include "backends/gpu/slots.hpp"
#include "backends/gpu/stage.hpp"

namespace botrys::detail::gpu {

template <class T, tuning::GpuSolveClass Class>
struct Group {
  using Scalar = T;
  static constexpr int least = Class.least, N = Class.size, G = Class.lanes;
  static constexpr int rows = (N + G - 1) / G, ld = (N + 1) | 1;
  static constexpr int threads = Class.threads, slots = threads / G, blocks = Class.blocks;
  using BlockStage = Stage<T, least, N, ld, (N * ld) | 1, slots, threads>;

  BlockStage stage;
  int n, lane, slot;
  /// A group without a work item keeps its warp whole, and works on whatever its tile holds.
  bool has_item;
  Index item;
  T* tile;
  int *indices, *scales;  ///< N of each

  BOTRYS_DEVICE Group(Block block, int size)
      : n(size),
        lane(static_cast<unsigned>(block.thread) % G),
        slot(static_cast<unsigned>(block.thread) / G) {
    __shared__ T tiles[slots * ((N * ld) | 1)];
    __shared__ int all_indices[slots][N | 1];
    __shared__ int all_scales[slots][N | 1];
    stage = {tiles, block.thread, block.first_item, block.items};
    has_item = slot < block.items;
    item = block.first_item + (has_item ? slot : 0);
    tile = stage.tile(slot);
    indices = all_indices[slot];
    scales = all_scales[slot];
  }

  BOTRYS_DEVICE T& operator()(int i, int j) const { return tile[i * ld + j]; }
  BOTRYS_DEVICE bool within(int index) const { return index < least || index < n; }
  BOTRYS_DEVICE Matrix<T> matrix() const { return {tile, ld, 1}; }

  /// Calls f(r, row) for this lane's r-th row, which may be beyond the last.
  template <class F>
  BOTRYS_DEVICE void each_row(F f) const {
    BOTRYS_UNROLL for (int r = 0; r < rows; ++r) f(r, lane + r * G);
  }

  /// A row that is inside the tile.
  static BOTRYS_DEVICE int clamped(int r, int row) {
    return (r + 1) * G <= N ? row : smaller(row, N - 1);
  }

  BOTRYS_DEVICE bool any_lane(bool value) const { return GroupMax<G>{value}.finish() != 0; }

  /// Waits for the block, and returns what Stage::store needs to pass over its doubtful work items.
  BOTRYS_DEVICE const bool* withhold(bool doubtful) const {
    __shared__ bool withheld[slots];
    if (lane == 0) withheld[slot] = doubtful;
    return __syncthreads_or(has_item && doubtful) != 0 ? withheld : nullptr;
  }

  /// Starts to copy the block's matrices to their tiles; finish_copies() ends that.
  BOTRYS_DEVICE void start_load(const Coefficients<T>& a, const Batch& batch,
                                Shape shape = {}) const {
    if (!a.sparsity) return stage.start_load(a.stored, batch, n, n, shape);
    BOTRYS_UNROLL_BY_4 for (int e = lane; e < N * ld; e += G) tile[e] = T{};
    sync_warp();
    const Matrix<const T> values = a.stored[batch.source(item)];
    const auto* places = reinterpret_cast<const int2*>(a.sparsity.places);
    BOTRYS_UNROLL_BY_4 for (int e = lane; e < a.sparsity.count; e += G) {
      const int2 place = __ldg(places + e);
      start_copy(&(*this)(place.x, place.y), &values(e, 0));
    }
  }

  /// Starts to copy a column to the spare one; finish_copies() ends that.
  BOTRYS_DEVICE void start_load_column(Matrix<const T> b) const {
    each_row([&](int, int row) BOTRYS_INLINED {
      if (row < n) start_copy(&(*this)(row, N), &b(row, 0));
    });
  }

  /// Turns the stored entries in this lane's rows of the tile into the work item's matrix.
  BOTRYS_DEVICE void transform(const Coefficients<T>& a, const Batch& batch) const {
    if (!a.transforms()) return;
    const T gamma = a.gamma_of(batch.source(item));
    BOTRYS_ROLLED for (int i = lane; i < n; i += G) {
      BOTRYS_UNROLL_BY_4 for (int j = 0; j < n; ++j) {
        (*this)(i, j) = a.transform((*this)(i, j), gamma, i == j);
      }
    }
    sync_warp();
  }
};

}  // namespace botrys::detail::gpu

// Moves a block's matrices between the caller's memory, in any layout, and shared memory.
//
// The block has `Slots` successive jobs. Each thread keeps to one matrix and one index, and walks
// along the other; neighbouring threads differ in whichever of the two is denser in memory.
#pragma once

#include <botrys/core/problems.hpp>

#include "gpu/intrinsics.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// In shared memory, entry (i, j) of a slot is at slot * SlotStride + i * Pitch + j. Extents are
/// from Least to N.
template <class T, int Least, int N, int Pitch, int SlotStride, int Slots, int Threads,
          bool Prefetches = true>
struct Stage {
  T* tiles;
  int thread;
  Index first_job;
  int jobs;  ///< How many slots have one.

  BOTRYS_DEVICE T* tile(int slot) const { return tiles + slot * SlotStride; }

  /// Starts the copies; finish_copies() ends them.
  BOTRYS_DEVICE void start_load(const Matrices<const T>& from, const Batch& batch, int rows,
                                int columns, Shape shape = {}) const {
    traverse(
        from, rows, columns, shape, [&](Index job) BOTRYS_LAMBDA { return batch.source(job); },
        [](T* staged, const T* entry) BOTRYS_LAMBDA { start_copy(staged, entry); });
    // Large matrices leave room for too few blocks to hide a trip to memory.
    constexpr Index lead = tuning::gpu_lead(N, sizeof(T));
    const int entries = rows * columns;
    if (Prefetches && N > 16 && shape.full() && batch.plain() && from.inner_stride == entries &&
        first_job + lead + Slots <= batch.inner) {
      const T* later = from[{0, first_job + lead}].data;
      constexpr int line = 128 / sizeof(T);
      BOTRYS_ROLLED for (int e = thread * line; e < Slots * entries; e += Threads * line) {
        prefetch(later + e);
      }
    }
  }

  BOTRYS_DEVICE void store(const Matrices<T>& to, const Batch& batch, Index turn, int rows,
                           int columns, Shape shape = {}) const {
    traverse(
        to, rows, columns, shape, [&](Index job) BOTRYS_LAMBDA { return batch.member(job, turn); },
        [](const T* staged, T* entry) BOTRYS_LAMBDA { *entry = *staged; });
  }

 private:
  template <class U, class MemberOf, class Move>
  BOTRYS_DEVICE void traverse(const Matrices<U>& operand, int rows, int columns, Shape shape,
                              MemberOf member_of, Move move) const {
    const bool by_rows =
        columns > 1 && (rows == 1 || llabs(operand.column_stride) <= llabs(operand.row_stride));
    const Index dense = by_rows ? operand.column_stride : operand.row_stride;
    const Index sparse = by_rows ? operand.row_stride : operand.column_stride;
    const int across = by_rows ? columns : rows, along = by_rows ? rows : columns;
    const bool before = by_rows ? shape.above : shape.below,
               after = by_rows ? shape.below : shape.above;
    BOTRYS_ROLLED for (unsigned p = thread; p < Slots * N; p += Threads) {
      const int slot = operand.interleaved() ? p % Slots : p / N;
      const int index = operand.interleaved() ? p / Slots : p % N;
      if (slot >= jobs || index >= across) continue;
      const Member member = member_of(first_job + slot);
      if (!member) continue;
      U* entry = operand[member].data + index * dense;
      // NOLINTBEGIN(bugprone-branch-clone): the pitch may be 1
      T* staged = tile(slot) + index * (by_rows ? 1 : Pitch);
      const int step = by_rows ? Pitch : 1;
      // NOLINTEND(bugprone-branch-clone)
      const int begin = before ? 0 : index + !shape.diagonal,
                end = after ? along : index + shape.diagonal;
      BOTRYS_UNROLL for (int i = 0; i < N; ++i, staged += step, entry += sparse) {
        if (i >= begin && ((after && i < Least) || i < end)) move(staged, entry);
      }
    }
  }
};

}  // namespace botrys::detail::gpu

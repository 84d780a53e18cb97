// Moves a block's matrices between the caller's memory, in any layout, and shared memory.
//
// The block has `Slots` successive jobs. Each thread keeps to one matrix and one index, and walks
// along the other; neighbouring threads differ in whichever of the two is denser in memory. If the
// matrices are tiny, it keeps to one entry instead, and walks through the slots.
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
    traverse(from, batch, 0, rows, columns, shape,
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
    traverse(to, batch, turn, rows, columns, shape,
             [](const T* staged, T* entry) BOTRYS_LAMBDA { *entry = *staged; });
  }

 private:
  template <class U, class Move>
  BOTRYS_DEVICE void traverse(const Matrices<U>& operand, const Batch& batch, Index turn, int rows,
                              int columns, Shape shape, Move move) const {
    const bool by_rows =
        columns > 1 && (rows == 1 || llabs(operand.column_stride) <= llabs(operand.row_stride));
    const Index dense = by_rows ? operand.column_stride : operand.row_stride;
    const Index sparse = by_rows ? operand.row_stride : operand.column_stride;
    const int across = by_rows ? columns : rows, along = by_rows ? rows : columns;
    const bool before = by_rows ? shape.above : shape.below,
               after = by_rows ? shape.below : shape.above;
    const auto walk = [&](U* matrix, int slot, int index) BOTRYS_LAMBDA {
      U* entry = matrix + index * dense;
      // NOLINTBEGIN(bugprone-branch-clone): the pitch may be 1
      T* staged = tile(slot) + index * (by_rows ? 1 : Pitch);
      const int step = by_rows ? Pitch : 1;
      // NOLINTEND(bugprone-branch-clone)
      const int begin = before ? 0 : index + !shape.diagonal,
                end = after ? along : index + shape.diagonal;
      BOTRYS_UNROLL for (int i = 0; i < N; ++i, staged += step, entry += sparse) {
        if (i >= begin && ((after && i < Least) || i < end)) move(staged, entry);
      }
    };
    if constexpr (N <= tuning::gpu_tiny && Threads >= N * N && Threads % Slots == 0) {
      if (batch.plain() && operand.starts == nullptr) {
        U* const first = operand.data + first_job * operand.inner_stride;
        const unsigned t = thread;
        if (operand.interleaved()) {
          const int slot = t % Slots, end = slot < jobs ? across : 0;
          BOTRYS_ROLLED for (int index = t / Slots; index < end; index += Threads / Slots) {
            walk(first + slot, slot, index);
          }
          return;
        }
        constexpr int at_once = Threads / (N * N);
        const int slot = t / (N * N), line = t / N % N, index = t % N;
        const int i = by_rows ? line : index, j = by_rows ? index : line;
        if (slot >= at_once || i >= rows || j >= columns || !shape.has(i, j)) return;
        U* entry = first + slot * operand.inner_stride + line * sparse + index * dense;
        T* const staged = tile(slot) + i * Pitch + j;
        BOTRYS_UNROLL for (int s = 0; s < Slots; s += at_once) {
          if (s < jobs - slot) move(staged + s * SlotStride, entry);
          entry += at_once * operand.inner_stride;
        }
        return;
      }
    }
    BOTRYS_ROLLED for (unsigned p = thread; p < Slots * N; p += Threads) {
      const int slot = operand.interleaved() ? p % Slots : p / N;
      const int index = operand.interleaved() ? p / Slots : p % N;
      if (slot >= jobs || index >= across) continue;
      const Member member = std::is_const_v<U> ? batch.source(first_job + slot)
                                               : batch.member(first_job + slot, turn);
      if (member) walk(operand[member].data, slot, index);
    }
  }
};

}  // namespace botrys::detail::gpu

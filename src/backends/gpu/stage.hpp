// Moves a block's matrices between the caller's memory, in any layout, and shared memory.
//
// The block has `Slots` successive work items. Each thread keeps to one matrix and one index, and
// walks along the other; neighbouring threads differ in whichever of the two is denser in memory.
// If the matrices are tiny, it keeps to one entry instead, and walks through the slots.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

#include "backends/gpu/intrinsics.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// In shared memory, entry (i, j) of a slot is at slot * SlotStride + i * Ld + j. Extents are
/// from Least to N.
template <class T, int Least, int N, int Ld, int SlotStride, int Slots, int Threads,
          bool Prefetches = true>
struct Stage {
  T* tiles;
  int thread;
  Index first_item;
  int items;  ///< How many slots have one.

  BOTRYS_DEVICE T* tile(int slot) const { return tiles + slot * SlotStride; }

  /// Starts the copies; finish_copies() ends them.
  BOTRYS_DEVICE void start_load(const Matrices<const T>& from, const Batch& batch, int rows,
                                int columns, Shape shape = {}) const {
    traverse(from, batch, 0, rows, columns, shape, nullptr,
             [](T* staged, const T* entry) BOTRYS_INLINED { start_copy(staged, entry); });
    // Large matrices leave room for too few blocks to hide a trip to memory.
    constexpr Index lead = tuning::gpu_lead(N, sizeof(T));
    const int entries = rows * columns;
    if (Prefetches && N > 16 && shape.full() && batch.plain() && from.inner_stride == entries &&
        first_item + lead + Slots <= batch.inner) {
      const T* later = from[{0, first_item + lead}].data;
      constexpr int line = 128 / sizeof(T);
      BOTRYS_ROLLED for (int e = thread * line; e < Slots * entries; e += Threads * line) {
        prefetch(later + e);
      }
    }
  }

  /// `withheld` may mark slots that are not to be stored.
  BOTRYS_DEVICE void store(const Matrices<T>& to, const Batch& batch, Index sharer, int rows,
                           int columns, Shape shape = {}, const bool* withheld = nullptr) const {
    traverse(to, batch, sharer, rows, columns, shape, withheld,
             [](const T* staged, T* entry) BOTRYS_INLINED { *entry = *staged; });
  }

 private:
  /// The part of an operand that moves, as lines along which it is dense: its rows or its columns.
  struct Lines {
    bool are_rows;
    int count, length;
    Index sparse, dense;
    Shape shape;  ///< As if they were rows.
  };

  template <class U, class Move>
  BOTRYS_DEVICE void traverse(const Matrices<U>& operand, const Batch& batch, Index sharer,
                              int rows, int columns, Shape shape, const bool* withheld,
                              Move move) const {
    const Index down = operand.row_stride, right = operand.column_stride;
    const Lines lines =
        columns > 1 && (rows == 1 || llabs(right) <= llabs(down))
            ? Lines{true, rows, columns, down, right, shape}
            : Lines{false, columns, rows, right, down, {shape.above, shape.diagonal, shape.below}};
    if constexpr (N <= tuning::gpu_tiny && Threads >= N * N && Threads % Slots == 0) {
      if (batch.plain() && operand.starts == nullptr && withheld == nullptr)
        return traverse_tiny(operand[{0, first_item}].data, operand.inner_stride, lines, move);
    }
    BOTRYS_ROLLED for (unsigned p = thread; p < Slots * N; p += Threads) {
      const int slot = operand.interleaved() ? p % Slots : p / N;
      const int index = operand.interleaved() ? p / Slots : p % N;
      if (slot >= items || index >= lines.length || (withheld != nullptr && withheld[slot]))
        continue;
      const Index item = first_item + slot;
      if (const Member member =
              std::is_const_v<U> ? batch.source(item) : batch.member(item, sharer))
        cross_lines(operand[member].data, slot, index, lines, move);
    }
  }

  /// For evenly spaced matrices. A thread works out one address, and steps from there.
  template <class U, class Move>
  BOTRYS_DEVICE void traverse_tiny(U* first, Index apart, const Lines& lines, Move move) const {
    const unsigned t = thread;
    if (apart == 1) {
      const int slot = t % Slots, end = slot < items ? lines.length : 0;
      BOTRYS_ROLLED for (int index = t / Slots; index < end; index += Threads / Slots) {
        cross_lines(first + slot, slot, index, lines, move);
      }
      return;
    }
    constexpr int at_once = Threads / (N * N);
    const int slot = t / (N * N), line = t / N % N, index = t % N;
    if (slot >= at_once || line >= lines.count || index >= lines.length ||
        !lines.shape.has(line, index))
      return;
    U* entry = first + slot * apart + line * lines.sparse + index * lines.dense;
    T* const staged = tile(slot) + (lines.are_rows ? line * Ld + index : index * Ld + line);
    BOTRYS_UNROLL for (int s = 0; s < Slots; s += at_once, entry += at_once * apart) {
      if (s < items - slot) move(staged + s * SlotStride, entry);
    }
  }

  /// Moves the entry at one index of each line.
  template <class U, class Move>
  BOTRYS_DEVICE void cross_lines(U* matrix, int slot, int index, const Lines& lines,
                                 Move move) const {
    U* entry = matrix + index * lines.dense;
    // NOLINTBEGIN(bugprone-branch-clone): the leading dimension may be 1
    T* staged = tile(slot) + index * (lines.are_rows ? 1 : Ld);
    const int step = lines.are_rows ? Ld : 1;
    // NOLINTEND(bugprone-branch-clone)
    const Shape shape = lines.shape;
    const int begin = shape.above ? 0 : index + !shape.diagonal,
              end = shape.below ? lines.count : index + shape.diagonal;
    BOTRYS_UNROLL for (int i = 0; i < N; ++i, staged += step, entry += lines.sparse) {
      if (i >= begin && ((shape.below && i < Least) || i < end)) move(staged, entry);
    }
  }
};

}  // namespace botrys::detail::gpu

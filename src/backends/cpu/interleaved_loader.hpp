// Moves a pack between the caller's memory, in any layout, and SIMD lanes, one member to a lane.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include "backends/cpu/pack.hpp"

namespace botrys::detail::cpu {

/// Entry (i, j) of group g is at g * group_stride + i * row_stride + j * column_stride.
struct InterleavedLayout {
  int row_stride, column_stride, group_stride;
};

template <class T>
class InterleavedLoader {
 public:
  /// For rows x columns matrices with the strides of `operand`. Only their `shape` is moved.
  template <class U>
  InterleavedLoader(Arena& arena, const Matrices<U>& operand, int rows, int columns,
                    InterleavedLayout layout, Shape shape = {})
      : InterleavedLoader(arena, operand.row_stride, operand.column_stride, rows, columns, layout,
                          shape) {
    inner_stride_ = operand.inner_stride;
  }

  /// For the values of a pattern in which no place has two.
  InterleavedLoader(Arena& arena, const Matrices<const T>& values, const Sparsity& sparsity,
                    InterleavedLayout layout);

  void load(const Matrices<const T>& from, const Pack& pack, Wide<T>* to) const;
  void store(const Wide<T>* from, const Pack& pack, const Matrices<T>& to) const;

  /// Queues `count` members from `first` on, if their memory is dense enough to be worth it.
  void prefetch(Prefetcher& prefetcher, const T* first, int count) const;

 private:
  InterleavedLoader(Arena& arena, Index row_stride, Index column_stride, int rows, int columns,
                    InterleavedLayout layout, Shape shape);

  /// The entries of a line that are to be moved.
  int begin(int line) const { return before_ ? 0 : diagonal_ ? line : line + 1; }
  int end(int line) const { return after_ ? length_ : diagonal_ ? line + 1 : line; }

  template <class F>
  void for_each_block(F f) const;

  template <class U, class MoveEntry, class MoveBlock>
  void traverse(const Matrices<U>& operand, const Pack& pack, bool regular, MoveEntry move_entry,
                MoveBlock move_block) const;

  // A matrix is `lines_` lines of `length_` entries. One without gaps counts as a single line.
  int lines_, length_;
  Index line_stride_, entry_stride_, inner_stride_ = 0;
  bool before_, diagonal_, after_;
  int group_stride_;
  int* places_;  ///< For each real of each line, the index of its vector within a group.
};

}  // namespace botrys::detail::cpu

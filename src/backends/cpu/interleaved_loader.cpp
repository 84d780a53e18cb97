#include "backends/cpu/interleaved_loader.hpp"

#include <cstdlib>

namespace botrys::detail::cpu {

/// A block of one real, which is not worth a transposition.
using Single = std::integral_constant<int, 1>;

template <class T>
InterleavedLoader<T>::InterleavedLoader(Arena& arena, Index row_stride, Index column_stride,
                                        int rows, int columns, InterleavedLayout layout,
                                        Shape shape)
    : group_stride_(layout.group_stride), places_(arena.take<int>(rows * columns * parts<T>)) {
  const bool by_rows = rows == 1 || (columns > 1 && std::abs(column_stride) < std::abs(row_stride));
  lines_ = by_rows ? rows : columns;
  length_ = by_rows ? columns : rows;
  line_stride_ = by_rows ? row_stride : column_stride;
  entry_stride_ = length_ == 1 ? 1 : by_rows ? column_stride : row_stride;
  before_ = by_rows ? shape.below : shape.above;
  diagonal_ = shape.diagonal;
  after_ = by_rows ? shape.above : shape.below;
  if (!arena.measuring()) {
    const int across = by_rows ? layout.row_stride : layout.column_stride;
    const int along = by_rows ? layout.column_stride : layout.row_stride;
    int* place = places_;
    for (int line = 0; line < lines_; ++line) {
      for (int e = 0; e < length_; ++e) {
        for (int part = 0; part < parts<T>; ++part)
          *place++ = (line * across + e * along) * parts<T> + part;
      }
    }
  }
  if (shape.full() && line_stride_ == length_ * entry_stride_) {
    length_ *= lines_;
    lines_ = 1;
  }
}

template <class T>
InterleavedLoader<T>::InterleavedLoader(Arena& arena, const Matrices<const T>& values,
                                        const Sparsity& sparsity, InterleavedLayout layout)
    : InterleavedLoader(arena, values, sparsity.count, 1, layout) {
  for (int real = 0; !arena.measuring() && real < sparsity.count * parts<T>; ++real) {
    const int* place = sparsity.places + real / parts<T> * 2;
    places_[real] = (place[0] * layout.row_stride + place[1] * layout.column_stride) * parts<T> +
                    real % parts<T>;
  }
}

/// Calls f(offset, count, places) for each block of a matrix: `count` reals that are side by side
/// in memory from `offset` on, and whose vectors are places[0], places[1], ...
template <class T>
template <class F>
BOTRYS_INLINE void InterleavedLoader<T>::for_each_block(F f) const {
  constexpr int w = width<T>;
  for (int line = 0; line < lines_; ++line) {
    const int first = begin(line), reals = (end(line) - first) * parts<T>;
    const Index offset = (line * line_stride_ + first * entry_stride_) * parts<T>;
    const int* places = places_ + (line * length_ + first) * parts<T>;
    if (entry_stride_ != 1) {
      for (int i = 0; i < reals; ++i)
        f(offset + i / parts<T> * entry_stride_ * parts<T> + i % parts<T>, Single{}, places + i);
      continue;
    }
    int i = 0;
    BOTRYS_ROLLED for (; i + w <= reals; i += w) {
      f(offset + i, std::integral_constant<int, w>{}, places + i);
    }
    if (i + 1 == reals) {
      f(offset + i, Single{}, places + i);
    } else if (i < reals) {
      f(offset + i, reals - i, places + i);
    }
  }
}

/// Visits a pack in the order that suits its layout, by one of
///  - move_entry(address, count, index): one entry of `count` members that are side by side.
///  - move_block(address, count, group, places, live): a block of each member of a group, at
///    address(lane). Only the `live` lanes may be stored.
template <class T>
template <class U, class MoveEntry, class MoveBlock>
BOTRYS_INLINE void InterleavedLoader<T>::traverse(const Matrices<U>& operand, const Pack& pack,
                                                  bool regular, MoveEntry move_entry,
                                                  MoveBlock move_block) const {
  using Part = std::conditional_t<std::is_const_v<U>, const RealOf<T>, RealOf<T>>;
  constexpr int w = width<T>;
  const int count = pack.count();
  const Index group_stride = group_stride_;
  U* first = operand[pack[0]].data;
  if (regular && operand.interleaved()) {
    for (int line = 0; line < lines_; ++line) {
      for (int e = begin(line), last = end(line); e < last; ++e) {
        U* address = first + line * line_stride_ + e * entry_stride_;
        Index slot = 0, index = places_[(line * length_ + e) * parts<T>] / parts<T>;
        for (; slot + w <= count; slot += w, index += group_stride)
          move_entry(address + slot, w, index);
        if (slot < count) move_entry(address + slot, count - slot, index);
      }
    }
    return;
  }
  const Index stride = operand.inner_stride * parts<T>;
  const int regular_groups = regular ? count / w : 0;
  // Short matrices go together. Long ones would be too many streams at once.
  const int together = lines_ * length_ * sizeof(T) > 512 ? 1 : regular_groups;
  for (int begin = 0; begin < regular_groups; begin += together) {
    for_each_block([&](Index offset, auto reals, const int* places) BOTRYS_INLINED {
      Part* start = reinterpret_cast<Part*>(first) + offset;
      BOTRYS_ROLLED for (Index g = begin; g < begin + together; ++g) {
        move_block([&](int l) BOTRYS_INLINED { return start + (g * w + l) * stride; }, reals,
                   g * group_stride, places, ~Slots{0});
      }
    });
  }
  for (int g = regular_groups; g * w < count; ++g) {
    Part* starts[w];
    for (int l = 0; l < w; ++l) starts[l] = reinterpret_cast<Part*>(operand[pack[g * w + l]].data);
    for_each_block([&](Index offset, auto reals, const int* places) BOTRYS_INLINED {
      move_block([&](int l) BOTRYS_INLINED { return starts[l] + offset; }, reals, g * group_stride,
                 places, pack.live() >> (g * w));
    });
  }
}

template <class T>
void InterleavedLoader<T>::load(const Matrices<const T>& from, const Pack& pack,
                                Wide<T>* to) const {
  constexpr int w = width<T>;
  traverse(
      from, pack, pack.consecutive(),
      [=](const T* address, int count, Index index)
          BOTRYS_INLINED { to[index] = load_wide(address, count); },
      [=]<class Count>(auto address, Count count, Index group, const int* places, Slots)
          BOTRYS_INLINED {
            Vector<T> block[w] = {};
            if constexpr (std::is_same_v<Count, Single>) {
              Vector<T> reals{};
              BOTRYS_UNROLL for (int l = 0; l < w; ++l) reals[l] = *address(l);
              block[0] = reals;
            } else {
              BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
                block[l] = std::is_same_v<Count, int> ? load_first(address(l), count)
                                                      : cpu::load(address(l));
              }
              transpose(block);
            }
            BOTRYS_UNROLL for (int i = 0; i < w; ++i) {
              if (i < count) reinterpret_cast<Vector<T>*>(to + group)[places[i]] = block[i];
            }
          });
}

template <class T>
void InterleavedLoader<T>::store(const Wide<T>* from, const Pack& pack,
                                 const Matrices<T>& to) const {
  constexpr int w = width<T>;
  traverse(
      to, pack, pack.consecutive() && pack.all_live(),
      [=](T* address, int count, Index index)
          BOTRYS_INLINED { store_wide(address, from[index], count); },
      [=]<class Count>(auto address, Count count, Index group, const int* places, Slots live)
          BOTRYS_INLINED {
            Vector<T> block[w] = {};
            BOTRYS_UNROLL for (int i = 0; i < w; ++i) {
              if (i < count) block[i] = reinterpret_cast<const Vector<T>*>(from + group)[places[i]];
            }
            if constexpr (!std::is_same_v<Count, Single>) transpose(block);
            BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
              if ((live >> l & 1) == 0) continue;
              if constexpr (std::is_same_v<Count, Single>) {
                *address(l) = block[0][l];
              } else {
                store_first(address(l), block[l], count);
              }
            }
          });
}

template <class T>
void InterleavedLoader<T>::prefetch(Prefetcher& prefetcher, const T* first, int count) const {
  constexpr Index bytes = sizeof(T);
  const Index entries = Index{lines_} * length_;
  if (inner_stride_ == 1 && entries > 1) {
    if (lines_ == 1 || line_stride_ == length_ * entry_stride_)
      prefetcher.add(first, count * bytes, entries, entry_stride_ * bytes);
  } else if (inner_stride_ > 0 && inner_stride_ <= 2 * entries + 4 * line_bytes / bytes) {
    prefetcher.add(first, count * inner_stride_ * bytes);
  }
}

template class InterleavedLoader<BOTRYS_SCALAR>;

}  // namespace botrys::detail::cpu

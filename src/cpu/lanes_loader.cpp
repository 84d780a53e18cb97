#include "cpu/lanes_loader.hpp"

#include <cstdlib>

namespace botrys::detail::cpu {

template <class T>
LanesLoader<T>::LanesLoader(Arena& arena, Index row_stride, Index column_stride, int rows,
                            int columns, LanesLayout layout)
    : group_stride_(layout.group_stride), places_(arena.take<int>(rows * columns * parts<T>)) {
  const bool by_rows = rows == 1 || (columns > 1 && std::abs(column_stride) < std::abs(row_stride));
  lines_ = by_rows ? rows : columns;
  length_ = by_rows ? columns : rows;
  line_stride_ = by_rows ? row_stride : column_stride;
  entry_stride_ = length_ == 1 ? 1 : by_rows ? column_stride : row_stride;
  if (!arena.measuring()) {
    const int across = by_rows ? layout.row_stride : layout.column_stride;
    const int along = by_rows ? layout.column_stride : layout.row_stride;
    int* place = places_;
    for (int line = 0; line < lines_; ++line) {
      for (int e = 0; e < length_; ++e) {
        for (int part = 0; part < parts<T>; ++part) *place++ = (line * across + e * along) * parts<T> + part;
      }
    }
  }
  if (line_stride_ == length_ * entry_stride_) {
    length_ *= lines_;
    lines_ = 1;
  }
}

/// Visits a pack in the order that suits its layout. Lanes are counted in vectors of reals.
///  - move_entry(address, count, vector): one entry of `count` members that are side by side.
///  - move_block(starts, offset, count, slot, vector, places): `count` reals of each member of the
///    group that begins with `slot`. They are at starts[lane] + offset, and go to vector + places[i].
/// `whole` says that no member is to be left out.
template <class T>
template <class U, class MoveEntry, class MoveBlock>
BOTRYS_INLINE void LanesLoader<T>::traverse(const Matrices<U>& operand, const Pack& pack, bool whole,
                                            MoveEntry move_entry, MoveBlock move_block) const {
  constexpr int w = width<T>;
  const int count = pack.count(), lines = lines_, length = length_;
  const int group_stride = group_stride_ * parts<T>;
  const int* places = places_;
  if (whole && pack.consecutive() && operand.interleaved()) {
    U* first = operand[pack[0]].data;
    for (int line = 0; line < lines; ++line) {
      for (int e = 0; e < length; ++e, places += parts<T>) {
        U* address = first + line * line_stride_ + e * entry_stride_;
        int slot = 0, vector = *places;
        for (; slot + w <= count; slot += w, vector += group_stride) move_entry(address + slot, w, vector);
        if (slot < count) move_entry(address + slot, count - slot, vector);
      }
    }
    return;
  }
  using Part = std::conditional_t<std::is_const_v<U>, const Real, Real>;
  const int reals = length * parts<T>;
  for (int slot = 0, vector = 0; slot < count; slot += w, vector += group_stride) {
    Part* starts[w];
    if (pack.consecutive() && slot + w <= count) {
      U* first = operand[pack[slot]].data;
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) starts[l] = reinterpret_cast<Part*>(first + l * operand.inner_stride);
    } else {
      for (int l = 0; l < w; ++l) starts[l] = reinterpret_cast<Part*>(operand[pack[slot + l]].data);
    }
    for (int line = 0; line < lines; ++line) {
      const Index offset = line * line_stride_ * parts<T>;
      const int* place = places + line * reals;
      if (entry_stride_ != 1) {
        for (int i = 0; i < reals; ++i) {
          const Index at = offset + i / parts<T> * entry_stride_ * parts<T> + i % parts<T>;
          move_block(starts, at, std::integral_constant<int, 1>{}, slot, vector, place + i);
        }
      } else if (reals < w) {
        move_block(starts, offset, reals, slot, vector, place);
      } else {
        BOTRYS_ROLLED for (int i = 0; i < reals; i += w) {
          const int at = smaller(i, reals - w);  // the last block overlaps the one before it
          move_block(starts, offset + at, std::integral_constant<int, w>{}, slot, vector, place + at);
        }
      }
    }
  }
}

template <class Count>
inline constexpr bool is_single = std::is_same_v<Count, std::integral_constant<int, 1>>;

template <class T>
void LanesLoader<T>::load(const Matrices<const T>& from, const Pack& pack, Wide<T>* to) const {
  constexpr int w = width<T>;
  auto* vectors = reinterpret_cast<Vector<T>*>(to);
  traverse(
      from, pack, true,
      [&](const T* address, int count, int vector) BOTRYS_LAMBDA {
        to[vector / parts<T>] = load_wide(address, count);
      },
      [&]<class Count>(const Real* const* starts, Index offset, Count count, int, int vector,
                       const int* places) BOTRYS_LAMBDA {
        Vector<T> block[w] = {};
        if constexpr (is_single<Count>) {
          BOTRYS_UNROLL for (int l = 0; l < w; ++l) block[0][l] = starts[l][offset];
        } else {
          BOTRYS_UNROLL for (int l = 0; l < w; ++l) block[l] = load_wide(starts[l] + offset, count);
          transpose(block);
        }
        BOTRYS_UNROLL for (int i = 0; i < w; ++i) {
          if (i < count) vectors[vector + places[i]] = block[i];
        }
      });
}

template <class T>
void LanesLoader<T>::store(const Wide<T>* from, const Pack& pack, const Matrices<T>& to) const {
  constexpr int w = width<T>;
  const auto* vectors = reinterpret_cast<const Vector<T>*>(from);
  const Slots live = pack.live();
  traverse(
      to, pack, __builtin_popcountll(live) == pack.count(),
      [&](T* address, int count, int vector) BOTRYS_LAMBDA {
        store_wide(address, from[vector / parts<T>], count);
      },
      [&]<class Count>(Real* const* starts, Index offset, Count count, int slot, int vector,
                       const int* places) BOTRYS_LAMBDA {
        Vector<T> block[w] = {};
        BOTRYS_UNROLL for (int i = 0; i < w; ++i) block[i] = vectors[vector + places[i < count ? i : 0]];
        if constexpr (!is_single<Count>) transpose(block);
        BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
          if ((live >> slot >> l & 1) == 0) continue;
          if constexpr (is_single<Count>) {
            starts[l][offset] = block[0][l];
          } else {
            store_wide(starts[l] + offset, block[l], count);
          }
        }
      });
}

template <class T>
void LanesLoader<T>::prefetch(Prefetcher& prefetcher, const T* first, int count) const {
  constexpr Index bytes = sizeof(T);
  const Index entries = Index{lines_} * length_;
  if (inner_stride_ == 1 && entries > 1) {
    if (lines_ == 1) prefetcher.add(first, count * bytes, entries, entry_stride_ * bytes);
  } else if (inner_stride_ > 0 && inner_stride_ <= 2 * entries) {
    prefetcher.add(first, count * inner_stride_ * bytes);
  }
}

template class LanesLoader<BOTRYS_SCALAR>;

}  // namespace botrys::detail::cpu

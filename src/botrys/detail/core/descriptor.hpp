// The descriptor: all that a kernel knows of a call. `Batch` says which members to work on, and
// `Matrices` says where each member's matrix starts and what its strides are.
#pragma once

#include <botrys/detail/core/macros.hpp>
#include <cstdint>
#include <type_traits>

namespace botrys::detail {

using Index = std::int64_t;

template <class I>
BOTRYS_INLINE constexpr I ceil_div(I a, I b) {
  return (a + b - 1) / b;
}

template <class I>
BOTRYS_INLINE constexpr I round_up(I a, I multiple) {
  return ceil_div(a, multiple) * multiple;
}

template <class I>
BOTRYS_INLINE constexpr I smaller(I a, I b) {
  return a < b ? a : b;
}

/// A place in the batch. The default is no place at all.
struct Member {
  Index outer = 0;
  Index inner = -1;
  Index position = 0;  ///< Among the members that the call works on.

  BOTRYS_INLINE explicit operator bool() const { return inner >= 0; }
};

template <class T>
struct Matrix {
  T* data;
  Index row_stride;
  Index column_stride;

  BOTRYS_INLINE T& operator()(Index row, Index column) const {
    return data[row * row_stride + column * column_stride];
  }

  /// The part that starts at an entry.
  BOTRYS_INLINE Matrix from(Index row, Index column) const {
    return {data + row * row_stride + column * column_stride, row_stride, column_stride};
  }

  BOTRYS_INLINE Matrix transposed() const { return {data, column_stride, row_stride}; }
  BOTRYS_INLINE Matrix<const T> read_only() const { return {data, row_stride, column_stride}; }
};

/// One operand. Strides count elements, have a sign, and are 0 along a shared axis.
template <class T>
struct Matrices {
  T* data = nullptr;
  Index outer_stride = 0;
  Index inner_stride = 0;
  Index row_stride = 0;
  Index column_stride = 0;

  /// Where members are not evenly spaced, member m starts starts[m] outer strides after `data`. If
  /// that stride is 0, they are addresses, and `data` is as far from this table as a matrix is from
  /// its address. The inner stride then only tells how large a member is.
  const Index* starts = nullptr;

  BOTRYS_INLINE Matrix<T> operator[](Member member) const {
    if (__builtin_expect(starts == nullptr, 1))
      return {data + member.outer * outer_stride + member.inner * inner_stride, row_stride,
              column_stride};
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    const Index start = starts[member.inner];
    const Index bytes = outer_stride != 0 ? start * outer_stride * Index{sizeof(T)}
                                          : start - reinterpret_cast<Index>(starts);
    return {reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + bytes), row_stride, column_stride};
  }

  BOTRYS_INLINE Matrices<const T> read_only() const {
    return {data, outer_stride, inner_stride, row_stride, column_stride, starts};
  }

  BOTRYS_INLINE Matrices from_column(Index first) const {
    return {data + first * column_stride,
            outer_stride,
            inner_stride,
            row_stride,
            column_stride,
            starts};
  }

  /// The columns of one member's matrix, as a batch of vectors.
  BOTRYS_INLINE Matrices columns_as_members(Member member) const {
    return {(*this)[member].data, 0, column_stride, row_stride, 0};
  }

  BOTRYS_INLINE Matrices transposed() const {
    return {data, outer_stride, inner_stride, column_stride, row_stride, starts};
  }

  /// Whether the entries of each row, or of each column, are neighbours in memory.
  BOTRYS_INLINE bool has_contiguous_lines() const { return row_stride == 1 || column_stride == 1; }

  /// Whether like entries of neighbouring members are neighbours in memory, as in LayoutLeft.
  BOTRYS_INLINE bool interleaved() const { return inner_stride == 1; }
};

/// The caller's `info`, whose data is null if there is none.
using Statuses = Matrices<int>;

BOTRYS_INLINE void report(const Statuses& info, Member member, int status) {
  if (info.data != nullptr) *info[member].data = status;
}

/// The caller's `.only`: 32-bit or 64-bit indices into the flattened batch. Without data, it is the
/// consecutive indices from `first` on.
struct Selection {
  const void* data = nullptr;
  Index size = -1;  ///< Negative selects every member.
  Index stride = 1;
  bool wide = false;
  Index first = 0;

  BOTRYS_INLINE explicit operator bool() const { return size >= 0; }

  BOTRYS_INLINE Index operator[](Index position) const {
    position += first;
    if (data == nullptr) return position;
    return wide ? static_cast<const std::int64_t*>(data)[position * stride]
                : static_cast<const std::int32_t*>(data)[position * stride];
  }
};

/// The members of a call, dealt out as work items. A work item works on one matrix A, and then
/// serves the members that share it, its sharers. Where nothing is shared, a work item is one
/// member.
struct Batch {
  Index outer = 1;
  Index inner = 1;
  Selection only{};
  Index per_matrix = 1;        ///< How many successive members share one A.
  Index items_per_matrix = 1;  ///< How many work items divide those members among them.

  /// The usual case, in which work item j is member j.
  BOTRYS_INLINE bool plain() const { return !only && outer == 1 && per_matrix == 1; }

  BOTRYS_INLINE Index size() const { return only ? only.size : outer * inner; }
  BOTRYS_INLINE Index items() const {
    return per_matrix == 1 ? size() : size() / per_matrix * items_per_matrix;
  }
  BOTRYS_INLINE Index sharers() const {
    return per_matrix == 1 ? 1 : ceil_div(per_matrix, items_per_matrix);
  }

  /// The member at a position in [0, size()). None for an index of `only` that is out of range.
  BOTRYS_INLINE Member at(Index position) const {
    const Index flat = only ? only[position] : position;
    if (flat < 0 || flat >= outer * inner) return {};
    return outer == 1 ? Member{0, flat, position} : Member{flat / inner, flat % inner, position};
  }

  /// The members from a position on: at most `most`, which are all members of some matrices, or
  /// some of one.
  Batch part(Index position, Index most) const {
    if (size() <= most) return *this;
    const Index in_span = per_matrix - position % per_matrix;
    Batch some = *this;
    some.only.first += position;
    some.only.size = per_matrix > most ? smaller(most, in_span)
                                       : smaller(most / per_matrix * per_matrix, size() - position);
    some.per_matrix = smaller(per_matrix, some.only.size);
    some.items_per_matrix = smaller(items_per_matrix, some.per_matrix);
    return some;
  }

  /// One of a work item's sharers. None if it has no more.
  BOTRYS_INLINE Member member(Index item, Index sharer) const {
    if (plain()) return {0, item, item};
    if (per_matrix == 1) return at(item);
    const Index matrix = item < items_per_matrix ? 0 : item / items_per_matrix;
    const Index within = item - matrix * items_per_matrix + sharer * items_per_matrix;
    return within < per_matrix ? at(matrix * per_matrix + within) : Member{};
  }

  /// A member that has the work item's matrix A; it is always safe to read.
  BOTRYS_INLINE Member source(Index item) const {
    if (plain()) return {0, item, item};
    const Member first = member(item, 0);
    return first ? first : Member{0, 0};
  }
};

}  // namespace botrys::detail

// Copies between an array, in any layout and memory, and the bytes of a message.
#pragma once

#include "mpi/shapes.hpp"

namespace botrys::detail::mpi {

/// An array as the sequence of bytes that it is in a message.
class Sequence {
 public:
  Sequence() = default;
  Sequence(const Array& array, const Order& order);

  Index bytes() const { return bytes_; }
  bool on_device() const { return on_device_; }
  /// Where it starts if it lies in memory just so, and else null.
  std::byte* contiguous() const { return axes_ == 1 ? data_ : nullptr; }

  bool is_contiguous_on_host() const { return contiguous() != nullptr && !on_device_; }

  /// Each copies `count` bytes from `first` on, a multiple of 8, and waits for that. The buffer of
  /// a device array must be one that the device can reach.
  void pack(const GpuSpace& gpu, Index first, Index count, std::byte* buffer) const;
  void unpack(const GpuSpace& gpu, Index first, Index count, const std::byte* buffer) const;

  /// The offset of a byte in memory.
  KOKKOS_FUNCTION Index locate(Index position) const {
    Index offset = 0;
    BOTRYS_UNROLL for (int axis = 0; axis < most_axes; ++axis) {
      if (axis + 1 == axes_) offset += position * stride_[axis];
      if (axis + 1 >= axes_) continue;
      const Index rest = position / extent_[axis];
      offset += (position - rest * extent_[axis]) * stride_[axis];
      position = rest;
    }
    return offset;
  }

 private:
  template <bool Packs>
  void copy(const GpuSpace& gpu, Index first, Index count, std::byte* buffer) const;
  template <bool Packs, int Bytes>
  void copy_on_host(Index first, Index count, std::byte* buffer) const;

  // Axes without a gap between them are merged. The first is a run of bytes.
  static constexpr int most_axes = 5;
  int axes_ = 1;
  Index extent_[most_axes] = {}, stride_[most_axes] = {1};
  std::byte* data_ = nullptr;
  Index bytes_ = 0;
  bool on_device_ = false;
};

}  // namespace botrys::detail::mpi

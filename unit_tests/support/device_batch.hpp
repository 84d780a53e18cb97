// The Views behind driver.hpp.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstring>

#include "driver.hpp"

namespace test {

/// A batch on the device, in a buffer that ends where the batch does.
template <class T>
class DeviceBatch {
 public:
  DeviceBatch(Layout layout, std::size_t count, int rows, int columns)
      : layout_(support::strides<Kokkos::LayoutStride>(layout, count, rows, columns)) {
    const bool empty = count == 0 || rows == 0 || columns == 0;
    const std::size_t size = empty ? 0 : index(count - 1, rows - 1, columns - 1) + 1;
    buffer_ = Kokkos::View<T*>("batch", size);
    expected_.assign(size, T(untouched));
    upload();
  }

  DeviceBatch(Layout layout, const Matrices& matrices)
      : DeviceBatch(layout, matrices.size(), matrices[0].rows, matrices[0].columns) {
    each([&](std::size_t m, int i, int j) {
      expected_[index(m, i, j)] = support::from_exact<T>(matrices[m](i, j));
    });
    upload();
  }

  auto view() const { return Kokkos::View<T***, Kokkos::LayoutStride>(buffer_.data(), layout_); }

  auto vectors() const { return Kokkos::subview(view(), Kokkos::ALL, Kokkos::ALL, 0); }
  auto values() const { return Kokkos::subview(view(), Kokkos::ALL, 0, 0); }

  /// Takes the matrices' entries to be expected from now on, but not the gaps between them.
  Matrices read() {
    const auto now = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, buffer_);
    Matrices matrices(layout_.dimension[0], Dense(extent(1), extent(2)));
    each([&](std::size_t m, int i, int j) {
      expected_[index(m, i, j)] = now(index(m, i, j));
      matrices[m](i, j) = support::to_exact(now(index(m, i, j)));
    });
    return matrices;
  }

  ~DeviceBatch() { EXPECT_TRUE(as_expected()) << "an input, or a gap in an output, was changed"; }

 private:
  bool as_expected() const {
    const auto now = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, buffer_);
    return expected_.empty() ||
           std::memcmp(now.data(), expected_.data(), expected_.size() * sizeof(T)) == 0;
  }

  int extent(int axis) const { return static_cast<int>(layout_.dimension[axis]); }

  std::size_t index(std::size_t m, std::size_t i, std::size_t j) const {
    return m * layout_.stride[0] + i * layout_.stride[1] + j * layout_.stride[2];
  }

  template <class F>
  void each(F f) const {
    for (std::size_t m = 0; m < layout_.dimension[0]; ++m) {
      for (int i = 0; i < extent(1); ++i) {
        for (int j = 0; j < extent(2); ++j) f(m, i, j);
      }
    }
  }

  void upload() {
    Kokkos::deep_copy(buffer_,
                      Kokkos::View<T*, Kokkos::HostSpace>(expected_.data(), expected_.size()));
  }

  Kokkos::LayoutStride layout_;
  Kokkos::View<T*> buffer_;
  std::vector<T> expected_;
};

}  // namespace test

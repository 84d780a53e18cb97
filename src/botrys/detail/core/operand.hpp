// An argument as it enters the compiled library: a View with its types reduced to numbers.
#pragma once

#include <array>
#include <botrys/detail/core/descriptor.hpp>
#include <utility>

// A bit for each Scalar that the library is compiled for. The CMake target sets it if any is left
// out.
#ifndef BOTRYS_SCALAR_MASK
#define BOTRYS_SCALAR_MASK 15
#endif

namespace botrys::detail {

enum class Scalar { real32, real64, complex64, complex128 };

constexpr bool is_compiled(Scalar scalar) {
  return (BOTRYS_SCALAR_MASK >> static_cast<int>(scalar) & 1) != 0;
}

/// An array with four axes. Those that the caller's array lacks have extent 1.
struct Operand {
  enum Axis { outer, inner, row, column };

  const char* name = nullptr;  ///< Null for an optional argument that was left out.
  void* data = nullptr;
  Index element_bytes = 0;
  int batch_axes = 0;  ///< How many of `outer` and `inner` the caller's array has.
  int matrix_axes = 0;
  std::array<Index, 4> extent{1, 1, 1, 1};
  std::array<Index, 4> stride{};  ///< In elements; 0 where the extent is 1.
  const Index* starts = nullptr;  ///< Of a ragged batch, in units of `start_stride`; see Matrices.
  Index start_stride = 0;

  explicit operator bool() const { return name != nullptr; }

  bool empty() const {
    return extent[outer] == 0 || extent[inner] == 0 || extent[row] == 0 || extent[column] == 0;
  }

  Index rows() const { return extent[row]; }
  Index columns() const { return extent[column]; }

  void transpose() {
    std::swap(extent[row], extent[column]);
    std::swap(stride[row], stride[column]);
  }

  template <class T>
  Matrices<T> as() const {
    return {static_cast<T*>(data), starts != nullptr ? start_stride : stride[outer],
            stride[inner],         stride[row],
            stride[column],        starts};
  }
};

}  // namespace botrys::detail

// The strides of a batch of matrices in each layout.
#pragma once

#include <algorithm>
#include <string>

namespace support {

enum class Layout {
  rows,       ///< LayoutRight.
  columns,    ///< Column-major matrices, one after another.
  left,       ///< LayoutLeft.
  padded,     ///< Rows with gaps between them.
  scattered,  ///< No stride is 1.
};

inline std::string name(Layout layout) {
  const char* names[] = {"rows", "columns", "left", "padded", "scattered"};
  return names[static_cast<int>(layout)];
}

/// `Strided` is Kokkos::LayoutStride.
template <class Strided>
Strided strides(Layout layout, std::size_t count, std::size_t rows, std::size_t columns) {
  const auto with = [&](std::size_t batch, std::size_t row, std::size_t column) {
    const auto positive = [](std::size_t stride) { return std::max<std::size_t>(stride, 1); };
    return Strided(count, positive(batch), rows, positive(row), columns, positive(column));
  };
  switch (layout) {
    case Layout::rows:
      return with(rows * columns, columns, 1);
    case Layout::columns:
      return with(rows * columns, 1, rows);
    case Layout::left:
      return with(1, count, count * rows);
    case Layout::padded:
      return with((rows + 1) * (columns + 3), columns + 3, 1);
    default:
      return with(2 * rows * columns + 1, 2, 2 * rows);
  }
}

}  // namespace support

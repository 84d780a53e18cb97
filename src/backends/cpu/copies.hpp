// Copies one matrix between layouts, by vectors or squares of them.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

#include "backends/cpu/simd.hpp"

namespace botrys::detail::cpu {

/// For any strides.
template <class T>
void copy(Matrix<const T> from, Matrix<T> to, int rows, int columns);

/// Likewise, and it touches only the entries of a shape.
template <class T>
void copy(Matrix<const T> from, Matrix<T> to, int n, Shape shape);

/// Copies up to a square of vectors from contiguous columns to contiguous rows. It calls step() for
/// each row.
template <class T, class Step>
BOTRYS_INLINE void copy_square(const T* from, Index from_ld, T* to, Index to_ld, int tall, int wide,
                               bool conjugated, Step step) {
  Wide<T> lines[width<T>] = {};
  BOTRYS_UNROLL for (int t = 0; t < width<T>; ++t, from += from_ld) {
    if (t < wide) lines[t] = load_wide(from, tall);
  }
  transpose(lines);
  BOTRYS_UNROLL for (int t = 0; t < width<T>; ++t, to += to_ld) {
    if (t >= tall) continue;
    step();
    store_wide(to, conjugate_if(conjugated, lines[t]), wide);
  }
}

/// Copies a matrix that has contiguous lines to one with contiguous rows. It calls step() for each
/// vector.
template <class T, class Step>
BOTRYS_INLINE void copy_to_rows(Matrix<const T> from, Matrix<T> to, int rows, int columns,
                                bool conjugated, Step step) {
  constexpr int w = width<T>;
  const auto square = [&](int i, int j, int tall, int wide) BOTRYS_INLINED {
    copy_square(&from(i, j), from.column_stride, &to(i, j), to.row_stride, tall, wide, conjugated,
                step);
  };
  const auto piece = [&](int i, int j, int wide) BOTRYS_INLINED {
    step();
    store_wide(to.data + i * to.row_stride + j,
               conjugate_if(conjugated, load_wide(from.data + i * from.row_stride + j, wide)),
               wide);
  };
  const int whole = columns / w * w;
  if (from.column_stride == 1 || columns == 1) {
    for (int i = 0; i < rows; ++i) {
      BOTRYS_ROLLED for (int j = 0; j < whole; j += w) piece(i, j, w);
      if (whole < columns) piece(i, whole, columns - whole);
    }
    return;
  }
  for (int i = 0; i < rows; i += w) {
    for (int j = 0; j < columns; j += w) {
      i + w <= rows&& j < whole ? square(i, j, w, w)
                                : square(i, j, smaller(w, rows - i), smaller(w, columns - j));
    }
  }
}

}  // namespace botrys::detail::cpu

// Copies one matrix between layouts, by vectors or squares of them.
#pragma once

#include <botrys/core/problems.hpp>

#include "cpu/simd.hpp"

namespace botrys::detail::cpu {

/// For any strides.
template <class T>
void copy(Matrix<const T> from, Matrix<T> to, int rows, int columns);

/// Likewise, and it touches only the entries of a shape.
template <class T>
void copy(Matrix<const T> from, Matrix<T> to, int n, Shape shape);

/// Copies a matrix that has solid lines to one with solid rows. It calls step() for each vector.
template <class T, class Step>
BOTRYS_INLINE void copy_to_rows(Matrix<const T> from, Matrix<T> to, int rows, int columns,
                                bool conjugated, Step step) {
  constexpr int w = width<T>;
  const auto square = [&](int i, int j, int tall, int wide) BOTRYS_LAMBDA {
    Wide<T> lines[w] = {};
    const T* source = &from(i, j);
    BOTRYS_UNROLL for (int t = 0; t < w; ++t, source += from.column_stride) {
      if (t < wide) lines[t] = load_wide(source, tall);
    }
    transpose(lines);
    T* target = &to(i, j);
    BOTRYS_UNROLL for (int t = 0; t < w; ++t, target += to.row_stride) {
      if (t >= tall) continue;
      step();
      store_wide(target, conjugate_if(conjugated, lines[t]), wide);
    }
  };
  const auto piece = [&](int i, int j, int wide) BOTRYS_LAMBDA {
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

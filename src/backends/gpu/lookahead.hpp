// Large matrices leave room for too few blocks to hide a trip to memory. So each block asks the
// second-level cache for the matrix of a later one.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

#include "backends/gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// The entries [begin, end) of a stored row or column that a shape has.
struct LineSpan {
  int begin, end;

  static BOTRYS_DEVICE LineSpan of(Shape shape, bool is_row, int line, int n) {
    return {(is_row ? shape.below : shape.above) ? 0 : line + !shape.diagonal,
            (is_row ? shape.above : shape.below) ? n : line + shape.diagonal};
  }
};

template <class T>
BOTRYS_DEVICE void prefetch_item(const Matrices<const T>& a, const Batch& batch, Index item, int n,
                                 Shape shape = {}) {
  if (!batch.plain() || item >= batch.inner || !a.has_contiguous_lines()) return;
  constexpr int step = 128 / sizeof(T);
  const bool by_rows = a.column_stride == 1;
  const Matrix<const T> lines = by_rows ? a[{0, item}] : a[{0, item}].transposed();
  BOTRYS_ROLLED for (int i = threadIdx.x; i < n; i += blockDim.x) {
    const LineSpan span = LineSpan::of(shape, by_rows, i, n);
    BOTRYS_ROLLED for (int j = span.begin; j < span.end; j += step) prefetch(&lines(i, j));
  }
}

}  // namespace botrys::detail::gpu

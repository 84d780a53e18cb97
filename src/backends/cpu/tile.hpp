// The gemm micro-kernel, from which the CPU builds its products and its per-matrix factorisations.
#pragma once

#include "backends/cpu/simd.hpp"

namespace botrys::detail::cpu {

struct AddProduct {
  template <class W>
  BOTRYS_INLINE W operator()(W sum, W left, W right) const {
    return add_product(sum, left, right);
  }
};

/// For a transposed problem. A complex product rounds by the order of its factors.
struct AddSwappedProduct {
  template <class W>
  BOTRYS_INLINE W operator()(W sum, W left, W right) const {
    return add_product(sum, right, left);
  }
};

/// A rank-one update of a tile in registers: sums[i][j] = update(sums[i][j], left(i), right(j)).
template <class W, int Rows, int Columns, class Left, class Right, class Update = AddProduct>
BOTRYS_INLINE void update_tile(W (&sums)[Rows][Columns], Left left, Right right,
                               Update update = {}) {
  W row[Columns];
  BOTRYS_UNROLL for (int j = 0; j < Columns; ++j) row[j] = right(j);
  BOTRYS_UNROLL for (int i = 0; i < Rows; ++i) {
    const W factor = left(i);
    BOTRYS_UNROLL for (int j = 0; j < Columns; ++j) sums[i][j] = update(sums[i][j], factor, row[j]);
  }
}

/// Calls f(sums[i][j], i, j) for each vector of a tile.
template <class W, int Rows, int Columns, class F>
BOTRYS_INLINE void each_in_tile(W (&sums)[Rows][Columns], F f) {
  BOTRYS_UNROLL for (int e = 0; e < Rows * Columns; ++e)
      f(sums[e / Columns][e % Columns], e / Columns, e % Columns);
}

}  // namespace botrys::detail::cpu

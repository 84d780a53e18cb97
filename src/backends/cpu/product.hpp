// Matrix products by register tiles, for matrices that are stored by rows.
#pragma once

#include "backends/cpu/prefetcher.hpp"
#include "backends/cpu/simd.hpp"

namespace botrys::detail::cpu {

/// A product of one shape, with its tiles chosen beforehand.
template <class T>
class Product {
 public:
  using Tile = void (*)(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, Index depth, Index lda,
                        Index ld);

  /// For one matrix in each lane.
  static Product in_lanes(int rows, int columns, int depth);
  /// For one square matrix, each row of which fills whole vectors.
  static Product by_rows(int n);

  /// c = a b
  void operator()(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, Prefetcher& prefetcher) const;

 private:
  template <class Left>
  static Product with(int rows, int ld, int depth, int lda);

  int rows_ = 0, depth_ = 0;
  int ld_ = 0, lda_ = 0;  ///< The vectors in a row of b or c, and in a row of a.
  int tall_ = 0, wide_ = 0;
  Index lines_ = 0;        ///< To prefetch with each tile.
  Tile tiles_[2][2] = {};  ///< By whether they are the last down, and the last across.
};

}  // namespace botrys::detail::cpu

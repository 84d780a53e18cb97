// Matrix products by register tiles, for matrices that are stored by rows.
#pragma once

#include "cpu/prefetcher.hpp"
#include "cpu/simd.hpp"

namespace botrys::detail::cpu {

/// The product of n x n matrices, with its tiles chosen beforehand.
template <class T>
class Product {
 public:
  using Tile = void (*)(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, Index n, Index pitch);

  /// For one matrix in each lane.
  static Product in_lanes(int n);
  /// For one matrix, each row of which fills whole vectors.
  static Product by_rows(int n);

  /// c = a b
  void operator()(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, Prefetcher& prefetcher) const;

 private:
  template <class Left>
  static Product with(int n, int pitch);

  int n_ = 0, pitch_ = 0;
  int tall_ = 0, wide_ = 0;
  Tile tiles_[2][2] = {};  ///< By whether they are the last down, and the last across.
};

}  // namespace botrys::detail::cpu

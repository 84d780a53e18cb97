// Taylor series of a matrix from a few of its powers (Paterson and Stockmeyer 1973), on any engine.
#pragma once

#include <botrys/algorithms/engine.hpp>

namespace botrys::detail {

/// 1 / k!, up to k = 23.
BOTRYS_INLINE double inverse_factorial(int k) {
  struct Table {
    double values[24] = {1};

    constexpr Table() {
      double factorial = 1;
      for (int i = 1; i < 24; ++i) values[i] = 1 / (factorial *= i);
    }
  };
  static constexpr Table table;
  return table.values[k];
}

/// The first Count powers of a matrix, in the slots from `First` on.
template <class Engine, int Count, int First>
struct Powers {
  using Matrix = typename Engine::Matrix;

  Engine& engine;
  Matrix powers[Count];

  BOTRYS_INLINE explicit Powers(Engine& own) : engine(own) {
    BOTRYS_UNROLL for (int k = 0; k < Count; ++k) powers[k] = engine.matrix(First + k);
  }

  BOTRYS_INLINE Matrix& operator[](int power) { return powers[power - 1]; }

  /// Scales the matrix and its square, which must be in place, and forms the others.
  BOTRYS_INLINE void complete(typename Engine::Real scale) {
    engine.each([&](auto at) BOTRYS_LAMBDA {
      powers[0][at] = scaled(scale, powers[0][at]);
      powers[1][at] = scaled(scale, scaled(scale, powers[1][at]));
    });
    BOTRYS_UNROLL for (int k = 2; k < Count; ++k) {
      engine.multiply(powers[k - 2], powers[1], powers[k]);
    }
  }

  /// Sets `sum` to the terms from the first power on, in `blocks` of Count. weight(block, k) is
  /// that of the power block * Count + k. It overwrites slot 0.
  template <class Weight>
  BOTRYS_INLINE void sum_up(int blocks, Weight weight, Matrix& sum) {
    auto product = engine.matrix(0);
    BOTRYS_ROLLED for (int block = blocks - 1; block >= 0; --block) {
      typename Engine::Real weights[Count];
      BOTRYS_UNROLL for (int k = 0; k < Count; ++k) weights[k] = weight(block, k + 1);
      const bool highest = block == blocks - 1;
      if (!highest) engine.multiply(powers[Count - 1], sum, product);
      engine.each([&](auto at) BOTRYS_LAMBDA {
        auto entry = highest ? typename Engine::Entry{} : product[at];
        BOTRYS_UNROLL for (int k = Count - 1; k >= 0; --k) {
          entry = add_scaled(entry, weights[k], powers[k][at]);
        }
        sum[at] = entry;
      });
    }
  }
};

}  // namespace botrys::detail

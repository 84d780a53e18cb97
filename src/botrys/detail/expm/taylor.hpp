// Taylor series of a matrix from a few of its powers (Paterson and Stockmeyer 1973), on any engine.
#pragma once

#include <botrys/detail/expm/engine.hpp>
#include <utility>

namespace botrys::detail {

template <int K>
inline constexpr double factorial = K* factorial<K - 1>;
template <>
inline constexpr double factorial<0> = 1;

template <int... K>
BOTRYS_INLINE double inverse_factorial(int k, std::integer_sequence<int, K...> /*all*/) {
  // A plain array, because nvcc leaves zeros in a static object that a constructor should fill.
  static constexpr double values[] = {1 / factorial<K>...};
  return values[k];
}

/// 1 / k!, up to k = 23.
BOTRYS_INLINE double inverse_factorial(int k) {
  return inverse_factorial(k, std::make_integer_sequence<int, 24>{});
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
    engine.each([&](auto at) BOTRYS_INLINED {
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
      engine.each([&](auto at) BOTRYS_INLINED {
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

// Products of 8 x 8 tiles of any scalar, on the FP64 tensor cores. There are none for full single
// precision.
#pragma once

#include "backends/gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// A lane's two entries of a tile (see Pair), in double and part by part.
template <class T>
struct Fragment {
  Pair pairs[parts<T>];

  static BOTRYS_DEVICE Fragment of(T even, T odd) {
    Fragment fragment{{{real_part(even), real_part(odd)}}};
    if constexpr (is_complex<T>) fragment.pairs[1] = {even.im, odd.im};
    return fragment;
  }

  BOTRYS_DEVICE T entry(int e) const {
    const auto part = [&](int p) BOTRYS_INLINED {
      return static_cast<RealOf<T>>(e == 0 ? pairs[p].even : pairs[p].odd);
    };
    T value = from_real<T>(part(0));
    if constexpr (is_complex<T>) value.im = part(1);
    return value;
  }

  /// Calls f(part of the sum, part of the left factor, Pair) for each real product by this.
  template <class F>
  BOTRYS_DEVICE void each_term(F f) const {
    BOTRYS_UNROLL for (int term = 0; term < parts<T> * parts<T>; ++term) {
      const int own = term / 2, left = term % 2;
      f(own ^ left, left, term == 3 ? Pair{-pairs[own].even, -pairs[own].odd} : pairs[own]);
    }
  }
};

/// sum += left * right
template <class T>
BOTRYS_DEVICE void add_tile_product(Fragment<T>& sum, Fragment<T> left, Fragment<T> right,
                                    int lane) {
  right.each_term([&](int s, int l, Pair factor)
                      BOTRYS_INLINED { multiply_tile(sum.pairs[s], left.pairs[l], factor, lane); });
}

/// The same for two tiles, one above the other.
template <class T>
BOTRYS_DEVICE void add_tile_products(Fragment<T>& upper_sum, Fragment<T>& lower_sum,
                                     Fragment<T> upper, Fragment<T> lower, Fragment<T> right,
                                     int lane) {
  right.each_term([&](int s, int l, Pair factor) BOTRYS_INLINED {
    multiply_tiles(upper_sum.pairs[s], lower_sum.pairs[s], upper.pairs[l], lower.pairs[l], factor,
                   lane);
  });
}

}  // namespace botrys::detail::gpu

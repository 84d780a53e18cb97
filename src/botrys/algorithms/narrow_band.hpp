// The sweeps of band.hpp, with the same roundings, for bands narrow enough that all which one step
// needs of the others stays in registers. The caller feeds them one row at a time.
#pragma once

#include <botrys/algorithms/band.hpp>

namespace botrys::detail {

/// For at most K diagonals below the main one, and 2 K above it in U.
template <int K, class T, class F, class Int>
struct NarrowSweeps {
  BandShape shape;
  Matrix<F> a;  ///< The factors, as a square.
  Matrix<Int> pivots;
  T waiting[K] = {}, known[2 * K] = {};

  /// Step j, from -K on, takes row j + K of the right-hand side, and gives row j of L^-1 P b.
  BOTRYS_INLINE T forward(int j, T entering) {
    const int below = j < 0 ? 0 : smaller(shape.below, shape.n - 1 - j);
    const auto offset = j < 0 ? std::remove_const_t<Int>{} : pivots(j, 0) - (j + 1);
    const T top = waiting[0];
    T u = top;
    BOTRYS_UNROLL for (int t = 1; t <= K; ++t) {
      const T entry = t < K ? waiting[t] : entering;
      u = select(offset == t, entry, u);
      waiting[t - 1] = select(offset == t, top, entry);
    }
    BOTRYS_UNROLL for (int t = 1; t <= K; ++t) {
      if (t <= below) waiting[t - 1] = subtract_product(waiting[t - 1], convert<T>(a(j + t, j)), u);
    }
    return u;
  }

  /// Step j, from the last down, takes that row back and gives unknown j.
  template <class By>
  BOTRYS_INLINE T backward(int j, T sum, By& by) {
    const int above = smaller(shape.reach(), shape.n - 1 - j);
    BOTRYS_UNROLL for (int t = 2 * K; t > 0; --t) {
      if (t <= above) sum = subtract_product(sum, convert<T>(a(j, j + t)), known[t - 1]);
      if (t < 2 * K) known[t] = known[t - 1];
    }
    return known[0] = by(convert<T>(a(j, j)))(sum);
  }
};

}  // namespace botrys::detail

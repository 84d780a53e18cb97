// Dividing by a pivot of any size, in a kernel that cannot hand its matrix to the team algorithm.
#pragma once

#include <botrys/algorithms/pivots.hpp>

#include "gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// Multiplies by the reciprocal, which does not wait for the step before, if that is safe.
template <class T>
struct Divisor {
  T pivot, inverse;

  static BOTRYS_DEVICE Divisor of(T pivot) {
    return {pivot, reciprocal(pivot, [](RealOf<T> x) BOTRYS_LAMBDA { return invert_ordinary(x); })};
  }

  BOTRYS_DEVICE T operator()(T x) const {
    return is_ordinary(size(pivot)) ? x * inverse : divide_by_odd_pivot(x, pivot);
  }
};

}  // namespace botrys::detail::gpu

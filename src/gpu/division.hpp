// Dividing by a pivot of any size, in a kernel that cannot hand its matrix to the team algorithm.
#pragma once

#include <botrys/algorithms/pivots.hpp>

#include "gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// Multiplies by the reciprocal, which does not wait for the step before, if that is safe.
struct ByOrdinaryPivot {
  template <class T>
  BOTRYS_DEVICE auto operator()(T pivot) const {
    const T inverse =
        reciprocal(pivot, [](RealOf<T> x) BOTRYS_LAMBDA { return invert_ordinary(x); });
    return [=](T x) BOTRYS_LAMBDA {
      return is_ordinary(size(pivot)) ? x * inverse : divide_by_odd_pivot(x, pivot);
    };
  }
};

}  // namespace botrys::detail::gpu

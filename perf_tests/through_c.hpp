// The dense calls as a C program makes them.
#pragma once

#include <botrys.h>

#include "inputs.hpp"

namespace perf {

/// What operations.cpp gives a call.
struct CArrays {
  botrys_array a, b, x, other, pivots, info, values, reals;
};

/// Nothing, for an operation that is not one call.
Run through_c(const std::string& operation, const CArrays& arrays);

template <class View>
botrys_array c_array(const View& view) {
  using T = typename View::value_type;
  botrys_array array{view.data(), BOTRYS_INT32, 0, static_cast<int>(View::rank), {}, {}};
  if constexpr (!std::is_integral_v<T>)
    array.type = BOTRYS_FLOAT + support::by_scalar<T>(0, 1, 2, 3);
  for (int axis = 0; axis < array.rank; ++axis) {
    array.extents[axis] = static_cast<Index>(view.extent(axis));
    array.strides[axis] = static_cast<Index>(view.stride(axis));
  }
  return array;
}

}  // namespace perf

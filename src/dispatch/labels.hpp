// The names of regions and kernels.
#pragma once

#include <botrys/core/options.hpp>
#include <string>

namespace botrys::detail {

/// What Kokkos Tools sees: "botrys::solve[gpu]".
inline std::string label_of(const char* call, Path path) {
  return std::string(call) + '[' + name(path) + ']';
}

}  // namespace botrys::detail

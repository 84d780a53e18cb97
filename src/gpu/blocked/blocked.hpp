// The kernels for matrices that are too large for one warp's registers, as dispatch sees them.
#pragma once

#include <botrys/core/function_problem.hpp>

#include "gpu/device.hpp"
#include "gpu/gpu.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

template <class Problem>
inline constexpr bool has_blocked = requires {
  requires Problem::has_blocked_kernel;
};

template <class Problem>
bool is_blocked(const Problem& problem) {
  return problem.n > tuning::gpu_limit;
}

/// Where a kernel is to run. With no label, it only says what it needs.
struct Target {
  const GpuSpace& exec;
  const std::string* label = nullptr;
  std::byte* workspace = nullptr;
};

/// Returns the bytes of workspace that it needs. Each kernel file specialises this for its problem.
template <class Problem>
std::size_t run_blocked(Target target, const Problem& problem);

/// The largest size of a function's matrices that the device has room for.
template <class T, Function Kind>
int largest_function(const Device& device);

}  // namespace botrys::detail::gpu

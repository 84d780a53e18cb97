// The kernels for matrices that are too large for one warp's registers, as dispatch sees them.
#pragma once

#include <botrys/core/function_problem.hpp>

#include "gpu/gpu.hpp"
#include "runtime/device.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

template <class Problem>
inline constexpr bool has_blocked = requires {
  requires Problem::has_blocked_kernel;
};

template <class Problem>
BOTRYS_INLINE int largest_extent(const Problem& problem) {
  return problem.n;
}

template <class T>
BOTRYS_INLINE int largest_extent(const QrProblem<T>& problem) {
  return larger(problem.rows, problem.columns);
}

template <class Problem>
bool is_blocked(const GpuSpace& /*exec*/, const Problem& problem) {
  return problem.n > tuning::gpu_limit;
}

template <class T>
bool is_blocked(const GpuSpace& exec, const QrProblem<T>& problem) {
  return largest_extent(problem) >
         (device_of(exec).fast_tiles ? tuning::gpu_lanes_qr : tuning::gpu_limit);
}

/// Whether the factors pass through a block once for each few columns, and are never held whole.
template <class T>
bool streams_factors(const SolveProblem<T>& problem) {
  return problem.factors.given && problem.batch.span == 1 &&
         tuning::gpu_streams_factors<T>(problem.n, problem.columns);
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

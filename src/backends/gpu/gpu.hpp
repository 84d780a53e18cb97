// A GPU kernel as the rest of the library sees it. Kernels are compiled without Kokkos, whose
// headers take longer to compile than most kernels do.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

#include "backends/name.hpp"
#include "runtime/hardware.hpp"

namespace botrys::detail::gpu {

/// As the Target of runtime/kernel_table.hpp.
struct Target {
  const void* exec;  ///< The GpuSpace.
  Device device;
  const char* label = nullptr;
  std::byte* workspace = nullptr;

  bool measuring() const { return label == nullptr; }
};

/// Launches a kernel, unless the target only measures, and returns the bytes of workspace that it
/// needs. Each kernel specialises this, in a file that is compiled once for each BOTRYS_SCALAR.
template <Name Kernel, class Problem>
std::size_t run(const Target& target, const Problem& problem);

struct Grid {
  Index blocks;
  std::size_t shared_bytes = 0;         ///< For shared_memory(). A kernel with any has no other.
  Index most_at_once = Index{1} << 22;  ///< HIP counts threads in 32 bits.
  int threads = 0;                      ///< Of a block, if they are fewer than the kernel's.
};

/// Launches a __global__ function(arguments, first block) on the instance's stream. Kokkos takes
/// longer over that, and would allow only 48 KB of shared memory.
void launch_function(const Target& target, const void* function, void* arguments, Grid grid);

/// Sets memory to zero, in the order of the instance's stream.
void clear(const Target& target, void* memory, std::size_t bytes);

/// The largest extent of a problem, in a form that a device can call.
template <class Problem>
BOTRYS_INLINE int largest_extent(const Problem& problem) {
  if constexpr (requires { problem.n; }) {
    return problem.n;
  } else {
    return problem.rows > problem.columns ? problem.rows : problem.columns;
  }
}

}  // namespace botrys::detail::gpu

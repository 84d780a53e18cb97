// Launches kernels on the instance's stream without Kokkos, which takes longer over it and would
// allow them only 48 KB of shared memory.
#pragma once

#include <algorithm>
#include <botrys/core/descriptor.hpp>
#include <stdexcept>
#include <string>

#include "gpu/intrinsics.hpp"
#include "runtime/device.hpp"

namespace botrys::detail::gpu {

struct Grid {
  Index blocks;
  std::size_t shared_bytes = 0;         ///< For shared_memory(). A kernel with any has no other.
  Index most_at_once = Index{1} << 22;  ///< HIP counts threads in 32 bits.
  int threads = 0;                      ///< Of a block, if they are fewer than the kernel's.
};

BOTRYS_DEVICE int this_thread() { return opaque(static_cast<int>(threadIdx.x)); }

BOTRYS_DEVICE std::byte* shared_memory() {
  // NOLINTNEXTLINE(clang-diagnostic-ignored-attributes): the linter reads this as host code
  extern __attribute__((shared)) __align__(16) std::byte dynamic_shared[];
  return opaque_shared(dynamic_shared);
}

#ifdef KOKKOS_ENABLE_HIP  // whose second bound counts something else
#define BOTRYS_BOUNDS(threads, blocks) __launch_bounds__(threads)
#else
#define BOTRYS_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#endif

template <class Kernel, class Arguments>
__global__ void BOTRYS_BOUNDS(Kernel::threads, Kernel::blocks)
    each_block(const Arguments arguments, Index first) {
  Kernel::run(arguments, first + blockIdx.x);
}

/// A Kernel has `threads`, `blocks` (that should fit on a multiprocessor), and run(arguments,
/// block).
template <class Kernel, class Arguments>
void launch(const GpuSpace& exec, const std::string& label, Arguments arguments, Grid grid) {
  const auto* kernel = reinterpret_cast<const void*>(&each_block<Kernel, Arguments>);
  make_current(exec);
  if (grid.shared_bytes > std::size_t{48} << 10) {
    check_launch(label, BOTRYS_RUNTIME(FuncSetAttribute)(
                            kernel, BOTRYS_RUNTIME(FuncAttributeMaxDynamicSharedMemorySize),
                            static_cast<int>(device_of(exec).shared_bytes)));
  }
  std::uint64_t id = 0;
  Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &id);
  for (Index first = 0; first < grid.blocks; first += grid.most_at_once) {
    void* parameters[] = {&arguments, &first};
    const auto blocks = static_cast<unsigned>(std::min(grid.most_at_once, grid.blocks - first));
    check_launch(label, BOTRYS_RUNTIME(LaunchKernel)(
                            kernel, blocks, grid.threads > 0 ? grid.threads : Kernel::threads,
                            parameters, grid.shared_bytes, stream_of(exec)));
  }
  Kokkos::Tools::endParallelFor(id);
}

}  // namespace botrys::detail::gpu

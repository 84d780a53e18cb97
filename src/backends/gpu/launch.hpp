// The entry point of every GPU kernel, and its launch.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <stdexcept>

#include "backends/gpu/gpu.hpp"
#include "backends/gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

BOTRYS_DEVICE int this_thread() { return opaque(static_cast<int>(threadIdx.x)); }

BOTRYS_DEVICE std::byte* shared_memory() {
  // NOLINTNEXTLINE(clang-diagnostic-ignored-attributes): the linter reads this as host code
  extern __attribute__((shared)) __align__(16) std::byte dynamic_shared[];
  return opaque_shared(dynamic_shared);
}

#ifdef __HIP__  // whose second bound counts something else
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
void launch(const Target& target, Arguments arguments, Grid grid) {
  if (grid.threads == 0) grid.threads = Kernel::threads;
  if (!target.measuring())
    launch_function(target, reinterpret_cast<const void*>(&each_block<Kernel, Arguments>),
                    &arguments, grid);
}

}  // namespace botrys::detail::gpu

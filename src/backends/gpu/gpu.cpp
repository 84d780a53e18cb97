// The part of a launch that needs the GPU's runtime.

#include "backends/gpu/gpu.hpp"
#include "runtime/device.hpp"

namespace botrys::detail::gpu {

void launch_function(const Target& target, const void* function, void* arguments, Grid grid) {
  const auto& exec = *static_cast<const GpuSpace*>(target.exec);
  make_current(exec);
  if (grid.shared_bytes > std::size_t{48} << 10) {
    check_launch(target.label,
                 BOTRYS_RUNTIME(FuncSetAttribute)(
                     function, BOTRYS_RUNTIME(FuncAttributeMaxDynamicSharedMemorySize),
                     static_cast<int>(target.device.shared_bytes)));
  }
  std::uint64_t id = 0;
  Kokkos::Tools::beginParallelFor(target.label, Kokkos::Tools::Experimental::device_id(exec), &id);
  for (Index first = 0; first < grid.blocks; first += grid.most_at_once) {
    void* parameters[] = {arguments, &first};
    const auto blocks = static_cast<unsigned>(smaller(grid.most_at_once, grid.blocks - first));
    check_launch(target.label,
                 BOTRYS_RUNTIME(LaunchKernel)(function, blocks, grid.threads, parameters,
                                              grid.shared_bytes, stream_of(exec)));
  }
  Kokkos::Tools::endParallelFor(id);
}

void clear(const Target& target, void* memory, std::size_t bytes) {
  clear(*static_cast<const GpuSpace*>(target.exec), target.label, memory, bytes);
}

}  // namespace botrys::detail::gpu

// The back end of the GPU kernels.
#pragma once

#include "backends/gpu/gpu.hpp"
#include "runtime/kernel_table.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail {

template <Name Kernel>
struct OnGpu {
  static constexpr const char* name = Kernel.text;
  static constexpr Path path = Path::gpu;
  template <class Exec>
  static constexpr bool runs_on = is_gpu<Exec>;

  template <class Exec, class Problem>
  static std::size_t run(const Target<Exec>& target, const Problem& problem) {
    const std::string label = target.measuring() ? std::string() : target.label();
    return gpu::run<Kernel>({&target.exec, gpu::device_of(target.exec),
                             target.measuring() ? nullptr : label.c_str(), target.workspace},
                            problem);
  }
};

/// Beyond a warp's registers, our kernels beat a vendor's only with FP64 tensor cores.
template <class Problem>
bool beats_gpu_vendor(const Problem& problem, const Context& context) {
  return problem.extents().front() <= tuning::gpu_limit || context.device.fast_tiles ||
         !context.vendor_competes;
}

}  // namespace botrys::detail

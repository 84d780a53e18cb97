// Launches kernels whose blocks each have a fixed number of successive jobs, one in each slot.
#pragma once

#include "gpu/launch.hpp"
#include "sizes.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// The jobs of one block.
struct Block {
  int thread;
  Index first_job;
  int jobs;
};

template <class Problem>
struct Jobs {
  Problem problem;
  Index count;
};

template <class Kernel>
struct InSlots {
  static constexpr int threads = Kernel::threads, blocks = Kernel::blocks;

  template <class Problem>
  static BOTRYS_DEVICE void run(const Jobs<Problem>& jobs, Index block) {
    const Index first = block * Kernel::slots;
    Kernel::run(jobs.problem,
                {this_thread(), first,
                 static_cast<int>(smaller<Index>(Kernel::slots, jobs.count - first))});
  }
};

/// A Kernel has `threads` and `blocks` as for launch(), `slots`, and run(problem, Block).
/// If it uses shared_memory(), it has the `bytes` of that.
template <class Kernel, class Problem>
void launch_in_slots(const GpuSpace& exec, const std::string& label, const Problem& problem,
                     Index jobs) {
  Grid grid{ceil_div<Index>(jobs, Kernel::slots)};
  if constexpr (requires { Kernel::bytes; }) grid.shared_bytes = Kernel::bytes;
  launch<InSlots<Kernel>>(exec, label, Jobs<Problem>{problem, jobs}, grid);
}

/// Launches KernelFor<n>, for an n that is known only at run time.
template <template <int> class KernelFor, class Problem>
void launch_by_size(const GpuSpace& exec, const std::string& label, const Problem& problem, int n) {
  with_size<tuning::gpu_limit>(n, [&]<int N>(Constant<N> /*size*/) {
    launch_in_slots<KernelFor<N>>(exec, label, problem, problem.batch.jobs());
  });
}

}  // namespace botrys::detail::gpu

// Launches kernels by blocks, which usually have a fixed number of successive jobs.
#pragma once

#include <algorithm>
#include <botrys/core/descriptor.hpp>
#include <string>
#include <utility>

#include "gpu/intrinsics.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// The jobs of one block.
struct Block {
  int thread;
  Index first_job;
  int jobs;
};

/// The bound rations registers as if the blocks were one. Kokkos would refuse a bound on their
/// number wherever shared memory holds fewer.
template <class Kernel>
using Policy =
    Kokkos::TeamPolicy<GpuSpace, Kokkos::LaunchBounds<Kernel::threads * Kernel::blocks, 1>>;

template <class Kernel, class Arguments>
struct EachBlock {
  Arguments arguments;
  Index first;

  KOKKOS_FUNCTION void operator()(
      [[maybe_unused]] const typename Policy<Kernel>::member_type& team) const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    // Kokkos calls this in a loop, out of which all that depends on the thread would be hoisted,
    // and then held in registers throughout.
    Kernel::run(arguments, first + team.league_rank(), opaque(team.team_rank()));
#endif
  }
};

/// A Kernel has `threads`, `blocks` (that should fit on a multiprocessor), and
/// run(arguments, block, thread).
template <class Kernel, class Arguments>
void launch_blocks(const GpuSpace& exec, const std::string& label, const Arguments& arguments,
                   Index blocks) {
  constexpr Index most = Index{1} << 23;  // HIP counts threads in 32 bits
  for (Index first = 0; first < blocks; first += most) {
    const Policy<Kernel> policy(exec, static_cast<int>(std::min(most, blocks - first)),
                                Kernel::threads, 1);
    Kokkos::parallel_for(label, without_waiting(policy),
                         EachBlock<Kernel, Arguments>{arguments, first});
  }
}

template <class Problem>
struct Jobs {
  Problem problem;
  Index count;
};

template <class Kernel>
struct OnJobs {
  static constexpr int threads = Kernel::threads, blocks = Kernel::blocks;

  template <class Problem>
  static BOTRYS_DEVICE void run(const Jobs<Problem>& jobs, Index block, int thread) {
    const Index first = block * Kernel::slots;
    Kernel::run(
        jobs.problem,
        {thread, first, static_cast<int>(smaller<Index>(Kernel::slots, jobs.count - first))});
  }
};

/// Here a Kernel has `slots` (jobs to a block) too, and run(problem, Block).
template <class Kernel, class Problem>
void launch(const GpuSpace& exec, const std::string& label, const Problem& problem) {
  const Index jobs = problem.batch.jobs();
  launch_blocks<OnJobs<Kernel>>(exec, label, Jobs<Problem>{problem, jobs},
                                ceil_div<Index>(jobs, Kernel::slots));
}

/// Launches KernelFor<n>, for an n that is known only at run time.
template <template <int> class KernelFor, class Problem>
void launch_by_size(const GpuSpace& exec, const std::string& label, const Problem& problem, int n) {
  [&]<int... I>(std::integer_sequence<int, I...>) {
    ((n == I + 1 ? launch<KernelFor<I + 1>>(exec, label, problem) : void()), ...);
  }
  (std::make_integer_sequence<int, tuning::gpu_limit>());
}

}  // namespace botrys::detail::gpu

// Launches a kernel that gives each block a fixed number of successive jobs.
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

template <class Kernel, class Problem>
struct Blocks {
  Problem problem;
  Index first_job, end_job;

  KOKKOS_FUNCTION void operator()(
      [[maybe_unused]] const typename Policy<Kernel>::member_type& team) const {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    const Index first = first_job + Index{team.league_rank()} * Kernel::slots;
    // Kokkos calls this in a loop, out of which all that depends on the thread would be hoisted,
    // and then held in registers throughout.
    Kernel::run(problem, {opaque(team.team_rank()), first,
                          static_cast<int>(smaller<Index>(Kernel::slots, end_job - first))});
#endif
  }
};

/// A Kernel has `threads`, `slots` (jobs to a block), `blocks` (that should fit on a
/// multiprocessor), and run(problem, block).
template <class Kernel, class Problem>
void launch(const GpuSpace& exec, const std::string& label, const Problem& problem) {
  constexpr Index most_jobs = (Index{1} << 23) * Kernel::slots;  // HIP counts threads in 32 bits
  const Index jobs = problem.batch.jobs();
  for (Index first = 0; first < jobs; first += most_jobs) {
    const Index end = std::min(jobs, first + most_jobs);
    const Policy<Kernel> policy(exec, static_cast<int>(ceil_div<Index>(end - first, Kernel::slots)),
                                Kernel::threads, 1);
    Kokkos::parallel_for(label, without_waiting(policy),
                         Blocks<Kernel, Problem>{problem, first, end});
  }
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

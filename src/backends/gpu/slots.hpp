// Launches kernels whose blocks each have a fixed number of successive work items, one in each
// slot.
#pragma once

#include "backends/gpu/launch.hpp"
#include "backends/sizes.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// The work items of one block.
struct Block {
  int thread;
  Index first_item;
  int items;
};

template <class Problem>
struct Items {
  Problem problem;
  Index count;
};

template <class Kernel>
struct InSlots {
  static constexpr int threads = Kernel::threads, blocks = Kernel::blocks;

  template <class Problem>
  static BOTRYS_DEVICE void run(const Items<Problem>& items, Index block) {
    const Index first = block * Kernel::slots;
    Kernel::run(items.problem,
                {this_thread(), first,
                 static_cast<int>(smaller<Index>(Kernel::slots, items.count - first))});
  }
};

/// A Kernel has `threads` and `blocks` as for launch(), `slots`, and run(problem, Block).
/// If it uses shared_memory(), it has the `bytes` of that.
template <class Kernel, class Problem>
void launch_in_slots(const Target& target, const Problem& problem, Index items) {
  Grid grid{ceil_div<Index>(items, Kernel::slots)};
  if constexpr (requires { Kernel::bytes; }) grid.shared_bytes = Kernel::bytes;
  launch<InSlots<Kernel>>(target, Items<Problem>{problem, items}, grid);
}

/// Launches KernelFor<n>, for an n that is known only at run time. It needs no workspace.
template <template <int> class KernelFor, class Problem>
std::size_t launch_by_size(const Target& target, const Problem& problem, int n) {
  with_size<tuning::gpu_limit>(n, [&]<int N>(Constant<N> /*size*/) {
    launch_in_slots<KernelFor<N>>(target, problem, problem.batch.items());
  });
  return 0;
}

}  // namespace botrys::detail::gpu

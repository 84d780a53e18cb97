// The second look on a GPU, for every path: a block takes one member after another. The host does
// not wait to learn whether there are any, so the kernel always starts, and usually ends at once.
#pragma once

#include <climits>

#include <algorithm>
#include <botrys/detail/gpu/caller_block.hpp>

#include "backends/gpu/gpu.hpp"
#include "backends/gpu/launch.hpp"
#include "backends/second_look/second_look.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

template <class Problem>
struct SecondLookKernel {
  static constexpr int threads = tuning::gpu_second_look_threads(INT_MAX), blocks = 1;

  struct Arguments {
    Doubtful<Problem> doubtful;
    std::byte* workspace;  ///< Null if the blocks work in shared memory.
    std::size_t bytes;
    Index teams;
  };

  /// Doubtful members often lie together, so each block takes several short runs of the batch.
  static BOTRYS_DEVICE void run(const Arguments& all, Index block) {
    if (!all.doubtful.problem.doubts.any()) return;
    const Arguments own = all;  // whose address is taken, which may cost a copy
    Arena arena(own.workspace == nullptr ? shared_memory() : own.workspace + block * own.bytes);
    SecondLook<Problem> look(own.doubtful.problem, arena);
    const Index size = own.doubtful.batch.size(), length = ceil_div(size, 8 * own.teams);
    for (Index first = block * length; first < size; first += own.teams * length)
      own.doubtful.settle(CallerBlock(), look, first, smaller(first + length, size));
  }
};

template <class Problem>
std::size_t look_again(const Target& target, const Doubtful<Problem>& doubtful) {
  Arena arena;
  const int threads =
      tuning::gpu_second_look_threads(SecondLook<Problem>(doubtful.problem, arena).size());
  const std::size_t bytes = larger(arena.used(), Arena::alignment);
  const bool on_chip = bytes <= tuning::gpu_team_scratch;
  const Index resident = Index{target.device.multiprocessors} * SecondLookKernel<Problem>::threads /
                         threads,
              have_room = static_cast<Index>(tuning::workspace_budget / 2 / bytes);
  const Index teams = larger<Index>(1, std::min({doubtful.batch.size(), resident, have_room}));
  using Kernel = SecondLookKernel<Problem>;
  launch<Kernel>(
      target,
      typename Kernel::Arguments{doubtful, on_chip ? nullptr : target.workspace, bytes, teams},
      {.blocks = teams, .shared_bytes = on_chip ? bytes : 0, .threads = threads});
  return on_chip ? 0 : teams * bytes;
}

#define BOTRYS_GPU_SECOND_LOOK(Problem)                                                     \
  template <>                                                                               \
  std::size_t run<"second look">(const Target& target, const Doubtful<Problem>& doubtful) { \
    return look_again(target, doubtful);                                                    \
  }

}  // namespace botrys::detail::gpu

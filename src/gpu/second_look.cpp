// The second look on a GPU, for every path: a block takes one member after another. The host does
// not wait to learn whether there are any, so the kernel always starts, and usually ends at once.
#include <botrys/gpu/caller_block.hpp>

#include "gpu/gpu.hpp"
#include "gpu/launch.hpp"
#include "ops/second_looks.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {
namespace {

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

}  // namespace

template <class Problem>
std::size_t look_again(const GpuSpace& exec, const std::string* label,
                       const Doubtful<Problem>& doubtful, std::byte* workspace) {
  Arena arena;
  const int threads =
      tuning::gpu_second_look_threads(SecondLook<Problem>(doubtful.problem, arena).size());
  const std::size_t bytes = larger(arena.used(), Arena::alignment);
  const bool on_chip = bytes <= tuning::gpu_team_scratch;
  const Index resident = Index{device_of(exec).multiprocessors} *
                         SecondLookKernel<Problem>::threads / threads,
              have_room = static_cast<Index>(tuning::workspace_budget / 2 / bytes);
  const Index teams = larger<Index>(1, std::min({doubtful.batch.size(), resident, have_room}));
  if (label != nullptr) {
    using Kernel = SecondLookKernel<Problem>;
    launch<Kernel>(
        exec, *label,
        typename Kernel::Arguments{doubtful, on_chip ? nullptr : workspace, bytes, teams},
        {.blocks = teams, .shared_bytes = on_chip ? bytes : 0, .threads = threads});
  }
  return on_chip ? 0 : teams * bytes;
}

#define BOTRYS_INSTANTIATE(Problem)                                                              \
  template std::size_t look_again(const GpuSpace&, const std::string*, const Doubtful<Problem>&, \
                                  std::byte*);
BOTRYS_FOR_EACH_SECOND_LOOK(BOTRYS_INSTANTIATE, BOTRYS_SCALAR)

}  // namespace botrys::detail::gpu

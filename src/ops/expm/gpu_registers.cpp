// The relatives of expm on a GPU, and expm itself where a block has one matrix. They do so much for
// each byte that matrices go straight to registers.
#include <botrys/detail/gpu/caller_block.hpp>
#include <utility>
#include "ops/expm/team_accessor.hpp"

#include "backends/gpu/launch.hpp"
#include "backends/gpu/lookahead.hpp"
#include "ops/expm/gpu_thread_engine.hpp"
#include "ops/expm/gpu_tile_engine.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

/// One thread has a whole work item, padded to N x N.
template <ExpmKind Kind, int N>
struct ByThreads {
  using Engine = ThreadEngine<T, N>;
  static constexpr int threads = 64, blocks = 4, items = threads;
  static constexpr std::size_t bytes = threads / warp_size * sizeof(typename Engine::Tray);

  static BOTRYS_DEVICE void run(const FunctionProblem<T, Kind>& problem, Index block) {
    const Index item = block * threads + threadIdx.x;
    if (item >= problem.batch.items()) return;
    T matrices[Algorithm<Kind>::slots * N * N];
    RealOf<T> vectors[engine_vectors * N];
    auto* trays = reinterpret_cast<typename Engine::Tray*>(shared_memory());
    Engine engine{{{}, matrices, vectors},
                  trays[threadIdx.x / warp_size],
                  static_cast<int>(threadIdx.x % warp_size),
                  N > 2 ? N : problem.n};
    run_algorithm<tuning::cpu_vector_cost>(problem, item, engine, SerialTeam{}, N);
  }
};

/// A block has one work item, on the tensor cores.
template <ExpmKind Kind, tuning::GpuTiling Tiling>
struct ByTiles {
  using Engine = TileEngine<T, Tiling>;
  static constexpr int threads = Tiling.warps() * warp_size, blocks = Tiling.blocks, items = 1;
  static constexpr std::size_t bytes = sizeof(typename Engine::Shared) + Engine::slot_bytes;

  static BOTRYS_DEVICE void run(const FunctionProblem<T, Kind>& problem, Index item) {
    auto* shared = reinterpret_cast<typename Engine::Shared*>(shared_memory());
    Engine engine(*shared, shared + 1, threadIdx.x, problem.n);
    const Index later = item + tuning::gpu_lead(Tiling.size, sizeof(T));
    prefetch_item(problem.a, problem.batch, later, problem.n);
    if (Kind == ExpmKind::frechet) prefetch_item(problem.b, problem.batch, later, problem.n);
    run_algorithm<tuning::gpu_vector_cost>(problem, item, engine, CallerBlock(), Tiling.size);
  }
};

/// Calls f(kernel, size) for each size, from the smallest on, until it returns true.
template <ExpmKind Kind, std::size_t I = 0, class F>
void find_kernel(F f) {
  constexpr auto tilings = tuning::gpu_function_tilings<T, Kind>();
  if constexpr (I < tilings.size()) {
    constexpr tuning::GpuTiling tiling = tilings[I];
    using Kernel =
        std::conditional_t<tiling.down == 0, ByThreads<Kind, tiling.size>, ByTiles<Kind, tiling>>;
    if (!f(std::type_identity<Kernel>{}, tiling.size)) find_kernel<Kind, I + 1>(f);
  }
}

template <ExpmKind Kind>
void launch_first_fitting(const Target& target, const FunctionProblem<T, Kind>& problem) {
  find_kernel<Kind>([&]<class Kernel>(std::type_identity<Kernel> /*type*/, int size) {
    if (problem.n <= size)
      launch<Kernel>(target, problem,
                     {ceil_div<Index>(problem.batch.items(), Kernel::items), Kernel::bytes});
    return problem.n <= size;
  });
}

}  // namespace

template <class Scalar, ExpmKind Kind>
int largest_function(const Device& device) {
  int largest = tuning::gpu_limit;
  find_kernel<Kind>([&]<class Kernel>(std::type_identity<Kernel> /*type*/, int size) {
    const bool fits = std::cmp_less_equal(Kernel::bytes, device.shared_bytes);
    if (fits) largest = larger(largest, size);
    return !fits;
  });
  return largest;
}

#define BOTRYS_INSTANTIATE(Problem)                                               \
  template int largest_function<T, Problem<T>::kind>(const Device&);              \
  template <>                                                                     \
  std::size_t run<"registers">(const Target& target, const Problem<T>& problem) { \
    launch_first_fitting(target, problem);                                        \
    return 0;                                                                     \
  }
BOTRYS_INSTANTIATE(ExpmProblem)
BOTRYS_FOR_EACH_RELATIVE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::gpu

// expm with a whole block of threads for each matrix, which goes straight to their registers.
#include <botrys/algorithms/expm.hpp>
#include <botrys/algorithms/team_matrices.hpp>

#include "gpu/blocked/blocked.hpp"
#include "gpu/lookahead.hpp"
#include "gpu/native_launch.hpp"
#include "gpu/tile_engine.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuTiling Tiling>
struct BlockedExpm {
  using Engine = TileEngine<T, Tiling>;
  static constexpr int threads = Tiling.warps() * warp_size, blocks = Tiling.blocks;
  static constexpr std::size_t bytes = sizeof(typename Engine::Shared) + Engine::slot_bytes;

  static BOTRYS_DEVICE void run(const ExpmProblem<T>& problem, Index job) {
    auto* shared = reinterpret_cast<typename Engine::Shared*>(shared_memory());
    Engine engine(*shared, reinterpret_cast<T*>(shared + 1), threadIdx.x, problem.n);
    auto a = engine.load(problem.a[problem.batch.source(job)]);
    prefetch_job(problem.a, problem.batch, job + tuning::gpu_lead(Tiling.size, sizeof(T)),
                 problem.n);
    const int code = exponentiate(engine, a);
    for_each_member(problem.batch, job, [&](Member member) BOTRYS_LAMBDA {
      engine.store(a, problem.f[member]);
      if (threadIdx.x == 0) report(problem.info, member, code);
    });
  }
};

/// Calls f(BlockedExpm) for each tiling, from the smallest on, until it returns true.
template <std::size_t I = 0, class F>
void find_kernel(F f) {
  constexpr auto tilings = tuning::gpu_blocked_tilings<T>();
  if constexpr (I < tilings.size()) {
    if (!f(BlockedExpm<tilings[I]>{}, tilings[I].size)) find_kernel<I + 1>(f);
  }
}

}  // namespace

template <>
int largest_expm<T>(const Device& device) {
  int largest = tuning::gpu_limit;
  find_kernel([&]<class Kernel>(Kernel /*type*/, int size) {
    if (Kernel::bytes <= device.shared_bytes) largest = size;
    return largest != size;
  });
  return largest;
}

template <>
std::size_t run_blocked(Target target, const ExpmProblem<T>& problem) {
  find_kernel([&]<class Kernel>(Kernel /*type*/, int size) {
    if (problem.n <= size && target.label != nullptr)
      launch_natively<Kernel>(target.exec, *target.label, problem,
                              {problem.batch.jobs(), Kernel::bytes});
    return problem.n <= size;
  });
  return 0;
}

}  // namespace botrys::detail::gpu

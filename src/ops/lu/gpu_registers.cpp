// lu_factor and the determinants up to n = 32 on a GPU; see gpu_getrf_registers.hpp.

#include "backends/gpu/gpu.hpp"
#include "backends/second_look/gpu.hpp"
#include "ops/lu/gpu_getrf_registers.hpp"
#include "ops/lu/second_look.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuSolveClass Class>
struct LuKernel : Group<T, Class> {
  using Own = Group<T, Class>;

  static BOTRYS_DEVICE void run(const LuProblem<T>& problem, Block block) {
    const Batch& batch = problem.batch;
    const Own group(block, problem.n);
    group.start_load(problem.a, batch);
    finish_copies();
    group.transform(problem.a, batch);
    RegisterLu<Own, Goal::factors> lu(group);
    lu.factor();
    const bool sound = lu.finish(), leads = group.has_item && group.lane == 0;
    if (leads && !sound) problem.doubts.raise(batch, group.item);

    if (problem.lu.data == nullptr) {
      if (!leads || !sound) return;
      const auto product = determinant_of(group.matrix(), group.indices, problem.n);
      for_each_member(batch, group.item,
                      [&](Member member) { store_determinant(problem, member, product); });
      return;
    }
    const bool* withheld = group.withhold(!sound);
    const Index sharers = batch.sharers();
    BOTRYS_ROLLED for (Index sharer = 0; sharer < sharers; ++sharer) {
      group.stage.store(problem.lu, batch, sharer, problem.n, problem.n, {}, withheld);
      const Member member = batch.member(group.item, sharer);
      if (!group.has_item || !member) continue;
      group.each_row([&](int, int k) BOTRYS_INLINED {
        if (k < problem.n) problem.pivots[member](k, 0) = group.indices[k];
      });
      if (leads) report(problem.info, member, status::success);
    }
  }
};

template <int Size>
using KernelFor = LuKernel<tuning::gpu_solve_class<T>(Size, tuning::GpuWork::lu)>;

}  // namespace

template <>
std::size_t run<"registers">(const Target& target, const LuProblem<T>& problem) {
  return launch_by_size<KernelFor>(target, problem, problem.n);
}

BOTRYS_GPU_SECOND_LOOK(LuProblem<T>)

}  // namespace botrys::detail::gpu

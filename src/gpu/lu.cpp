// lu_factor and the determinants on a GPU.

#include "gpu/gpu.hpp"
#include "gpu/register_lu.hpp"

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
    const bool sound = lu.finish(), leads = group.has_job && group.lane == 0;
    if (leads && !sound) problem.doubts.raise(batch, group.job);

    if (problem.lu.data == nullptr) {
      if (!leads || !sound) return;
      const auto product = determinant_of(group.scratch().from_column(0), group.indices, problem.n);
      for_each_member(batch, group.job,
                      [&](Member member) { store_determinant(problem, member, product); });
      return;
    }
    const bool* withheld = group.withhold(!sound);
    const Index turns = batch.turns();
    BOTRYS_ROLLED for (Index turn = 0; turn < turns; ++turn) {
      group.stage.store(problem.lu, batch, turn, problem.n, problem.n, {}, withheld);
      const Member member = batch.member(group.job, turn);
      if (!group.has_job || !member) continue;
      group.each_row([&](int, int k) BOTRYS_LAMBDA {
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
void run(const GpuSpace& exec, const std::string& label, const LuProblem<T>& problem) {
  launch_by_size<KernelFor>(exec, label, problem, problem.n);
}

}  // namespace botrys::detail::gpu

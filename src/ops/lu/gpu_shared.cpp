// lu_factor and the determinants beyond n = 32 on a GPU; see gpu_getrf_shared.hpp.
#include "ops/lu/gpu_getrf_shared.hpp"
#include "ops/lu/results.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuSharedClass Class>
struct BlockedLu : SharedMatrix<T, Class> {
  static BOTRYS_DEVICE void run(const SharedArguments<LuProblem<T>>& arguments, Index item) {
    const LuProblem<T>& problem = arguments.problem;
    const SharedMatrix<T, Class> smem(arguments);
    const Member source = problem.batch.source(item);

    smem.start_load(problem.a, problem.batch, item, source);
    smem.finish_load(problem.a, source);
    if (!getrf_shared<false>(smem, problem.a, source)) {
      if (smem.thread == 0) problem.doubts.raise(problem.batch, item);
      return;
    }
    for_each_member(problem.batch, item, [&](Member member) BOTRYS_INLINED {
      if (problem.lu.data != nullptr) smem.store(problem.lu[member]);
      if (smem.warp == 0)
        store_all_but_factors(smem.team(), problem, member, smem.matrix(), smem.records->indices);
    });
  }
};

}  // namespace

template <>
std::size_t run<"shared memory">(const Target& target, const LuProblem<T>& problem) {
  return launch_on_shared<BlockedLu, 1>(target, problem);
}

}  // namespace botrys::detail::gpu

// lu_factor and the determinants on a Sheet.
#include "gpu/blocked/lu.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuSheetClass Class>
struct BlockedLu : Sheet<T, Class> {
  static BOTRYS_DEVICE void run(const SheetArguments<LuProblem<T>>& arguments, Index job) {
    const LuProblem<T>& problem = arguments.problem;
    const Sheet<T, Class> sheet(arguments);
    const Member source = problem.batch.source(job);

    sheet.start_load(problem.a, problem.batch, job, source);
    sheet.finish_load(problem.a, source);
    if (!factor_sheet<false>(sheet, problem.a, source)) {
      if (sheet.thread == 0) problem.doubts.raise(problem.batch, job);
      return;
    }
    for_each_member(problem.batch, job, [&](Member member) BOTRYS_LAMBDA {
      if (problem.lu.data != nullptr) sheet.store(problem.lu[member]);
      if (sheet.warp == 0) store_all_but_factors(sheet.team(), problem, member, sheet.scratch());
    });
  }
};

}  // namespace

template <>
std::size_t run_blocked(Target target, const LuProblem<T>& problem) {
  return run_on_sheets<BlockedLu, 1>(target, problem);
}

}  // namespace botrys::detail::gpu

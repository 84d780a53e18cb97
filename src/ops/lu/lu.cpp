// lu_factor (getrf) and the determinants: their kernels and their checks.
#include <botrys/lu.hpp>

#include "backends/backends.hpp"
#include "ops/lu/team.hpp"
#include "ops/lu/vendor.hpp"

namespace botrys::detail {

template <class T>
Table<LuProblem<T>> table_of(const LuProblem<T>& /*problem*/) {
  using Problem = LuProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      {OnCpu<"interleaved", "per matrix">{}, tuning::cpu_per_matrix_lu_from - 1,
       [](const Problem& p, const Context&) { return fills_lanes(p); }},
      {OnCpu<"per matrix">{}, 256},
      {OnGpu<"registers">{}, tuning::gpu_limit},
      {OnGpu<"shared memory">{}, 256, beats_gpu_vendor},
      {ByVendor{}},
      {ByTeam{}}};
  return {kernels, TunedSecondLook<Problem>{}};
}

BOTRYS_INSTANTIATE_TABLE(LuProblem)

template <class Exec>
void dispatch(const Exec& exec, LuArguments arguments, const Options& options) {
  Operand &a = arguments.a, &lu = arguments.lu, &pivots = arguments.pivots, &info = arguments.info;
  Operand &determinant = arguments.determinant, &log_abs = arguments.log_abs;
  const PatternInfo* pattern = arguments.pattern;
  Call call(exec,
            pattern != nullptr ? "botrys::sparse::lu_factor"
            : lu               ? "botrys::lu_factor"
            : log_abs          ? "botrys::log_determinant"
                               : "botrys::determinant",
            options);
  Operand gamma = call.held(arguments.gamma, arguments.scalar);
  const int n = call.square(a, pattern);
  call.shape(lu, n, n, a);
  call.shape(pivots, n, 1, a);
  if (lu) {
    call.take({&a, &gamma}, {{&lu, pattern == nullptr ? &a : nullptr}, {&pivots}, {&info}});
  } else {
    call.take({&a}, {{&determinant}, {&log_abs}});
  }
  const Batch& batch = call.arrange({&a, &gamma}, tuning::copies_per_item);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return LuProblem<T>{batch,
                        {a.as<const T>(), gamma.as<const T>(), false,
                         pattern == nullptr ? Sparsity{} : pattern->plain},
                        lu.as<T>(),
                        pivots.as<int>(),
                        info.as<int>(),
                        determinant.as<T>(),
                        log_abs.as<RealOf<T>>(),
                        n};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(LuArguments)

}  // namespace botrys::detail

#include <botrys/lu.hpp>

#include "dispatch/call.hpp"

namespace botrys::detail {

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
  call.choose_path({n}, solve_crossovers(pattern));
  const Batch& batch = call.arrange({&a, &gamma}, tuning::copies_per_job);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const LuProblem<T> problem{batch,
                               {a.as<const T>(), gamma.as<const T>(), false,
                                pattern == nullptr ? Sparsity{} : pattern->plain},
                               lu.as<T>(),
                               pivots.as<int>(),
                               info.as<int>(),
                               determinant.as<T>(),
                               log_abs.as<RealOf<T>>(),
                               n};
    return Launch(exec, problem, call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec) template void dispatch(const Exec&, LuArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

#include <botrys/expm.hpp>

#include "dispatch/batches.hpp"
#include "dispatch/paths.hpp"
#include "dispatch/subsets.hpp"

namespace botrys::detail {
namespace {

constexpr const char* call_name = "botrys::expm";

template <class Exec>
Plan dispatch(const Exec& exec, ExpmCall call, const ExpmOptions& options, bool execute) {
  const Checks checks(call_name, call.f);
  const Operand only = as_operand(options.only.selection());
  const int n = checks.square(call.a);
  checks.same_matrix_shape(call.a, call.f);
  checks.input(call.a);
  checks.output(call.f, {&only}, &call.a);
  checks.output(call.info, {&call.a, &call.f, &only});
  check_memory<Exec>(checks, options.only);

  const Path path = choose_path<Exec>(checks, options.path, n,
                                      is_gpu<Exec> ? tuning::gpu_limit : tuning::cpu_expm_limit);
  Batch batch =
      arrange_batch(call.f, call.a, options.only.selection(), {&call.a, &call.f, &call.info});
  divide_spans(batch, wanted_jobs(exec, path), tuning::copies_per_exponential);
  const bool in_place = call.f.data == call.a.data;

  return with_scalar(call.scalar, [&]<class T>(T /*type*/) {
    const ExpmProblem<T> problem{batch, call.a.as<const T>(), call.f.as<T>(), call.info.as<int>(),
                                 n};
    const Launch launch(exec, problem, path);
    const Plan plan{path, std::max(launch.workspace_bytes(), subset_workspace(batch, in_place))};
    if (execute) {
      const CallScope scope(call_name, path);
      check_subset(exec, call_name, batch, in_place);
      launch.run(call_name, lease_workspace(exec, launch.workspace_bytes()).data);
    }
    return plan;
  });
}

}  // namespace

template <class Exec>
void run(const Exec& exec, ExpmCall call, const ExpmOptions& options) {
  dispatch(exec, call, options, true);
}

template <class Exec>
Plan plan(const Exec& exec, ExpmCall call, const ExpmOptions& options) {
  return dispatch(exec, call, options, false);
}

#define BOTRYS_INSTANTIATE(Exec)                                \
  template void run(const Exec&, ExpmCall, const ExpmOptions&); \
  template Plan plan(const Exec&, ExpmCall, const ExpmOptions&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

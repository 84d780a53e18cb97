#include <botrys/solve.hpp>
#include <utility>

#include "dispatch/batches.hpp"
#include "dispatch/paths.hpp"
#include "dispatch/solve_slices.hpp"
#include "dispatch/subsets.hpp"

namespace botrys::detail {
namespace {

constexpr const char* call_name = "botrys::solve";

template <class Exec>
Plan dispatch(const Exec& exec, SolveCall call, const SolveOptions& options, bool execute) {
  const Checks checks(call_name, call.x);
  const Operand only = as_operand(options.only.selection());
  const int n = checks.square(call.a);
  checks.same_rows(call.a, call.b);
  checks.same_matrix_shape(call.b, call.x);
  checks.input(call.a);
  checks.input(call.b);
  checks.output(call.x, {&call.a, &only}, &call.b);
  checks.output(call.info, {&call.a, &call.b, &call.x, &only});
  check_memory<Exec>(checks, options.only);

  const Index columns = call.x.extent[Operand::column];
  const int limit = is_gpu<Exec> ? tuning::gpu_limit : tuning::cpu_solve_limit;
  const Path path = choose_path<Exec>(checks, options.path, n, columns > 0 ? limit : 0);
  if (options.op != Op::none)
    std::swap(call.a.stride[Operand::row], call.a.stride[Operand::column]);
  Batch batch = arrange_batch(call.x, call.a, options.only.selection(),
                              {&call.a, &call.b, &call.x, &call.info});
  const Index least_columns = tuning::least_columns(n);
  divide_spans(batch, wanted_jobs(exec, path),
               ceil_div(least_columns, std::max<Index>(columns, 1)));
  const bool in_place = call.x.data == call.b.data;

  return with_scalar(call.scalar, [&]<class T>(T /*type*/) {
    const SolveProblem<T> problem{batch,
                                  call.a.as<const T>(),
                                  call.b.as<const T>(),
                                  call.x.as<T>(),
                                  call.info.as<int>(),
                                  columns,
                                  n,
                                  options.op == Op::adjoint};
    const SlicedSolve launch(exec, problem, path);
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
void run(const Exec& exec, SolveCall call, const SolveOptions& options) {
  dispatch(exec, call, options, true);
}

template <class Exec>
Plan plan(const Exec& exec, SolveCall call, const SolveOptions& options) {
  return dispatch(exec, call, options, false);
}

#define BOTRYS_INSTANTIATE(Exec)                                  \
  template void run(const Exec&, SolveCall, const SolveOptions&); \
  template Plan plan(const Exec&, SolveCall, const SolveOptions&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

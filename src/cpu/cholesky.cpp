// cholesky_factor on the CPU: the choice between two kernels that round alike.
#include "cpu/cholesky_columns.hpp"
#include "cpu/cholesky_lanes.hpp"
#include "cpu/kernel.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

template <>
Needs run(const CholeskyProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  using OneByOne = FirstOf<ColumnsCholesky<T>>;
  if (problem.n >= tuning::cpu_columns_cholesky_from && !problem.a.interleaved())
    return OneByOne::run(problem, jobs, scratch);
  return run_in_groups<FirstOf<LanesCholesky<T>>, OneByOne>(problem, problem.n, jobs, scratch);
}

}  // namespace botrys::detail::cpu

// cholesky_factor on the CPU: the choice between two kernels that round alike.
#include "cpu/cholesky_columns.hpp"
#include "cpu/cholesky_lanes.hpp"
#include "cpu/kernel.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

template <>
Needs run(const CholeskyProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  using Kernels = LanesOr<FirstOf<LanesCholesky<T>>, FirstOf<ColumnsCholesky<T>>>;
  const bool in_lanes = problem.n < tuning::cpu_columns_cholesky_from || problem.a.interleaved();
  return Kernels::run(problem, problem.n, in_lanes, jobs, scratch);
}

}  // namespace botrys::detail::cpu

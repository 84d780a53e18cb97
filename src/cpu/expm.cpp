// expm on the CPU: the choice between its two kernels.
#include "cpu/expm_kernels.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <>
Needs run(const ExpmProblem<BOTRYS_SCALAR>& problem, JobRange jobs, std::byte* scratch) {
  Arena arena(scratch);
  const int jobs_in_step = tuning::cpu_expm_in_lanes(problem.n, width<BOTRYS_SCALAR>)
                               ? expm_in_lanes(problem, jobs, arena)
                               : expm_by_rows(problem, jobs, arena);
  return {arena.used(), jobs_in_step};
}

}  // namespace botrys::detail::cpu

// expm on the CPU: the choice between its two kernels.
#include "cpu/expm_kernels.hpp"
#include "tuning.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T>
int choose_and_run(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena) {
  return tuning::cpu_expm_in_lanes(problem.n, width<T>) ? expm_in_lanes(problem, jobs, arena)
                                                        : expm_by_rows(problem, jobs, arena);
}

}  // namespace

template <>
Needs needs(const ExpmProblem<BOTRYS_SCALAR>& problem) {
  Arena arena;
  const int jobs_in_step = choose_and_run(problem, {0, 0}, arena);
  return {arena.used(), jobs_in_step};
}

template <>
void run(const ExpmProblem<BOTRYS_SCALAR>& problem, JobRange jobs, std::byte* scratch) {
  Arena arena(scratch);
  choose_and_run(problem, jobs, arena);
}

}  // namespace botrys::detail::cpu

// The exponential family on the CPU: the choice between its two kernels.
#include "cpu/function_kernels.hpp"
#include "cpu/simd.hpp"
#include "instantiate.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class Problem>
Needs run(const Problem& problem, JobRange jobs, std::byte* scratch) {
  Arena arena(scratch);
  const int jobs_in_step = tuning::cpu_expm_in_lanes(problem.n, width<BOTRYS_SCALAR>)
                               ? run_in_lanes(problem, jobs, arena)
                               : run_by_rows(problem, jobs, arena);
  return {arena.used(), jobs_in_step};
}

#define BOTRYS_INSTANTIATE(T, Problem) template Needs run(const Problem<T>&, JobRange, std::byte*);
BOTRYS_FOR_EACH_FUNCTION(BOTRYS_INSTANTIATE, BOTRYS_SCALAR)

}  // namespace botrys::detail::cpu

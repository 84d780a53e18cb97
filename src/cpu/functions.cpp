// The exponential family on the CPU: the choice between its two kernels.
#include "cpu/function_kernels.hpp"
#include "cpu/simd.hpp"
#include "instantiate.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class Problem>
Needs run(const Problem& problem, JobRange jobs, std::byte* scratch) {
  constexpr int w = width<BOTRYS_SCALAR>;
  const bool in_lanes = tuning::cpu_expm_in_lanes(problem.n, w);
  const Batch& batch = problem.batch;
  Problem own = problem;
  // Jobs that share one A would each pass through all of memory. They take a stretch of it instead.
  if (batch.span > 1 && batch.outer == 1 && !batch.only && jobs.begin < jobs.end) {
    const Index first = jobs.begin * batch.inner / batch.copies;
    own = part_of(problem, first, jobs.end * batch.inner / batch.copies - first);
    own.batch.copies = in_lanes ? smaller<Index>(w, own.batch.inner) : 1;
    jobs = {0, own.batch.copies};
  }
  Arena arena(scratch);
  const int jobs_in_step =
      in_lanes ? run_in_lanes(own, jobs, arena) : run_by_rows(own, jobs, arena);
  return {arena.used(), jobs_in_step};
}

#define BOTRYS_INSTANTIATE(T, Problem) template Needs run(const Problem<T>&, JobRange, std::byte*);
BOTRYS_FOR_EACH_FUNCTION(BOTRYS_INSTANTIATE, BOTRYS_SCALAR)

}  // namespace botrys::detail::cpu

// How an operation joins the CPU path. A kernel is a class with a constructor from the problem and
// an Arena, jobs_in_step(), and run(jobs). The operation's file specialises cpu::run for its
// problem, in the scalar BOTRYS_SCALAR, by the functions here. Its kernels must all round alike.
#pragma once

#include <botrys/core/arena.hpp>

#include "cpu/cpu.hpp"
#include "cpu/simd.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

/// Takes the first kernel that suits(problem), or else the last.
template <class Kernel, class... Others, class Problem>
Needs run_first_of(const Problem& problem, JobRange jobs, std::byte* scratch) {
  if constexpr (sizeof...(Others) > 0) {
    if (!Kernel::suits(problem)) return run_first_of<Others...>(problem, jobs, scratch);
  }
  Arena arena(scratch);
  Kernel kernel(problem, arena);
  if (!arena.measuring()) kernel.run(jobs);
  return {larger(arena.used(), Arena::alignment), kernel.jobs_in_step()};
}

/// The same as a type.
template <class... Kernels>
struct FirstOf {
  template <class Problem>
  static Needs run(const Problem& problem, JobRange jobs, std::byte* scratch) {
    return run_first_of<Kernels...>(problem, jobs, scratch);
  }
};

/// Lanes take as long for one job as for a whole group. So a last few, if their matrices are of
/// size n, go to a kernel that has SIMD within each. The needs do not depend on the number of jobs.
template <class InLanes, class OneByOne, template <class> class Problem, class T>
Needs run_in_groups(const Problem<T>& problem, int n, JobRange jobs, std::byte* scratch) {
  const int few = tuning::cpu_few_jobs(n, width<T>);
  if (few == 0) return InLanes::run(problem, jobs, scratch);
  const Index rest = (jobs.end - jobs.begin) % width<T>,
              cut = rest <= few ? jobs.end - rest : jobs.end;
  const Needs lanes =
      InLanes::run(problem, {jobs.begin, cut}, cut > jobs.begin ? scratch : nullptr);
  const Needs others = OneByOne::run(problem, {cut, jobs.end}, cut < jobs.end ? scratch : nullptr);
  return {larger(lanes.scratch_bytes, others.scratch_bytes), lanes.jobs_in_step};
}

}  // namespace botrys::detail::cpu

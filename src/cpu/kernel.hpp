// How an operation joins the CPU path. A kernel is a class with a constructor from the problem and
// an Arena, jobs_in_step(), and run(jobs). The operation's file specialises cpu::run for its
// problem, in the scalar BOTRYS_SCALAR, as a call of run_first_of.
#pragma once

#include <botrys/core/arena.hpp>
#include "cpu/cpu.hpp"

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

}  // namespace botrys::detail::cpu

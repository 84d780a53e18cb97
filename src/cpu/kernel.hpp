// How an operation joins the CPU path. It specialises Kernel for its problem, with a constructor
// from the problem and an Arena, jobs_in_step(), and run(jobs), and ends its file with
// BOTRYS_CPU_PATH(Problem).
#pragma once

#include <botrys/core/arena.hpp>
#include "cpu/cpu.hpp"

namespace botrys::detail::cpu {

template <class Problem>
class Kernel;

template <class Problem>
Needs needs(const Problem& problem) {
  Arena arena;
  const Kernel<Problem> kernel(problem, arena);
  return {arena.used(), kernel.jobs_in_step()};
}

template <class Problem>
void run(const Problem& problem, JobRange jobs, std::byte* scratch) {
  Arena arena(scratch);
  Kernel<Problem>(problem, arena).run(jobs);
}

}  // namespace botrys::detail::cpu

#define BOTRYS_CPU_PATH(Problem)                       \
  template Needs needs(const Problem<BOTRYS_SCALAR>&); \
  template void run(const Problem<BOTRYS_SCALAR>&, JobRange, std::byte*);

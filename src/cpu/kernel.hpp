// How an operation joins the CPU path. A kernel is a class with a constructor from the problem and
// an Arena, jobs_in_step(), and run(jobs). The operation's file specialises cpu::run for its
// problem, in the scalar BOTRYS_SCALAR, by the choices here. Its kernels must all round alike.
#pragma once

#include <botrys/core/arena.hpp>

#include "cpu/cpu.hpp"
#include "cpu/simd.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

/// Runs the first kernel that suits(problem), or else the last.
template <class Kernel, class... Others>
struct FirstOf {
  template <class Problem>
  static Needs run(const Problem& problem, JobRange jobs, std::byte* scratch) {
    if constexpr (sizeof...(Others) > 0) {
      if (!Kernel::suits(problem)) return FirstOf<Others...>::run(problem, jobs, scratch);
    }
    Arena arena(scratch);
    Kernel kernel(problem, arena);
    if (!arena.measuring()) kernel.run(jobs);
    return {larger(arena.used(), Arena::alignment), kernel.jobs_in_step()};
  }
};

/// Divides jobs of size n between two FirstOf: one has a matrix in each lane, and the other has
/// SIMD within each matrix. Lanes take as long for one job as for a whole group, so even where
/// they are `wanted`, a last few jobs go one by one.
template <class InLanes, class OneByOne>
struct LanesOr {
  template <template <class> class Problem, class T>
  static Needs run(const Problem<T>& problem, int n, bool wanted, JobRange jobs,
                   std::byte* scratch) {
    if (!wanted) return OneByOne::run(problem, jobs, scratch);
    const int few = tuning::cpu_few_jobs(n, width<T>);
    const Index rest = (jobs.end - jobs.begin) % width<T>,
                cut = rest <= few ? jobs.end - rest : jobs.end;
    const bool measures = scratch == nullptr;  // for any number of jobs
    Needs lanes{}, others{};
    if (measures || cut > jobs.begin) lanes = InLanes::run(problem, {jobs.begin, cut}, scratch);
    if (measures ? few > 0 : cut < jobs.end)
      others = OneByOne::run(problem, {cut, jobs.end}, scratch);
    return {larger(lanes.scratch_bytes, others.scratch_bytes), lanes.jobs_in_step};
  }
};

}  // namespace botrys::detail::cpu

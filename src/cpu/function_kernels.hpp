// The two CPU kernels of each function of the exponential family.
#pragma once

#include <botrys/core/arena.hpp>
#include <botrys/core/function_problem.hpp>

#include "cpu/cpu.hpp"

namespace botrys::detail::cpu {

/// Each lays itself out in the arena and returns its jobs_in_step. It runs unless the arena only
/// measures.
template <class Problem>
int run_in_lanes(const Problem& problem, JobRange jobs, Arena& arena);
template <class Problem>
int run_by_rows(const Problem& problem, JobRange jobs, Arena& arena);

}  // namespace botrys::detail::cpu

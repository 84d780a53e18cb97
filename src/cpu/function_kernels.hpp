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

/// The `count` members from `first` on of a batch with one axis, as a problem of their own.
template <class Problem>
Problem part_of(Problem problem, Index first, Index count) {
  const auto skip = [&](auto&... operands) {
    ((operands.data = operands.data == nullptr ? nullptr : operands[{0, first}].data), ...);
  };
  skip(problem.a, problem.b, problem.f, problem.g, problem.times, problem.info);
  problem.doubts.first += first * problem.doubts.columns;
  problem.batch = {1, count, {}, problem.batch.span > 1 ? count : 1};
  return problem;
}

}  // namespace botrys::detail::cpu

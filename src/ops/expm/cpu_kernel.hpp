// What the CPU kernels of the exponential family share.
#pragma once

#include "backends/cpu/kernel.hpp"
#include "ops/expm/problem.hpp"

namespace botrys::detail::cpu {

/// The `count` members from `first` on of a batch with one axis, as a problem of their own.
template <class Problem>
Problem part_of(Problem problem, Index first, Index count) {
  const auto skip = [&](auto&... operands) {
    ((operands.data = operands.data == nullptr ? nullptr : operands[{0, first}].data), ...);
  };
  skip(problem.a, problem.b, problem.f, problem.g, problem.times, problem.info);
  problem.doubts.first += first * problem.doubts.columns;
  problem.batch = {1, count, {}, problem.batch.per_matrix > 1 ? count : 1};
  return problem;
}

/// Makes a kernel of Run(problem, items, arena), which takes `Together` matrices at once. That lays
/// itself out in the arena, runs the items, and returns its items_in_step.
template <auto Run, int Together, class Problem>
class FunctionKernel {
 public:
  FunctionKernel(const Problem& problem, Arena& arena) : problem_(problem), arena_(arena) {
    if (arena.measuring()) items_in_step_ = Run(problem, {}, arena);
  }

  int items_in_step() const { return items_in_step_; }

  void run(ItemRange items) const {
    const Batch& batch = problem_.batch;
    if (batch.per_matrix == 1 || batch.outer != 1 || batch.only)
      return void(Run(problem_, items, arena_));
    // Work items that share one A would each pass through all of memory. They take consecutive
    // members instead.
    const Index first = items.begin * batch.inner / batch.items_per_matrix;
    Problem own =
        part_of(problem_, first, items.end * batch.inner / batch.items_per_matrix - first);
    own.batch.items_per_matrix = smaller<Index>(Together, own.batch.inner);
    Run(own, {0, own.batch.items_per_matrix}, arena_);
  }

 private:
  const Problem& problem_;
  Arena& arena_;
  int items_in_step_ = 1;
};

}  // namespace botrys::detail::cpu

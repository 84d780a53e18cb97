// Every kind of solve on the CPU: kernels that all round alike.
#include "backends/second_look/cpu.hpp"
#include "backends/cpu/kernel.hpp"
#include "ops/solve/cpu_broadcast.hpp"
#include "ops/solve/cpu_interleaved.hpp"
#include "ops/solve/cpu_layout_left.hpp"
#include "ops/solve/cpu_per_matrix.hpp"
#include "ops/solve/cpu_per_matrix_factors.hpp"
#include "ops/solve/cpu_trsv_fixed.hpp"
#include "ops/solve/second_look.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

BOTRYS_CPU_KERNEL("fixed-size trsv", SolveProblem<T>, FixedSizeTrsv<T>)
BOTRYS_CPU_KERNEL("LayoutLeft", SolveProblem<T>, LayoutLeftSolve<T>)

BOTRYS_CPU_KERNEL("interleaved", SolveProblem<T>, InterleavedSolve<T>)
BOTRYS_CPU_KERNEL("per matrix", SolveProblem<T>, PerMatrixSolve<T>)
BOTRYS_CPU_KERNEL("broadcast", SolveProblem<T>, BroadcastSolve<T>)
BOTRYS_CPU_SECOND_LOOK(SolveProblem<T>)

/// For the last few matrices of an interleaved kernel.
template <>
Needs run<"remainder">(const SolveProblem<T>& problem, ItemRange items, std::byte* scratch) {
  return has_few_rhs(problem) ? run<"per matrix">(problem, items, scratch)
                              : run<"broadcast">(problem, items, scratch);
}

}  // namespace botrys::detail::cpu

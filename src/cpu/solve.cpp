// Every kind of solve on the CPU: the choice among three kernels, which all round alike.
#include "cpu/kernel.hpp"
#include "cpu/solve_broadcast.hpp"
#include "cpu/solve_direct.hpp"
#include "cpu/solve_lanes.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

template <>
Needs run(const SolveProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return run_first_of<BroadcastSolve<T>, DirectSolve<T>, LanesSolve<T>>(problem, jobs, scratch);
}

}  // namespace botrys::detail::cpu

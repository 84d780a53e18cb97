// Every kind of solve on the CPU: the choice among kernels that all round alike.
#include "cpu/kernel.hpp"
#include "cpu/solve_broadcast.hpp"
#include "cpu/solve_direct.hpp"
#include "cpu/solve_interleaved.hpp"
#include "cpu/solve_lanes.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

template <>
Needs run(const SolveProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return run_first_of<InterleavedSolve<T>, DirectSolve<T>, BroadcastSolve<T, RowsLu<T>>,
                      BroadcastSolve<T, LanesFactors<T>>, LanesSolve<T>>(problem, jobs, scratch);
}

}  // namespace botrys::detail::cpu

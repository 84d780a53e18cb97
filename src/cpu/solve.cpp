// Every kind of solve on the CPU: the choice among kernels that all round alike.
#include "cpu/given_factors.hpp"
#include "cpu/kernel.hpp"
#include "cpu/solve_broadcast.hpp"
#include "cpu/solve_direct.hpp"
#include "cpu/solve_interleaved.hpp"
#include "cpu/solve_lanes.hpp"
#include "cpu/solve_tiny.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

namespace {

using OneByOne =
    FirstOf<DirectSolve<T>, BroadcastSolve<T, GivenFactors<T>>, BroadcastSolve<T, RowsLu<T>>>;
using InLanes = FirstOf<BroadcastSolve<T, LanesFactors<T>>, LanesSolve<T>>;

bool goes_one_by_one(const SolveProblem<T>& problem) {
  if (!problem.factors.given) return problem.n >= tuning::cpu_rows_lu_from;
  return has_sides_for_lanes(problem) ||
         (DirectSolve<T>::suits(problem) &&
          problem.n >= tuning::cpu_direct_solve_from(width<T>, problem.columns));
}

}  // namespace

template <>
Needs run(const SolveProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  if (TinyTriangles<T>::suits(problem))
    return FirstOf<TinyTriangles<T>>::run(problem, jobs, scratch);
  if (InterleavedSolve<T>::suits(problem))
    return FirstOf<InterleavedSolve<T>>::run(problem, jobs, scratch);
  return LanesOr<InLanes, OneByOne>::run(problem, problem.n, !goes_one_by_one(problem), jobs,
                                         scratch);
}

}  // namespace botrys::detail::cpu

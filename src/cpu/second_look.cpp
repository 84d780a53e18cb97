// The second look on the host, for every path: a thread takes one member after another.
#include "cpu/kernel.hpp"
#include "ops/second_looks.hpp"

namespace botrys::detail::cpu {

template <class Problem>
Needs run(const Problem& problem, JobRange jobs, std::byte* scratch) {
  Arena arena(scratch);
  SecondLook<decltype(problem.problem)> look(problem.problem, arena);
  if (!arena.measuring()) problem.settle(Solo{}, look, jobs.begin, jobs.end);
  return {larger(arena.used(), Arena::alignment), 1};
}

#define BOTRYS_INSTANTIATE(Problem) \
  template Needs run(const Doubtful<Problem>&, JobRange, std::byte*);
BOTRYS_FOR_EACH_SECOND_LOOK(BOTRYS_INSTANTIATE, BOTRYS_SCALAR)

}  // namespace botrys::detail::cpu

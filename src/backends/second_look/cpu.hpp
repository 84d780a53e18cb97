// The second look on the host, for every path: a thread takes one member after another. It is
// compiled with the CPU kernels, for their fused multiply-add and their vectors.
#pragma once

#include "backends/cpu/kernel.hpp"
#include "backends/second_look/second_look.hpp"

namespace botrys::detail::cpu {

template <class Problem>
class LookAgain {
 public:
  LookAgain(const Doubtful<Problem>& doubtful, Arena& arena)
      : doubtful_(doubtful), look_(doubtful.problem, arena) {}

  static int items_in_step() { return 1; }
  void run(ItemRange items) { doubtful_.settle(SerialTeam{}, look_, items.begin, items.end); }

 private:
  const Doubtful<Problem>& doubtful_;
  SecondLook<Problem> look_;
};

#define BOTRYS_CPU_SECOND_LOOK(Problem) \
  BOTRYS_CPU_KERNEL("second look", Doubtful<Problem>, LookAgain<Problem>)

}  // namespace botrys::detail::cpu

// How to write a CPU kernel: as a class with a constructor from the problem and an Arena,
// items_in_step(), and run(items). Its file is compiled once for each scalar, BOTRYS_SCALAR. The
// CPU kernels of one operation must all round alike.
#pragma once

#include <botrys/detail/core/arena.hpp>

#include "backends/cpu/cpu.hpp"
#include "backends/cpu/simd.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class Kernel, class Problem>
Needs run_kernel(const Problem& problem, ItemRange items, std::byte* scratch) {
  Arena arena(scratch);
  Kernel kernel(problem, arena);
  if (!arena.measuring()) kernel.run(items);
  return {larger(arena.used(), Arena::alignment), kernel.items_in_step()};
}

/// Gives a class the name by which the table of its problem lists it.
#define BOTRYS_CPU_KERNEL(name, Problem, ...)                                             \
  template <>                                                                             \
  [[gnu::visibility("default")]] Needs run<name>(const Problem& problem, ItemRange items, \
                                                 std::byte* scratch) {                    \
    return run_kernel<__VA_ARGS__>(problem, items, scratch);                              \
  }

}  // namespace botrys::detail::cpu

// A CPU kernel as the rest of the library sees it. Kernels are compiled for BOTRYS_CPU_ARCH and
// without Kokkos, so none may be called unless missing_instructions() is null.
#pragma once

#include <botrys/detail/core/coefficients.hpp>
#include <cstddef>

#include "backends/name.hpp"

namespace botrys::detail::cpu {

/// What a kernel asks of the code that runs it.
struct Needs {
  std::size_t scratch_bytes;  ///< For each thread.
  Index items_in_step;        ///< Ranges of work items are best made multiples of this.
};

/// The work items [begin, end) of a batch.
struct ItemRange {
  Index begin, end;
};

/// Runs on the calling thread. Without scratch memory it only says what it needs. Each kernel
/// specialises this; see kernel.hpp.
template <Name Kernel, class Problem>
Needs run(const Problem& problem, ItemRange items, std::byte* scratch);

}  // namespace botrys::detail::cpu

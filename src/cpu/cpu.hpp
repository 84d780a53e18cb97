// The CPU path as dispatch sees it. Its files are compiled for BOTRYS_CPU_ARCH and without Kokkos;
// dispatch supplies the threads. Nothing here may be called unless missing_instructions() is null.
#pragma once

#include <botrys/core/problems.hpp>
#include <cstddef>

namespace botrys::detail::cpu {

/// An instruction set that the kernels were built for and this CPU lacks, or null.
const char* missing_instructions();

/// What a kernel asks of the code that runs it.
struct Needs {
  std::size_t scratch_bytes;  ///< For each thread.
  Index jobs_in_step;         ///< Ranges of jobs are best made multiples of this.
};

/// The jobs [begin, end) of a batch.
struct JobRange {
  Index begin, end;
};

/// Without scratch memory it only says what it needs. With it, the result means nothing.
template <class Problem>
Needs run(const Problem& problem, JobRange jobs, std::byte* scratch);

}  // namespace botrys::detail::cpu

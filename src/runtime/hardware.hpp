// What the kernels of a call can count on. Kernel files read this without Kokkos.
#pragma once

#include <cstddef>

namespace botrys::detail {

namespace cpu {

/// An instruction set that the CPU kernels were built for and this CPU lacks, or null.
const char* missing_instructions();

/// The size of the SIMD vectors that the CPU kernels were built for.
extern const int simd_bytes;

}  // namespace cpu

namespace gpu {

struct Device {
  std::size_t shared_bytes = 0;  ///< The most that one block can have.
  int multiprocessors = 0;
  bool fast_tiles = false;  ///< Whether it has FP64 tensor cores that the kernels use.
};

}  // namespace gpu

}  // namespace botrys::detail

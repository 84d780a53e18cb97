// What the lanes of a warp do together, each thing with a plain form for HIP and older devices.
// A "warp" here is 32 threads, which on a 64-wide wavefront is either half of it.
#pragma once

#include <botrys/detail/core/scalars.hpp>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#include <climits>
#endif

#define BOTRYS_DEVICE __device__ inline __attribute__((always_inline))

#if defined(__CUDA_ARCH__) && !defined(BOTRYS_GPU_PLAIN)
#define BOTRYS_NATIVE_ARCH __CUDA_ARCH__
#else
#define BOTRYS_NATIVE_ARCH 0
#endif

namespace botrys::detail::gpu {

inline constexpr int warp_size = 32;

/// Orders the memory accesses of a warp, or of some of its lanes.
BOTRYS_DEVICE void sync_warp([[maybe_unused]] unsigned lanes = ~0U) {
#ifdef __HIP__
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
  __syncwarp(lanes);
#endif
}

/// The value that lane `from` of this thread's group of Width has. The whole warp takes part.
template <int Width, class T>
BOTRYS_DEVICE T shuffle(T value, int from) {
  if constexpr (Width == 1) {
    return value;
  } else if constexpr (is_complex<T>) {
    return {shuffle<Width>(value.re, from), shuffle<Width>(value.im, from)};
  } else {
#ifdef __HIP__
    return __shfl(value, from, Width);
#else
    return __shfl_sync(~0U, value, from, Width);
#endif
  }
}

/// The value of the lane whose number differs from this one's in `bits`.
template <class T>
BOTRYS_DEVICE T shuffle_xor(T value, int bits, [[maybe_unused]] unsigned lanes = ~0U) {
#ifdef __HIP__
  return __shfl_xor(value, bits, warp_size);
#else
  return __shfl_xor_sync(lanes, value, bits);
#endif
}

/// A bit for each lane of the warp in which a condition holds.
BOTRYS_DEVICE unsigned lanes_where(bool condition) {
#ifdef __HIP__
  return static_cast<unsigned>(__ballot(condition) >> (__lane_id() & warp_size));
#else
  return __ballot_sync(~0U, condition);
#endif
}

/// Whether all lanes happen to be at this point together.
BOTRYS_DEVICE bool whole_warp_is_here() {
#ifdef __HIP__
  return lanes_where(true) == ~0U;
#else
  return __activemask() == ~0U;
#endif
}

/// The maximum over a group of lanes, in rounds between which other work can be put.
template <int Width>
struct GroupMax {
  int value;
  int covered = 1;  ///< How many lanes the value is the maximum of. The compiler knows it.

  BOTRYS_DEVICE void advance() {
    if (covered == Width) return;
#if BOTRYS_NATIVE_ARCH >= 800
    if (Width >= 16) {  // a reduction over the whole warp for each group beats many rounds
      unsigned lane;
      asm("mov.u32 %0, %%laneid;" : "=r"(lane));
      const int own = value;
      BOTRYS_UNROLL for (unsigned group = 0; group < warp_size / Width; ++group) {
        const bool mine = Width == warp_size || lane / Width == group;
        const int result = __reduce_max_sync(~0U, mine ? own : 0);
        if (mine) value = result;
      }
      covered = Width;
      return;
    }
#endif
    value = larger(value, shuffle_xor(value, covered));
    covered *= 2;
  }

  BOTRYS_DEVICE int finish() {
    BOTRYS_UNROLL for (int round = 1; round < Width; round *= 2) advance();
    return value;
  }
};

/// A select that the compiler cannot see through. It would fold plain ones among registers into an
/// index, and so move the registers to memory.
template <class T>
BOTRYS_DEVICE T pick(bool first, T a, T b) {
  if constexpr (is_complex<T>) {
    return {pick(first, a.re, b.re), pick(first, a.im, b.im)};
  } else {
#if BOTRYS_NATIVE_ARCH
    if constexpr (sizeof(T) == 8) {
      asm("{.reg .pred p; setp.ne.u32 p, %2, 0; selp.f64 %0, %1, %0, p;}"
          : "+d"(b)
          : "d"(a), "r"(int{first}));
    } else {
      asm("{.reg .pred p; setp.ne.u32 p, %2, 0; selp.f32 %0, %1, %0, p;}"
          : "+f"(b)
          : "f"(a), "r"(int{first}));
    }
    return b;
#else
    return first ? a : b;
#endif
  }
}

/// A value about which the compiler knows nothing more.
BOTRYS_DEVICE int opaque(int value) {
#if BOTRYS_NATIVE_ARCH
  asm volatile("" : "+r"(value));
#endif
  return value;
}

}  // namespace botrys::detail::gpu

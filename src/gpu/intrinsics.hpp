// Every instruction that is particular to a GPU, each with a plain form for HIP and older devices.
// A "warp" here is 32 threads, which on a 64-wide wavefront is either half of it.
#pragma once

#include <botrys/core/kokkos.hpp>
#include <botrys/core/scalars.hpp>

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
#ifdef KOKKOS_ENABLE_HIP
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
#ifdef KOKKOS_ENABLE_HIP
    return __shfl(value, from, Width);
#else
    return __shfl_sync(~0U, value, from, Width);
#endif
  }
}

/// The value of the lane whose number differs from this one's in `bits`.
template <class T>
BOTRYS_DEVICE T exchange(T value, int bits, [[maybe_unused]] unsigned lanes = ~0U) {
#ifdef KOKKOS_ENABLE_HIP
  return __shfl_xor(value, bits, warp_size);
#else
  return __shfl_xor_sync(lanes, value, bits);
#endif
}

/// A bit for each lane of the warp in which a condition holds.
BOTRYS_DEVICE unsigned lanes_where(bool condition) {
#ifdef KOKKOS_ENABLE_HIP
  return static_cast<unsigned>(__ballot(condition) >> (__lane_id() & warp_size));
#else
  return __ballot_sync(~0U, condition);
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
    value = larger(value, exchange(value, covered));
    covered *= 2;
  }

  BOTRYS_DEVICE int finish() {
    BOTRYS_UNROLL for (int round = 1; round < Width; round *= 2) advance();
    return value;
  }
};

/// The first 32 bits of a real, by which sizes are ordered to within 2^-20.
BOTRYS_DEVICE unsigned leading_bits(float x) { return __float_as_uint(x); }
BOTRYS_DEVICE unsigned leading_bits(double x) { return __double2hiint(x); }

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

/// Likewise an address in shared memory, which it would otherwise work out again at each use.
BOTRYS_DEVICE std::byte* opaque_shared(std::byte* address) {
#if BOTRYS_NATIVE_ARCH
  const unsigned offset =
      __shfl_sync(~0U, static_cast<unsigned>(__cvta_generic_to_shared(address)), 0);
  address = static_cast<std::byte*>(__cvta_shared_to_generic(offset));
#endif
  return address;
}

/// 1 / x where both are normal numbers. Division proper has a branch for the other cases, across
/// which the compiler moves no work.
template <class R>
BOTRYS_DEVICE R invert_ordinary(R x) {
#if BOTRYS_NATIVE_ARCH
  R r;
  if constexpr (sizeof(R) == 8) {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(x));
    const R error = fma(-x, r, 1.0);
    r = fma(r, fma(error, error, error), r);
  } else {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(x));
  }
  return fma(r, fma(-x, r, R(1)), r);
#else
  return 1 / x;
#endif
}

/// 1 / sqrt(x), likewise.
template <class R>
BOTRYS_DEVICE R inverse_root_ordinary(R x) {
#if BOTRYS_NATIVE_ARCH
  R r;
  if constexpr (sizeof(R) == 8) {
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(r) : "d"(x));
  } else {
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(x));
  }
  const R error = fma(-x * r, r, R(1));
  return fma(r * error, fma(error, R(0.375), R(0.5)), r);
#else
  return 1 / std::sqrt(x);
#endif
}

/// Starts a copy from global to shared memory, which passes through no register.
template <class T>
BOTRYS_DEVICE void start_copy(T* to, const T* from) {
  if constexpr (is_complex<T>) {  // by parts, as the whole may not be aligned
    start_copy(&to->re, &from->re);
    start_copy(&to->im, &from->im);
  } else {
#if BOTRYS_NATIVE_ARCH >= 800
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %2;" ::"r"(
                     static_cast<unsigned>(__cvta_generic_to_shared(to))),
                 "l"(from), "n"(sizeof(T))
                 : "memory");
#else
    *to = *from;
#endif
  }
}

/// Asks for a 128-byte line to be brought into the second-level cache.
BOTRYS_DEVICE void prefetch([[maybe_unused]] const void* address) {
#if BOTRYS_NATIVE_ARCH
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

BOTRYS_DEVICE void finish_own_copies() {
#if BOTRYS_NATIVE_ARCH >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

BOTRYS_DEVICE void finish_warp_copies() {
  finish_own_copies();
  sync_warp();
}

/// Waits for the copies of the whole block.
BOTRYS_DEVICE void finish_copies() {
  finish_own_copies();
  __syncthreads();
}

/// A warp's 8 x 8 tile. Lane 4g + q has columns 2q and 2q + 1 of row g; of a right operand, it has
/// those rows of column g instead.
struct alignas(16) Pair {
  double even, odd;
};

/// sum += left * right
BOTRYS_DEVICE void multiply_tile(Pair& sum, Pair left, Pair right, [[maybe_unused]] int lane) {
#if BOTRYS_NATIVE_ARCH >= 800
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{%2},{%3},{%0,%1};"
               : "+d"(sum.even), "+d"(sum.odd)
               : "d"(left.even), "d"(right.even));
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1},{%2},{%3},{%0,%1};"
               : "+d"(sum.even), "+d"(sum.odd)
               : "d"(left.odd), "d"(right.odd));
#else
  BOTRYS_ROLLED for (int q = 0; q < 4; ++q) {
    const int column = lane % 4 * 8 + q;  // the lane that has this part of the even column
    const double even = shuffle<4>(left.even, q), odd = shuffle<4>(left.odd, q);
    sum.even = fma(even, shuffle<warp_size>(right.even, column), sum.even);
    sum.even = fma(odd, shuffle<warp_size>(right.odd, column), sum.even);
    sum.odd = fma(even, shuffle<warp_size>(right.even, column + 4), sum.odd);
    sum.odd = fma(odd, shuffle<warp_size>(right.odd, column + 4), sum.odd);
  }
#endif
}

/// The same for two tiles, one above the other, which Hopper does at twice the rate.
BOTRYS_DEVICE void multiply_tiles(Pair& upper_sum, Pair& lower_sum, Pair upper, Pair lower,
                                  Pair right, [[maybe_unused]] int lane) {
#if BOTRYS_NATIVE_ARCH >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
      : "+d"(upper_sum.even), "+d"(upper_sum.odd), "+d"(lower_sum.even), "+d"(lower_sum.odd)
      : "d"(upper.even), "d"(lower.even), "d"(upper.odd), "d"(lower.odd), "d"(right.even),
        "d"(right.odd));
#else
  multiply_tile(upper_sum, upper, right, lane);
  multiply_tile(lower_sum, lower, right, lane);
#endif
}

}  // namespace botrys::detail::gpu

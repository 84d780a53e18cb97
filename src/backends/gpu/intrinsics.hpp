// Copies, tensor cores and hints to the compiler, each with a plain form for HIP and older devices.
#pragma once

#include <botrys/detail/gpu/division.hpp>

namespace botrys::detail::gpu {

/// An opaque address in shared memory, which the compiler would otherwise work out again at each
/// use.
BOTRYS_DEVICE std::byte* opaque_shared(std::byte* address) {
#if BOTRYS_NATIVE_ARCH
  const unsigned offset =
      __shfl_sync(~0U, static_cast<unsigned>(__cvta_generic_to_shared(address)), 0);
  address = static_cast<std::byte*>(__cvta_shared_to_generic(offset));
#endif
  return address;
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

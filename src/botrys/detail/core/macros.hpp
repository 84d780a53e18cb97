// Compiler spellings. This header does not include Kokkos, so the SIMD kernels need not either.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define BOTRYS_FUNCTION __attribute__((host)) __attribute__((device))
#else
#define BOTRYS_FUNCTION
#endif

// Whether a user's kernel is compiled to assume that there are no NaNs and infinities.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__ && !defined(__CUDA_ARCH__) && \
    !defined(__HIP_DEVICE_COMPILE__)
#define BOTRYS_FINITE_MATH 1
#else
#define BOTRYS_FINITE_MATH 0
#endif

// Arrays stay in registers only if every function and lambda that touches them is inlined.
#define BOTRYS_INLINED __attribute__((always_inline))
#define BOTRYS_INLINE BOTRYS_FUNCTION inline __attribute__((always_inline))

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define BOTRYS_UNROLL _Pragma("unroll")
#define BOTRYS_UNROLL_BY_4 _Pragma("unroll 4")
#define BOTRYS_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define BOTRYS_UNROLL
#define BOTRYS_UNROLL_BY_4
#define BOTRYS_ROLLED
#else
#define BOTRYS_UNROLL _Pragma("GCC unroll 32")
#define BOTRYS_UNROLL_BY_4 _Pragma("GCC unroll 4")
#define BOTRYS_ROLLED _Pragma("GCC unroll 1")
#endif

/// Before a loop whose iterations touch different memory.
#if defined(__CUDACC__) || defined(__HIP_DEVICE_COMPILE__) || defined(__clang__)
#define BOTRYS_INDEPENDENT
#else
#define BOTRYS_INDEPENDENT _Pragma("GCC ivdep")
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define BOTRYS_UNROLL_ON_GPU BOTRYS_UNROLL
#else
#define BOTRYS_UNROLL_ON_GPU BOTRYS_ROLLED
#endif

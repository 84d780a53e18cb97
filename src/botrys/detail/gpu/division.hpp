// Finding pivots and dividing by them, in the ways that all GPU kernels share.
#pragma once

#include <botrys/detail/core/division.hpp>

#include <botrys/detail/gpu/warp.hpp>

namespace botrys::detail::gpu {

/// The first 32 bits of a real, by which sizes are ordered to within 2^-20.
BOTRYS_DEVICE unsigned leading_bits(float x) { return __float_as_uint(x); }
BOTRYS_DEVICE unsigned leading_bits(double x) { return __double2hiint(x); }

/// 1 / x where both are normal numbers. Division proper has a branch for the other cases, across
/// which the compiler moves no work.
template <class R>
BOTRYS_DEVICE R invert_in_range(R x) {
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
BOTRYS_DEVICE R inverse_root_in_range(R x) {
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

/// An entry's size with a tag in its last six bits, so that one integer maximum finds a pivot and
/// its place. A negative tag rules the entry out.
template <class T>
BOTRYS_DEVICE int pivot_key(T entry, int tag) {
  const unsigned bits = leading_bits(is_complex<T> ? size(entry) : real_part(entry));
  return static_cast<int>(bits & 0x7fffffc0U) | tag;
}

/// Tells from their keys whether some pivots were all in the safe range.
template <class Real>
class PivotWatch {
 public:
  BOTRYS_DEVICE void include(int key) {
    farthest_ = larger(farthest_, key - low());  // below `low`, it wraps round
  }

  BOTRYS_DEVICE bool all_in_range() const {
    return farthest_ < leading_bits(SafeRange<Real>::largest) - low();
  }

 private:
  static BOTRYS_DEVICE unsigned low() { return leading_bits(SafeRange<Real>::smallest); }

  unsigned farthest_ = 0;
};

template <class T>
BOTRYS_DEVICE T reciprocal_in_range(T pivot) {
  return reciprocal(pivot, [](RealOf<T> x) BOTRYS_INLINED { return invert_in_range(x); });
}

/// One Newton step on x / sqrt(x), which rounds it correctly.
template <class Real>
BOTRYS_DEVICE Real root_from_inverse(Real x, Real inverse) {
  const Real root = x * inverse;
  return add_product(root, subtract_product(x, root, root), inverse / 2);
}

/// Divides by a pivot of any size, in a kernel that cannot hand its matrix to the team algorithm.
/// It multiplies by the reciprocal, which does not wait for the step before, if that is safe.
template <class T>
struct Divisor {
  T pivot, inverse;

  static BOTRYS_DEVICE Divisor of(T pivot) { return {pivot, reciprocal_in_range(pivot)}; }

  BOTRYS_DEVICE T operator()(T x) const {
    return in_safe_range(size(pivot)) ? x * inverse : divide_by_unsafe_pivot(x, pivot);
  }
};

}  // namespace botrys::detail::gpu

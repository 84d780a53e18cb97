// Finding pivots and dividing by them, in the ways that all GPU kernels share.
#pragma once

#include <botrys/algorithms/pivots.hpp>

#include "gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// An entry's size with a tag in its last six bits, so that one integer maximum finds a pivot and
/// its place. A negative tag rules the entry out.
template <class T>
BOTRYS_DEVICE int pivot_key(T entry, int tag) {
  const unsigned bits = leading_bits(is_complex<T> ? size(entry) : real_part(entry));
  return static_cast<int>(bits & 0x7fffffc0U) | tag;
}

/// Tells from their keys whether some pivots were all ordinary.
template <class Real>
class PivotWatch {
 public:
  BOTRYS_DEVICE void include(int key) {
    farthest_ = larger(farthest_, key - low());  // below `low`, it wraps round
  }

  BOTRYS_DEVICE bool all_ordinary() const {
    return farthest_ < leading_bits(OrdinaryPivot<Real>::largest) - low();
  }

 private:
  static BOTRYS_DEVICE unsigned low() { return leading_bits(OrdinaryPivot<Real>::smallest); }

  unsigned farthest_ = 0;
};

template <class T>
BOTRYS_DEVICE T ordinary_reciprocal(T pivot) {
  return reciprocal(pivot, [](RealOf<T> x) BOTRYS_LAMBDA { return invert_ordinary(x); });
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

  static BOTRYS_DEVICE Divisor of(T pivot) { return {pivot, ordinary_reciprocal(pivot)}; }

  BOTRYS_DEVICE T operator()(T x) const {
    return is_ordinary(size(pivot)) ? x * inverse : divide_by_odd_pivot(x, pivot);
  }
};

}  // namespace botrys::detail::gpu

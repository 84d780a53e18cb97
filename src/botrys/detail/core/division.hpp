// Dividing by a pivot. The tuned kernels multiply by its reciprocal, which is right only while the
// pivot is in the safe range. They leave any other matrix to the second look.
#pragma once

#include <botrys/detail/core/scalars.hpp>

namespace botrys::detail {

/// The range of sizes in which a pivot and its reciprocal are both normal numbers.
template <class E>
struct SafeRange {
  static constexpr E smallest = 8 * Format<E>::smallest;
  static constexpr E largest = 1 / smallest;
};

template <class Real>
BOTRYS_INLINE MaskOf<Real> in_safe_range(Real pivot_size) {
  using Range = SafeRange<ElementOf<Real>>;
  return (pivot_size >= Range::smallest) & at_most(pivot_size, Range::largest);
}

/// 1 / pivot for a pivot in the safe range, given a function that inverts a real.
template <class T, class Invert>
BOTRYS_INLINE T reciprocal(T pivot, Invert invert) {
  if constexpr (is_complex<T>) {
    using R = RealOf<T>;
    using F = Format<ElementOf<R>>;
    // Brought near 1 first, so that the square of the modulus stays in range.
    const auto field = typename Lanes<R>::Bits{} +
                       (typename Lanes<ElementOf<R>>::Bits{2 * F::bias + 1} << F::mantissa_bits);
    const auto inverse_exponent = Lanes<R>::to_bits(splat<R>(F::largest)) & field;
    const R scale =
        Lanes<R>::from_bits(inverse_exponent - (Lanes<R>::to_bits(size(pivot)) & field));
    const T p = scaled(scale, pivot);
    return scaled(invert(add_product(p.re * p.re, p.im, p.im)) * scale, conjugate(p));
  } else {
    return invert(pivot);
  }
}

template <class T>
BOTRYS_INLINE T reciprocal(T pivot) {
  return reciprocal(pivot, [](RealOf<T> x) BOTRYS_INLINED { return 1 / x; });
}

/// a / b for scalars of any size. Complex division follows Smith (1962).
template <class T>
BOTRYS_INLINE T divide(T a, T b) {
  if constexpr (is_complex<T>) {
    using R = RealOf<T>;
    const R largest = larger(largest_part(a), largest_part(b));
    const R scale = largest > SafeRange<R>::largest ? R(0.25)
                    : largest < 1                   ? 1 / Format<R>::epsilon
                                                    : R(1);
    a = scaled(scale, a);
    b = scaled(scale, b);
    if (size(b.im) > size(b.re)) {  // multiplying both by -i makes the real part the larger
      a = {a.im, -a.re};
      b = {b.im, -b.re};
    }
    const R ratio = b.im / b.re;
    const R denominator = b.re + b.im * ratio;
    return {(a.re + a.im * ratio) / denominator, (a.im - a.re * ratio) / denominator};
  } else {
    return a / b;
  }
}

/// Is right at any scale. A pivot of zero has only zeros below it, which it leaves as they are.
struct TrueDivision {
  template <class T>
  BOTRYS_INLINE auto operator()(T pivot) const {
    return [pivot](T x) { return size(pivot) == 0 ? x : divide(x, pivot); };
  }
};

/// For a kernel that has overwritten its input by now. It is NaN if the pivot is infinite.
template <class T>
BOTRYS_FUNCTION __attribute__((noinline)) T divide_by_unsafe_pivot(T x, T pivot) {
  return is_finite(pivot) ? divide(x, pivot) : not_a_number<T>();
}

}  // namespace botrys::detail

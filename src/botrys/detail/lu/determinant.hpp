// A determinant as a product of pivots, kept as a mantissa and an exponent so that it stays in
// range.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

namespace botrys::detail {

/// T is a scalar, or a SIMD vector with a matrix in each lane.
template <class T>
struct Determinant {
  using Real = RealOf<T>;
  using Element = ElementOf<Real>;
  using Int = IntOf<Real>;

  T mantissa = from_real<T>(splat<Real>(1));
  Int power{};

  /// For a pivot in the safe range, or a zero.
  BOTRYS_INLINE void multiply_in_range(T pivot, MaskOf<Real> interchanged) {
    const T product = mantissa * select(interchanged, scaled(-1, pivot), pivot);
    const Int e = exponent(size(product));
    mantissa = scaled(power_of_two<Real>(-e), product);
    power += e;
  }

  /// For any scalar.
  BOTRYS_INLINE void multiply(T pivot, bool interchanged) {
    constexpr int half = Format<Element>::bias / 2;
    const Real part = largest_part(pivot);
    const int shift = part > 1 ? half : -half;
    if (is_finite(part)) {
      multiply_in_range(scaled(power_of_two<Real>(-shift), pivot), interchanged);
      power += shift;
    } else {
      mantissa = not_a_number<T>();
    }
  }

  BOTRYS_INLINE T value() const {
    // In three factors, each of them a normal number.
    constexpr int most = 3 * (Format<Element>::bias - 3);
    const Int e = larger(smaller(power, Int{} + most), Int{} - most), third = (e * 21846) >> 16;
    const Real factor = power_of_two<Real>(third);
    return scaled(power_of_two<Real>(e - 2 * third), scaled(factor, scaled(factor, mantissa)));
  }
};

}  // namespace botrys::detail

// A determinant as a product of pivots, kept as a mantissa and an exponent so that it stays in
// range.
#pragma once

#include <botrys/core/problems.hpp>

namespace botrys::detail {

/// T is a scalar, or a SIMD vector with a matrix in each lane.
template <class T>
struct Determinant {
  using Real = RealOf<T>;
  using Element = ElementOf<Real>;
  using Int = IntOf<Real>;

  T mantissa = from_real<T>(splat<Real>(1));
  Int power{};

  /// For an ordinary pivot, or a zero.
  BOTRYS_INLINE void multiply_ordinary(T pivot, MaskOf<Real> exchanged) {
    const T product = mantissa * select(exchanged, scaled(-1, pivot), pivot);
    const Int e = exponent(size(product));
    mantissa = scaled(power_of_two<Real>(-e), product);
    power += e;
  }

  /// For any scalar.
  BOTRYS_INLINE void multiply(T pivot, bool exchanged) {
    constexpr int half = Format<Element>::bias / 2;
    const Real part = largest_part(pivot);
    const int shift = part > 1 ? half : -half;
    if (is_finite(part)) {
      multiply_ordinary(scaled(power_of_two<Real>(-shift), pivot), exchanged);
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

/// Stores one member's determinant, or its sign and logarithm.
template <class T>
BOTRYS_INLINE void store_determinant(const LuProblem<T>& problem, Member member,
                                     const Determinant<T>& determinant) {
  using Real = RealOf<T>;
  T& result = *problem.determinant[member].data;
  if (problem.log_abs.data == nullptr) {
    result = determinant.value();
    return;
  }
  // With the mantissa near 1, a determinant that is near 1 keeps its logarithm's small digits.
  const Real absolute = modulus(determinant.mantissa);
  const bool doubled = absolute < Real(0.7);
  result = absolute == 0
               ? T{}
               : by_parts([&](Real part) { return part / absolute; }, determinant.mantissa);
  *problem.log_abs[member].data =
      std::log(doubled ? 2 * absolute : absolute) +
      static_cast<Real>(determinant.power - doubled) * Real(0.69314718055994531);
}

}  // namespace botrys::detail

// The scalar of the second look: a pair of doubles, which has 106 bits (Dekker 1971), times a power
// of two that neither overflows nor underflows. It serves float as well as double.
//
// A sum keeps the exponent of its largest term. So its mantissa shows how much has cancelled, and a
// factorisation can tell a pivot that is rounding error from one that is merely small.
#pragma once

#include <botrys/detail/core/scalars.hpp>

namespace botrys::detail {

/// (high + low) 2^exponent. The exponent is a double too, so that loops over these vectorise.
struct Extended {
  static constexpr double zero_exponent = -0x1p50;

  double high = 0, low = 0, exponent = zero_exponent;

  Extended() = default;
  BOTRYS_INLINE Extended(double leading, double trailing, double power)
      : high(leading), low(trailing), exponent(power) {}

  /// For a finite x, which may be subnormal.
  BOTRYS_INLINE explicit Extended(double x)
      : Extended(std::fabs(x) < 1 ? Extended(x * 0x1p128, 0, -128).normalized()
                                  : Extended(x * 0x1p-128, 0, 128).normalized()) {}

  /// The same number with 1 <= |high| < 2, or zero.
  BOTRYS_INLINE Extended normalized() const {
    const std::int64_t field = size_key(high) >> 52;
    const double shift = L::from_bits(field | L::to_bits(0x1p52)) - (0x1p52 + 1023),
                 factor = L::from_bits((2046 - field) << 52);
    return {high * factor, low * factor,
            larger(high == 0 ? zero_exponent : exponent + shift, zero_exponent)};
  }

  friend BOTRYS_INLINE Extended operator-(Extended a) { return {-a.high, -a.low, a.exponent}; }
  friend BOTRYS_INLINE Extended operator-(Extended a, Extended b) { return a + -b; }

  /// Knuth's two-sum. Its operands are exact products, so fusing them changes nothing.
  friend BOTRYS_INLINE Extended operator+(Extended a, Extended b) {
    const double exponent = larger(a.exponent, b.exponent);
    const double f = aligning(a.exponent - exponent), g = aligning(b.exponent - exponent);
    const double x = f * a.high, y = g * b.high, sum = x + y, from_y = sum - x;
    const double rest = ((x - (sum - from_y)) + (y - from_y)) + (f * a.low + g * b.low);
    const double high = sum + rest;
    return {high, rest - (high - sum), exponent};
  }

  friend BOTRYS_INLINE Extended operator*(Extended a, Extended b) {
    a = a.normalized();
    b = b.normalized();
    const double high = a.high * b.high, error = std::fma(a.high, b.high, -high);
    return {high, std::fma(a.high, b.low, std::fma(a.low, b.high, error)), a.exponent + b.exponent};
  }

  friend BOTRYS_INLINE Extended operator/(Extended a, Extended b) {
    a = a.normalized();
    b = b.normalized();
    const double high = a.high / b.high;
    const double remainder = std::fma(-high, b.low, std::fma(-high, b.high, a.high) + a.low);
    return {high, remainder / b.high, a.exponent - b.exponent};
  }

 private:
  using L = Lanes<double>;

  /// 2^shift, for a whole shift <= 0. Far smaller terms need only stay negligible, and normal.
  static BOTRYS_INLINE double aligning(double shift) {
    const auto bits =
        static_cast<std::uint64_t>(L::to_bits(larger(shift, -400.0) + (0x1p52 + 1023)));
    return L::from_bits(static_cast<std::int64_t>(bits << 52));
  }
};

template <>
struct Lanes<Extended> {
  using Element = Extended;

  static BOTRYS_INLINE Extended fma(Extended a, Extended b, Extended c) { return a * b + c; }
  static BOTRYS_INLINE Extended abs(Extended x) { return x.high < 0 ? -x : x; }

  /// For a positive x.
  static BOTRYS_INLINE Extended sqrt(Extended x) {
    x = x.normalized();
    const double half = std::floor(x.exponent / 2), factor = x.exponent == 2 * half ? 1 : 2;
    const double high = std::sqrt(factor * x.high);
    return {high, (std::fma(-high, high, factor * x.high) + factor * x.low) / (2 * high), half};
  }
};

template <class T>
using ExtendedOf = WithReal<T, Extended>;

template <class T>
BOTRYS_INLINE ExtendedOf<T> extend(T x) {
  return by_parts([](RealOf<T> part) BOTRYS_INLINED { return Extended(part); }, x);
}

/// x 2^power
template <class W>
BOTRYS_INLINE W shifted(W x, double power) {
  return by_parts(
      [&](Extended part)
          BOTRYS_INLINED { return Extended(part.high, part.low, part.exponent + power); },
      x);
}

/// The nearest T, which is infinite if x is out of its range.
template <class T>
BOTRYS_INLINE T rounded(ExtendedOf<T> x) {
  return by_parts(
      [](Extended part) BOTRYS_INLINED {
        const int power = static_cast<int>(larger(smaller(part.exponent, 4096.0), -4096.0));
        return static_cast<RealOf<T>>(std::ldexp(part.high + part.low, power));
      },
      x);
}

BOTRYS_INLINE Extended divide(Extended a, Extended b) { return a / b; }

BOTRYS_INLINE Complex<Extended> divide(Complex<Extended> a, Complex<Extended> b) {
  const Complex<Extended> product = a * conjugate(b);
  const Extended square = b.re * b.re + b.im * b.im;
  return {product.re / square, product.im / square};
}

/// Zero in place of a sum that has cancelled to its rounding error. The margin of 20 bits is for
/// errors that earlier steps have magnified.
template <class W>
BOTRYS_INLINE W without_noise(W x) {
  return by_parts(
      [](Extended part) BOTRYS_INLINED {
        const bool noise = std::fabs(part.high) < 0x1p-84;
        return Extended(noise ? 0 : part.high, noise ? 0 : part.low,
                        noise ? Extended::zero_exponent : part.exponent);
      },
      x);
}

/// The base-2 logarithm of a size, to within 0.09, as an integer that a team can take the largest
/// of. It is 0 for zero alone.
struct Magnitude {
  static constexpr std::int64_t bit = std::int64_t{1} << 24, of_one = bit << 28;

  template <class W>
  static BOTRYS_INLINE std::int64_t of(W x) {
    const Extended unit = size(x).normalized();
    const double logarithm = larger(smaller(unit.exponent + (unit.high - 1), 0x1p27), -0x1p27);
    return unit.high == 0 ? 0 : of_one + static_cast<std::int64_t>(logarithm * bit);
  }
};

}  // namespace botrys::detail

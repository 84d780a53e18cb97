// Arithmetic on a "real": a float, a double, or a SIMD vector of either. Comparing reals gives a
// mask, which is a bool or a vector, so code written with these functions runs at any width.
#pragma once

#include <botrys/detail/core/macros.hpp>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace botrys::detail {

/// The IEEE format of a float or a double.
template <class E>
struct Format {
  static constexpr bool single = std::is_same_v<E, float>;
  static constexpr int mantissa_bits = single ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1;
  static constexpr int bias = single ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1;
  static constexpr E epsilon = single ? FLT_EPSILON : DBL_EPSILON;
  static constexpr E smallest = single ? FLT_MIN : DBL_MIN;
  static constexpr E largest = single ? FLT_MAX : DBL_MAX;
};

/// What differs between a scalar and a vector. The CPU path specialises this for its vectors.
template <class R>
struct Lanes {
  using Element = R;
  using Bits = std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>;
  using Int = int;

  static BOTRYS_INLINE Bits to_bits(R x) { return concealed(copy_bytes<Bits>(x)); }
  static BOTRYS_INLINE R from_bits(Bits x) { return copy_bytes<R>(concealed(x)); }
  static BOTRYS_INLINE R abs(R x) { return std::fabs(x); }

  static BOTRYS_INLINE R sqrt(R x) { return std::sqrt(x); }

  static BOTRYS_INLINE R fma(R a, R b, R c) {
#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__CUDA_ARCH__)
    return std::fma(a, b, c);
#else
    return a * b + c;
#endif
  }

  /// Applies a function of scalars in each lane.
  template <class F, class... Rs>
  static BOTRYS_INLINE R map(F f, Rs... arguments) {
    return f(arguments...);
  }

 private:
  /// Under -ffast-math, a compiler that knew these bits for a real's would assume it to be finite.
  static BOTRYS_INLINE Bits concealed(Bits bits) {
#if BOTRYS_FINITE_MATH
    asm("" : "+r"(bits));
#endif
    return bits;
  }

  template <class To, class From>
  static BOTRYS_INLINE To copy_bytes(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
  }
};

template <class R>
using ElementOf = typename Lanes<R>::Element;
template <class R>
using IntOf = typename Lanes<R>::Int;
template <class R>
using MaskOf = decltype(R{} < R{});

/// `value` in every lane.
template <class R, class From>
BOTRYS_INLINE R splat(From value) {
  if constexpr (std::is_arithmetic_v<From>) {
    return static_cast<ElementOf<R>>(value) - R{};
  } else {
    return value;
  }
}

/// A bit for each lane in which a mask is set.
template <class Mask>
BOTRYS_INLINE unsigned bits_of(Mask mask) {
  if constexpr (std::is_arithmetic_v<Mask>) {
    return mask;
  } else {
    return Lanes<Mask>::bits(mask);
  }
}

template <class Mask>
BOTRYS_INLINE bool any(Mask mask) {
  return bits_of(mask) != 0;
}

/// The largest of an integer's lanes.
template <class Int>
BOTRYS_INLINE int largest_lane(Int integer) {
  if constexpr (std::is_arithmetic_v<Int>) {
    return integer;
  } else {
    auto largest = integer[0];
    while (const unsigned above = bits_of(integer > largest))
      largest = integer[__builtin_ctz(above)];
    return static_cast<int>(largest);
  }
}

/// Calls f(value, lanes) for each value that an integer has in some lanes.
template <class Int, class F>
BOTRYS_INLINE void for_each_value(Int integer, F f) {
  if constexpr (std::is_arithmetic_v<Int>) {
    f(integer, true);
  } else {
    for (unsigned left = Lanes<Int>::bits(Int{} == 0); left != 0;) {
      const auto value = integer[__builtin_ctz(left)];
      f(value, integer == value);
      left &= ~Lanes<Int>::bits(integer == value);
    }
  }
}

template <class Mask, class R>
BOTRYS_INLINE R select(Mask mask, R yes, R no) {
  return mask ? yes : no;
}

template <class R>
BOTRYS_INLINE constexpr R larger(R a, R b) {
  return a > b ? a : b;
}

/// An integer that is ordered as a size is, with NaN on top. On a GPU, even the absolute value of a
/// NaN may have its sign bit set.
template <class R>
BOTRYS_INLINE auto size_key(R size) {
  const auto bits = Lanes<R>::to_bits(size);
  if constexpr (std::is_arithmetic_v<R>) {
    return bits & static_cast<decltype(bits)>(sizeof(R) == 4 ? INT32_MAX : INT64_MAX);
  } else {
    return bits;
  }
}

/// Whether a size is at most a limit, which NaN is not, even under -ffast-math.
template <class R>
BOTRYS_INLINE auto at_most(R size, ElementOf<R> limit) {
#if BOTRYS_FINITE_MATH
  return size_key(size) <= size_key(splat<R>(limit));
#else
  return size <= splat<R>(limit);
#endif
}

/// The larger of two sizes, or NaN if either is.
template <class R>
BOTRYS_INLINE R larger_size(R a, R b) {
  return Lanes<R>::from_bits(larger(size_key(a), size_key(b)));
}

/// The e with 2^(e-1) <= x < 2^e, for a positive normal x.
template <class R>
BOTRYS_INLINE IntOf<R> exponent(R x) {
  using F = Format<ElementOf<R>>;
  return static_cast<IntOf<R>>(Lanes<R>::to_bits(x) >> F::mantissa_bits) - (F::bias - 1);
}

/// The least k with 2^k >= n.
BOTRYS_INLINE constexpr int ceil_log2(int n) {
  int k = 0;
  while ((n - 1) >> k > 0) ++k;
  return k;
}

/// 2^e, for an e at which that is a normal number.
template <class R>
BOTRYS_INLINE R power_of_two(IntOf<R> e) {
  using F = Format<ElementOf<R>>;
  return Lanes<R>::from_bits(static_cast<typename Lanes<R>::Bits>(e + F::bias) << F::mantissa_bits);
}

}  // namespace botrys::detail

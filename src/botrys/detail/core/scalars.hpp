// Arithmetic on matrix entries, which are reals (see reals.hpp) or complex pairs of them.
#pragma once

#include <botrys/detail/core/reals.hpp>

namespace botrys::detail {

/// Laid out as Kokkos::complex and std::complex are, but aligned only as its parts are.
template <class R>
struct Complex {
  R re, im;
};

/// Inside a user's kernel, these read and write memory that it knows by another type.
template <>
struct [[gnu::may_alias]] Complex<float> {
  float re, im;
};

template <>
struct [[gnu::may_alias]] Complex<double> {
  double re, im;
};

using ComplexFloat = Complex<float>;
using ComplexDouble = Complex<double>;

template <class T>
struct Parts {
  using Real = T;
  static constexpr int count = 1;
  template <class R>
  using With = R;
};

template <class Part>
struct Parts<Complex<Part>> {
  using Real = Part;
  static constexpr int count = 2;
  template <class R>
  using With = Complex<R>;
};

template <class T>
using RealOf = typename Parts<T>::Real;
template <class T>
inline constexpr int parts = Parts<T>::count;
template <class T>
inline constexpr bool is_complex = parts<T> == 2;
/// Real or complex as T is, made of R.
template <class T, class R>
using WithReal = typename Parts<T>::template With<R>;

/// Applies f to the real parts of the arguments, and to their imaginary parts if they have any.
template <class F, class T, class... Ts>
BOTRYS_INLINE auto by_parts(F f, T x, Ts... more) {
  if constexpr (is_complex<T>) {
    return Complex<decltype(f(x.re, more.re...))>{f(x.re, more.re...), f(x.im, more.im...)};
  } else {
    return f(x, more...);
  }
}

template <class T>
BOTRYS_INLINE RealOf<T> real_part(T x) {
  if constexpr (is_complex<T>) {
    return x.re;
  } else {
    return x;
  }
}

template <class T>
BOTRYS_INLINE MaskOf<RealOf<T>> is_real([[maybe_unused]] T x) {
  if constexpr (is_complex<T>) {
    return x.im == 0;
  } else {
    return T{} == 0;
  }
}

template <class T>
BOTRYS_INLINE T from_real(RealOf<T> x) {
  if constexpr (is_complex<T>) {
    return {x, RealOf<T>{}};
  } else {
    return x;
  }
}

template <class To, class T>
BOTRYS_INLINE To convert(T x) {
  return by_parts([](RealOf<T> part) BOTRYS_INLINED { return splat<RealOf<To>>(part); }, x);
}

template <class T>
BOTRYS_INLINE T not_a_number() {
  using L = Lanes<ElementOf<RealOf<T>>>;
  using F = Format<typename L::Element>;
  // From its bits, since -ffast-math has no such constant.
  const auto quiet = L::from_bits(typename L::Bits{4 * F::bias + 3} << (F::mantissa_bits - 1));
  return by_parts([&](RealOf<T>) BOTRYS_INLINED { return splat<RealOf<T>>(quiet); }, T{});
}

template <class T>
BOTRYS_INLINE T conjugate(T x) {
  if constexpr (is_complex<T>) x.im = -x.im;
  return x;
}

template <class T>
BOTRYS_INLINE T conjugate_if(bool wanted, T x) {
  return is_complex<T> && wanted ? conjugate(x) : x;
}

template <class Mask, class R>
BOTRYS_INLINE Complex<R> select(Mask mask, Complex<R> yes, Complex<R> no) {
  return {mask ? yes.re : no.re, mask ? yes.im : no.im};
}

template <class R>
BOTRYS_INLINE Complex<R> operator+(Complex<R> a, Complex<R> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class R>
BOTRYS_INLINE Complex<R> operator*(Complex<R> a, Complex<R> b) {
  return {Lanes<R>::fma(a.re, b.re, -(a.im * b.im)), Lanes<R>::fma(a.re, b.im, a.im * b.re)};
}

/// sum + a * b. Each rounding is spelled out, so that every kernel that calls this rounds alike.
template <class T>
BOTRYS_INLINE T add_product(T sum, T a, T b) {
  using L = Lanes<RealOf<T>>;
  if constexpr (is_complex<T>) {
    return {L::fma(-a.im, b.im, L::fma(a.re, b.re, sum.re)),
            L::fma(a.im, b.re, L::fma(a.re, b.im, sum.im))};
  } else {
    return L::fma(a, b, sum);
  }
}

template <class T>
BOTRYS_INLINE T subtract_product(T sum, T a, T b) {
  return add_product(sum, by_parts([](RealOf<T> part) BOTRYS_INLINED { return -part; }, a), b);
}

/// factor * x, for a real factor.
template <class Factor, class T>
BOTRYS_INLINE T scaled(Factor factor, T x) {
  using R = RealOf<T>;
  return by_parts([&](R part) BOTRYS_INLINED { return splat<R>(factor) * part; }, x);
}

/// Multiplies by 2^e in two factors, so e may be twice as large as any normal number's.
template <class Real>
struct PowerOfTwo {
  Real first, second;

  BOTRYS_INLINE explicit PowerOfTwo(IntOf<Real> e)
      : first(power_of_two<Real>(e >> 1)), second(power_of_two<Real>(e - (e >> 1))) {}

  template <class T>
  BOTRYS_INLINE T operator()(T x) const {
    return scaled(second, scaled(first, x));
  }
};

/// sum + factor * x + ..., from left to right, for real factors.
template <class T, class Factor, class... More>
BOTRYS_INLINE T add_scaled(T sum, Factor factor, T x, More... more) {
  using R = RealOf<T>;
  sum = by_parts(
      [&](R s, R part) BOTRYS_INLINED { return Lanes<R>::fma(splat<R>(factor), part, s); }, sum, x);
  if constexpr (sizeof...(more) > 0) sum = add_scaled(sum, more...);
  return sum;
}

/// |re| + |im|: the bound on the modulus that LAPACK pivots by.
template <class T>
BOTRYS_INLINE RealOf<T> size(T x) {
  using L = Lanes<RealOf<T>>;
  if constexpr (is_complex<T>) {
    return L::abs(x.re) + L::abs(x.im);
  } else {
    return L::abs(x);
  }
}

/// The exponent field of the size: 0 for zero and subnormal numbers, and largest for what is not
/// finite. Two differ by about the base-2 logarithm of the ratio of the sizes.
template <class T>
BOTRYS_INLINE IntOf<RealOf<T>> binade(T x) {
  return static_cast<IntOf<RealOf<T>>>(size_key(size(x)) >>
                                       Format<ElementOf<RealOf<T>>>::mantissa_bits);
}

/// max(|re|, |im|), which cannot overflow. It is NaN if either part is.
template <class T>
BOTRYS_INLINE RealOf<T> largest_part(T x) {
  if constexpr (is_complex<T>) {
    return larger_size(size(x.re), size(x.im));
  } else {
    return size(x);
  }
}

template <class T>
BOTRYS_INLINE RealOf<T> modulus(T x) {
  if constexpr (is_complex<T>) {
    using E = ElementOf<RealOf<T>>;
    return Lanes<RealOf<T>>::map([](E re, E im) { return std::hypot(re, im); }, x.re, x.im);
  } else {
    return size(x);
  }
}

/// Whether x is finite when stored with the given precision.
template <class Precision, class T>
BOTRYS_INLINE auto fits(T x) {
  return at_most(largest_part(x), Format<Precision>::largest);
}

template <class T>
BOTRYS_INLINE auto is_finite(T x) {
  return fits<ElementOf<RealOf<T>>>(x);
}

/// Whether many scalars are all finite, by integer operations that a compiler can vectorise.
template <class E>
class FiniteCheck {
 public:
  BOTRYS_INLINE void include(E x) {
    // Only a full exponent field carries into the sign.
    carries_ |= static_cast<Bits>(size_key(x)) + (Bits{1} << Format<E>::mantissa_bits);
  }

  BOTRYS_INLINE void include(Complex<E> x) {
    include(x.re);
    include(x.im);
  }

  BOTRYS_INLINE bool passed() const { return carries_ >> (8 * sizeof(E) - 1) == 0; }

 private:
  using Bits = std::make_unsigned_t<typename Lanes<E>::Bits>;

  Bits carries_ = 0;
};

template <class T>
BOTRYS_INLINE T exponential(T x) {
  using L = Lanes<RealOf<T>>;
  using E = typename L::Element;
  if constexpr (is_complex<T>) {
    // In two halves, since a part of the result may be in range where its modulus is not.
    const auto half = L::map([](E re) { return std::exp(re / 2); }, x.re);
    return {half * L::map([](E im) { return std::cos(im); }, x.im) * half,
            half * L::map([](E im) { return std::sin(im); }, x.im) * half};
  } else {
    return L::map([](E re) { return std::exp(re); }, x);
  }
}

}  // namespace botrys::detail

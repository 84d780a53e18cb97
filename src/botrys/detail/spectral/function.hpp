// The scalar functions that hermitian_function applies to eigenvalues, and their divided
// differences.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/scalars.hpp>

namespace botrys {

class Function {
 public:
  enum class Kind { log, sqrt, inverse_sqrt, exp, power, positive_part };

  /// For positive definite matrices.
  static BOTRYS_INLINE constexpr Function log() { return {Kind::log}; }
  static BOTRYS_INLINE constexpr Function inverse_sqrt() { return {Kind::inverse_sqrt, -0.5}; }
  /// For positive semidefinite ones. An eigenvalue that is negative only by rounding counts as
  /// zero.
  static BOTRYS_INLINE constexpr Function sqrt() { return {Kind::sqrt, 0.5}; }
  /// Likewise, or for any sign if p is whole. If p is negative, no eigenvalue may be zero.
  static BOTRYS_INLINE constexpr Function power(double p) { return {Kind::power, p}; }
  static BOTRYS_INLINE constexpr Function exp() { return {Kind::exp}; }
  /// max(x, 0), whose derivative at 0 is taken to be 0.
  static BOTRYS_INLINE constexpr Function positive_part() { return {Kind::positive_part}; }

  Kind kind;
  double p = 1;
};

namespace detail {

/// The eigenvalue that f is applied to. It may be off by `noise`.
template <class E>
BOTRYS_INLINE E into_domain(Function f, E x, E noise) {
  const bool is_root = f.p > 0 && f.p != std::floor(f.p);
  return is_root && x < 0 && x >= -noise ? 0 : x;
}

/// NaN outside the domain.
template <class E>
BOTRYS_INLINE E value_of(Function f, E x) {
  const E outside = not_a_number<E>();
  switch (f.kind) {
    case Function::Kind::log:
      return x > 0 ? std::log(x) : outside;
    case Function::Kind::sqrt:
      return x >= 0 ? std::sqrt(x) : outside;
    case Function::Kind::inverse_sqrt:
      return x > 0 ? 1 / std::sqrt(x) : outside;
    case Function::Kind::exp:
      return std::exp(x);
    case Function::Kind::power:
      if ((x < 0 && f.p != std::floor(f.p)) || (x == 0 && f.p < 0)) return outside;
      return static_cast<E>(std::pow(double{x}, f.p));
    default:
      return larger<E>(x, 0);
  }
}

/// (f(x) - f(y)) / (x - y) for x >= y, from fx = f(x) and fy = f(y), in forms that do not cancel as
/// x nears y. It is NaN where f has no derivative.
template <class E>
BOTRYS_INLINE E divided_difference(Function f, E x, E y, E fx, E fy) {
  const E gap = x - y, quotient = (fx / 2 - fy / 2) / (x / 2 - y / 2);
  const auto log1p_ratio = [](E r) { return r == 0 ? 1 : std::log1p(r) / r; };
  const auto expm1_ratio = [](E r) { return r == 0 ? 1 : std::expm1(r) / r; };
  switch (f.kind) {
    case Function::Kind::log:
      return gap < 0x1p20F * y ? log1p_ratio(gap / y) / y : quotient;
    case Function::Kind::sqrt:
      return x > 0 ? 1 / (fx + fy) : not_a_number<E>();
    case Function::Kind::inverse_sqrt:
      return -fx * fy * (fx * (fy / (fx + fy)));
    case Function::Kind::exp:
      return gap < 1 ? fy * expm1_ratio(gap) : quotient;
    case Function::Kind::positive_part:
      return y > 0 ? 1 : x <= 0 ? 0 : quotient;
    default:
      break;
  }
  const auto p = static_cast<E>(f.p);
  if (p == 0) return 0;
  if (x == 0 && y == 0) return p > 1 ? 0 : p == 1 ? 1 : not_a_number<E>();
  if (x == 0 || y == 0 || (x < 0) != (y < 0)) return quotient;
  const E r = gap / y;  // (1 + r)^p - 1 is expm1(p log1p(r))
  if (!(r > E(-0.5) && r < 0x1p20F)) return quotient;
  const E growth = p * std::log1p(r);
  return size(growth) > 1 ? quotient
                          : p * static_cast<E>(std::pow(double{y}, f.p - 1)) * expm1_ratio(growth) *
                                log1p_ratio(r);
}

template <class F>
concept Differentiable = std::is_same_v<F, Function> || requires(const F& f) {
  f.derivative(1.0);
};

// The same for a caller's functor, which has f(x) and, for the derivative, f.derivative(x).

template <class F, class E>
BOTRYS_INLINE E into_domain(const F& /*f*/, E x, E /*noise*/) {
  return x;
}

template <class F, class E>
BOTRYS_INLINE E value_of(const F& f, E x) {
  return static_cast<E>(f(x));
}

/// Where the quotient would lose more than a fifth of its digits, Simpson's rule on the derivative
/// takes its place, unless the two disagree by more than that loss explains.
template <class F, class E>
BOTRYS_INLINE E divided_difference(const F& f, E x, E y, E fx, E fy) {
  const E gap = x - y, values = size(fx) + size(fy), quotient = (fx - fy) / gap;
  if (gap > 0 && size(fx - fy) > values * (Format<E>::single ? 0x1p-5F : 0x1p-11F)) return quotient;
  const auto simpson =
      static_cast<E>((f.derivative(x) + 4 * f.derivative(y + gap / 2) + f.derivative(y)) / 6);
  const E rounding = 8 * Format<E>::epsilon * (values + size(simpson) * (size(x) + size(y)));
  return gap > 0 && size(simpson - quotient) * gap > rounding ? quotient : simpson;
}

}  // namespace detail

}  // namespace botrys

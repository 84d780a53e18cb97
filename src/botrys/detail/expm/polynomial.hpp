// exp(B) - I for B = A / 2^s, by polynomials of order 4, 8 and 15+ that take 2, 3 and 4 products
// (Sastre 2018; Sastre, Ibanez and Defez 2019). Each matrix gets its own order and its own s.
#pragma once

#include <botrys/detail/expm/squaring.hpp>

namespace botrys::detail {

/// The largest |B^2|^(1/2) at which each order has a backward error below the unit roundoff. Order
/// 15 stops a tenth short of that: its error is a multiple of B^16, which is Hermitian where B is
/// skew, so it would move the norm of a unitary matrix the same way in every step.
template <class Precision>
struct Theta {
  static constexpr bool single = Format<Precision>::single;
  static constexpr double order4 = single ? 5.116619e-2 : 3.397168e-4;
  static constexpr double order8 = single ? 0.5800524 : 4.991228e-2;
  static constexpr double order15 = single ? 2.1 : 0.6;
};

/// The same for the derivative, whose error has two powers less of that to spare.
template <class Precision>
struct DerivativeTheta {
  static constexpr bool single = Format<Precision>::single;
  static constexpr double order4 = single ? 7.7e-4 : 3.3e-8;
  static constexpr double order8 = single ? 0.31 : 0.011;
  static constexpr double order15 = single ? 1.2 : 0.55;  // in float, cancellation is the limit
};

/// A coefficient of order 15. Each is within two units of its nearest number, chosen together so
/// that the polynomial's own coefficients are those of exp to a hundredth of the roundoff. Rounded
/// one by one, they would make exp(-iH) gain norm in every step.
template <class Precision>
BOTRYS_INLINE constexpr double in_precision(double for_double, float for_float) {
  return Format<Precision>::single ? for_float : for_double;
}

/// The fewest halvings that bring the root of a square's norm below theta.
template <class Real>
BOTRYS_INLINE IntOf<Real> halvings_for(Real norm, double theta) {
  const Real ratio = norm * splat<Real>(0.25 / (theta * theta));  // the quarter keeps it in range
  return larger((exponent(ratio) + 3) >> 1, IntOf<Real>{});
}

/// Sets a2 to the square of a, and returns its norm. Where that would overflow, a is first halved,
/// as many times as `halvings` then says.
template <class Engine>
BOTRYS_INLINE typename Engine::Real square_in_range(Engine& engine, typename Engine::Matrix& a,
                                                    typename Engine::Matrix& a2,
                                                    MatrixInt<Engine>& halvings) {
  using Real = typename Engine::Real;
  using Precision = typename Engine::Precision;
  constexpr int safe_exponent = (Format<Precision>::bias + 1) / 2 - 16;
  for (bool halved = false;; halved = true) {
    engine.multiply(a, a, a2);
    const Real norm = one_norm(engine, a2);
    const MatrixMask<Engine> overflowed = !fits<Precision>(norm);
    if (halved || !any(overflowed)) return norm;
    const Real largest = largest_entry(engine, a);
    halvings = select(overflowed, exponent(largest) - safe_exponent, halvings);
    const Real scale = power_of_two<Real>(-halvings);
    engine.each([&](auto at) BOTRYS_INLINED { a[at] = scaled(scale, a[at]); });
  }
}

/// Where most digits of a square have cancelled, forms it again from the leading halves of the
/// entries, whose products have no rounding error, and the rest. It overwrites the slots 2 to 5.
template <class Engine>
BOTRYS_INLINE void refine_square(Engine& engine, typename Engine::Matrix& a,
                                 typename Engine::Matrix& a2, typename Engine::Real norm) {
  using Real = typename Engine::Real;
  const Real largest = largest_entry(engine, a);
  const MatrixMask<Engine> cancelled =
      (largest * largest > 1024 * norm) & is_finite(largest * largest);
  if (__builtin_expect(!any(cancelled), 1)) return;
  auto high = engine.matrix(2), low = engine.matrix(3), product = engine.matrix(4),
       sum = engine.matrix(5);
  const auto rounder = splat<SizeOf<Engine>>(
      largest * splat<Real>(1 << (Format<ElementOf<Real>>::mantissa_bits / 2 + 3)));
  engine.each([&](auto at) BOTRYS_INLINED {
    high[at] =
        by_parts([&](auto part) BOTRYS_INLINED { return (part + rounder) - rounder; }, a[at]);
    low[at] = add_scaled(a[at], -1, high[at]);
  });
  engine.multiply(high, low, sum);
  engine.multiply(low, a, product);
  engine.each([&](auto at) BOTRYS_INLINED { sum[at] = sum[at] + product[at]; });
  engine.multiply(high, high, product);
  engine.each([&](auto at)
                  BOTRYS_INLINED { a2[at] = select(cancelled, product[at] + sum[at], a2[at]); });
}

/// Overwrites a with exp(A / 2^s) - I, and returns s, as `squaring` chooses it. Linear terms are
/// added after each product, and B itself last of all: any other order loses accuracy.
template <class Engine>
BOTRYS_INLINE MatrixInt<Engine> scaled_expm1(Engine& engine, typename Engine::Matrix& a,
                                             Squaring<Engine>& squaring) {
  using Real = typename Engine::Real;
  using Int = MatrixInt<Engine>;
  using Mask = MatrixMask<Engine>;
  using Precision = typename Engine::Precision;
  using Limit =
      std::conditional_t<Differentiates<Engine>, DerivativeTheta<Precision>, Theta<Precision>>;
  auto a2 = engine.matrix(0), y0 = engine.matrix(1), y1 = engine.matrix(2);
  auto left = engine.matrix(3), right = engine.matrix(4);

  Int early{};
  const Real norm = square_in_range(engine, a, a2, early);
  if constexpr (Differentiates<Engine>) refine_square(engine.base, a.value, a2.value, norm);
  const Mask beyond4 = norm > splat<Real>(Limit::order4 * Limit::order4);
  const Mask beyond8 = norm > splat<Real>(Limit::order8 * Limit::order8);
  const Int late = squaring.at_least(halvings_for(norm, Limit::order15), a);
  const Real scale = power_of_two<Real>(-late);

  const auto by_order = [&](double order4, double order8, double order15) BOTRYS_INLINED {
    return select(beyond8, splat<Real>(order15),
                  select(beyond4, splat<Real>(order8), splat<Real>(order4)));
  };

  const Real c0 = by_order(1.0 / 24, 0.004980119205559973,
                           in_precision<Precision>(0.00040187616102010357, 0.00040187617F));
  const Real c1 = by_order(1.0 / 6, 0.019920476822239894,
                           in_precision<Precision>(0.0029455314402796824, 0.002945531F));
  engine.each([&](auto at) BOTRYS_INLINED {
    const auto b = scaled(scale, a[at]), b2 = scaled(scale, scaled(scale, a2[at]));
    a[at] = b;
    a2[at] = b2;
    right[at] = add_scaled(scaled(c0, b2), c1, b);
  });
  engine.multiply(a2, right, y0);
  if (any(!beyond4)) {
    engine.each([&](auto at) BOTRYS_INLINED {
      a[at] = select(beyond4, a[at], add_scaled(y0[at], 0.5, a2[at]) + a[at]);
    });
    if (!any(beyond4)) return early + late;
  }

  const Real c2 = by_order(0, 0.07665265321119147,
                           in_precision<Precision>(-0.008709066576837675, -0.008709068F));
  const Real c3 =
      by_order(0, 0.8765009801785554, in_precision<Precision>(0.4017568440673567, 0.40175688F));
  const Real c4 =
      by_order(0, 0.12255211501120747, in_precision<Precision>(0.032307628881223134, 0.03230763F));
  engine.each([&](auto at) BOTRYS_INLINED {
    const auto b = a[at], b2 = a2[at], p = y0[at];
    left[at] = add_scaled(p, c2, b2, c3, b);
    right[at] = add_scaled(p, c4, b2);
  });
  engine.multiply(left, right, y1);
  if (any(!beyond8)) {
    const Mask done = beyond4 & !beyond8;
    engine.each([&](auto at) BOTRYS_INLINED {
      a[at] =
          select(done, add_scaled(y1[at], 2.9743072048476265, y0[at], 0.5, a2[at]) + a[at], a[at]);
    });
    if (!any(beyond8)) return early + late;
  }

  engine.each([&](auto at) BOTRYS_INLINED {
    const auto b = a[at], b2 = a2[at], p = y0[at];
    const auto q = add_scaled(y1[at], in_precision<Precision>(5.768988513026143, 5.7689896F), p,
                              in_precision<Precision>(0.023385760342712995, 0.023385758F), b2);
    left[at] = add_scaled(q, in_precision<Precision>(0.2381070373870987, 0.23810703F), b2,
                          in_precision<Precision>(2.2242091724963746, 2.2242088F), b);
    right[at] = add_scaled(q, in_precision<Precision>(-5.792361707073259, -5.792362F), p,
                           in_precision<Precision>(-0.04130276365929782, -0.041302767F), b);
    y0[at] = add_scaled(scaled(in_precision<Precision>(10.408017352313545, 10.408016F), q),
                        in_precision<Precision>(-63.31712455883372, -63.317123F), p,
                        in_precision<Precision>(0.34846658633645733, 0.34846663F), b2);
  });
  engine.multiply(left, right, y1);
  engine.each([&](auto at)
                  BOTRYS_INLINED { a[at] = select(beyond8, (y1[at] + y0[at]) + a[at], a[at]); });
  return early + late;
}

}  // namespace botrys::detail

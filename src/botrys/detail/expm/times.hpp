// exp(t A) for the times of all members that share A. Its first six powers are formed once. Each
// time then takes a Taylor series of order 6, 12 or 18, at no, one or two products, and its own
// squarings.
#pragma once

#include <botrys/detail/expm/expm.hpp>
#include <botrys/detail/expm/taylor.hpp>

namespace botrys::detail {

template <class Engine>
class ManyTimes {
  using Real = typename Engine::Real;
  using Int = MatrixInt<Engine>;
  using Mask = MatrixMask<Engine>;
  using Precision = Format<typename Engine::Precision>;

 public:
  static constexpr int count = 6;

  /// A is kept as 2^exponent_ P, where the root of the norm of P^2 is `growth_`: near 1, or 0.
  template <class Accessor>
  BOTRYS_INLINE ManyTimes(Engine& engine, Accessor& operands) : engine_(engine), powers_(engine) {
    auto &p = powers_[1], &square = powers_[2];
    operands.load_a(p);
    Real norm{};
    for (bool again = false;; again = true) {
      exponent_ += normalize(engine, p, largest_entry(engine, p), Precision::bias / 4, bad_input_);
      engine.multiply(p, p, square);
      norm = one_norm(engine, square);
      plain_norm_ = one_norm(engine, p);
      if (again) break;
      // No time is known yet, so a norm far above the root of the square's tells of bad scaling.
      const Mask skewed = plain_norm_ * plain_norm_ > 64 * norm;
      if (any(skewed)) balanced_ = balance(engine, p, skewed, plain_norm_);
      if (!any(balanced_)) break;
    }
    const Int e = select(norm > 0, exponent(norm) >> 1, Int{});
    const Real scale = power_of_two<Real>(-e);
    powers_.complete(scale);
    growth_ = Lanes<Real>::sqrt(norm) * scale;
    plain_norm_ *= scale;
    constexpr int most = 2 * (Format<ElementOf<Real>>::bias - 1);
    exponent_ = larger(smaller(exponent_ + e, Int{} + most), Int{} - most);
  }

  /// Sets f = exp(t A), and returns whether that has failed.
  BOTRYS_INLINE Mask at_time(Real time, typename Engine::Matrix& f) {
    // The largest growth at which one, two and three blocks of terms are exact to the unit
    // roundoff.
    constexpr double one = Precision::single ? 0.249 : 9.06e-3,
                     two = Precision::single ? 1.46 : 0.299;
    constexpr double most = Precision::single ? two : 1.09;

    Real t = PowerOfTwo<Real>(exponent_)(time);
    Mask failed = bad_input_ | !is_finite(4 * t);
    t = select(failed, Real{}, t);
    engine_.each([&](auto at) BOTRYS_INLINED { f[at] = scaled(t, powers_[1][at]); });
    Squaring<Engine> squaring(engine_, f, size(t) * plain_norm_);

    const Int squarings = squaring.at_least(exponent(size(t * growth_ * splat<Real>(1 / most))), f);
    Real steps[count + 1] = {splat<Real>(1), PowerOfTwo<Real>(-squarings)(t)};
    BOTRYS_UNROLL for (int k = 2; k <= count; ++k) {
      steps[k] = steps[k - 1] * select(growth_ > 0, steps[1], Real{});
    }
    const Real reach = size(steps[1] * growth_);
    const Mask second = reach > splat<Real>(one),
               third = reach > splat<Real>(Precision::single ? INFINITY : two);
    powers_.sum_up(
        any(third)    ? 3
        : any(second) ? 2
                      : 1,
        [&](int block, int k) BOTRYS_INLINED {
          const Real before = block == 0   ? steps[0]
                              : block == 1 ? select(second, steps[count], Real{})
                                           : select(third, steps[count] * steps[count], Real{});
          return before * steps[k] * splat<Real>(inverse_factorial(block * count + k));
        },
        f);

    failed |= squaring.run(f, squarings);
    if (any(balanced_)) failed |= unbalance(engine_, f, balanced_, squaring.underflowed());
    return failed | overflows<Engine>(largest_entry(engine_, f));
  }

 private:
  Engine& engine_;
  Powers<Engine, count, engine_matrices> powers_;
  Int exponent_{};
  Real growth_{}, plain_norm_{};  ///< The second is the 1-norm of P.
  Mask bad_input_{}, balanced_{};
};

struct TimesAlgorithm {
  static constexpr int slots = engine_matrices + 6;

  template <class Engine, class Accessor, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Accessor& operands, const Problem& /*problem*/) {
    static_assert(slots == engine_matrices + ManyTimes<Engine>::count);
    ManyTimes<Engine> exponentials(engine, operands);
    operands.each_member([&]() BOTRYS_INLINED {
      auto f = engine.matrix(engine_matrices - 1);  // which the squarings leave alone
      operands.doubt(exponentials.at_time(operands.time(), f));
      operands.store_f(f, 0);
    });
  }
};

}  // namespace botrys::detail

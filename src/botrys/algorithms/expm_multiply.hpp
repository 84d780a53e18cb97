// exp(t A) B, where the exponential never leaves the engine. Where that is cheaper it is not formed
// at all: each column is taken through a few short Taylor series (Al-Mohy and Higham 2011). Their
// steps are so short that cancellation costs no more than it does in the exponential.
//
// The engine holds the transpose, since sums down columns are the cheap ones in every engine.
#pragma once

#include <botrys/algorithms/expm.hpp>
#include <botrys/core/descriptor.hpp>

namespace botrys::detail {

template <class Engine>
class Action {
  using Real = typename Engine::Real;
  using Entry = typename Engine::Entry;
  using Size = SizeOf<Engine>;
  using Mask = MatrixMask<Engine>;

 public:
  /// Takes t A in `a`. A product of matrices costs as much as `worth` products with all columns.
  BOTRYS_INLINE Action(Engine& engine, typename Engine::Matrix& a, ElementOf<Real> worth)
      : engine_(engine), a_(a) {
    constexpr bool single = Format<typename Engine::Precision>::single;
    const Real norm = one_norm(engine, a);
    const Real rounder = splat<Real>(1 / Format<ElementOf<Real>>::epsilon);
    steps_ = (norm / 2 + splat<Real>(0.51) + rounder) - rounder;
    order_ = splat<Real>(single ? 14 : 23);
    const auto lower = [&](int order, double reach) BOTRYS_LAMBDA {
      order_ = select(norm < steps_ * splat<Real>(reach), splat<Real>(order), order_);
    };
    lower(single ? 14 : 17, 0.93);
    lower(12, single ? 1.45 : 0.33);
    lower(8, single ? 0.62 : 0.069);
    lower(4, single ? 0.09 : 1.6e-3);
    by_series_ = steps_ * order_ < worth * select(order_ > 8, splat<Real>(5), splat<Real>(3));
    if (!any(!by_series_)) return;

    auto kept = engine.matrix(engine_matrices + 1);
    const bool mixed = !std::is_arithmetic_v<Real> && any(by_series_);
    if (mixed) engine.each([&](auto at) BOTRYS_LAMBDA { kept[at] = a[at]; });
    faults = scale_and_square(engine, a);
    if (mixed)
      engine.each([&](auto at) BOTRYS_LAMBDA { a[at] = select(by_series_, kept[at], a[at]); });
    faults = {faults.bad_input, Mask(faults.inaccurate & !by_series_),
              Mask(faults.overflow & !by_series_)};
    steps_ = select(by_series_, steps_, splat<Real>(1));
    order_ = select(by_series_, order_, splat<Real>(1));
  }

  /// Applies it to the vector 0, and returns the vector that has the result.
  BOTRYS_INLINE int apply() const {
    int highest = 1, x = 0;
    while (any(order_ > splat<Real>(highest))) ++highest;
    for (Real step{}; any(step < steps_); step += 1) {
      int y = x;  // Horner's rule: y = x + A y / j
      for (int j = highest; j > 0; --j) {
        const int next = (y + 2) % 6 == x ? (y + 4) % 6 : (y + 2) % 6;
        const Mask active = (step < steps_) & (splat<Real>(j) <= order_);
        add_term(x, y, next, active, 1 / (steps_ * splat<Real>(j)));
        y = next;
      }
      x = y;
    }
    return x;
  }

  Faults<Engine> faults;

 private:
  BOTRYS_INLINE void add_term(int x, int y, int result, Mask active, Real factor) const {
    const Size *re = engine_.vector(y), *im = engine_.vector(y + 1);
    BOTRYS_UNROLL for (int part = 0; part < parts<Entry>; ++part) {
      const Size* start = engine_.vector(x + part);
      Size* sums = engine_.vector(result + part);
      const auto term = [&](auto at) BOTRYS_LAMBDA {
        if constexpr (is_complex<Entry>) {
          const Entry product = a_[at] * Entry{at.row(re), at.row(im)};
          return part == 0 ? product.re : product.im;
        } else {
          return a_[at] * at.row(re);
        }
      };
      engine_.each_column_sum(term, [&](int k, Size sum) BOTRYS_LAMBDA {
        sums[k] =
            select(active, select(by_series_, add_scaled(start[k], factor, sum), sum), start[k]);
      });
    }
  }

  Engine& engine_;
  typename Engine::Matrix& a_;
  Mask by_series_;
  Real steps_, order_;
};

struct MultiplyRecipe {
  static constexpr int slots = engine_matrices + 2;

  template <class Engine, class Port, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Port& port, const Problem& problem) {
    using Real = typename Engine::Real;
    auto a = engine.matrix(engine_matrices);
    port.load_a(a);
    const Real time = port.time();
    const MatrixMask<Engine> bad_time = !is_finite(time);
    const MatrixMask<Engine> bad_input = any_not_finite(engine, a) | bad_time;
    engine.each([&](auto at) BOTRYS_LAMBDA { a[at] = scaled(time, a[at]); });
    const Action<Engine> action(
        engine, a,
        static_cast<ElementOf<Real>>(problem.n) /
            static_cast<ElementOf<Real>>(Port::vector_cost * larger<Index>(problem.columns, 1)));
    port.each_member([&]() BOTRYS_LAMBDA {
      Faults<Engine> faults{bad_input, action.faults.inaccurate};
      faults.overflow = action.faults.overflow | action.faults.bad_input;  // that of t A
      BOTRYS_ROLLED for (Index j = 0; j < problem.columns; ++j) {
        faults.bad_input = faults.bad_input | !port.load_column(j, 0);
        faults.overflow = faults.overflow | !port.store_column(j, action.apply());
      }
      if (any(faults.failed())) port.spoil_columns(faults.failed());
      return faults.status();
    });
  }
};

}  // namespace botrys::detail

// exp(t A) B, where the exponential never leaves the engine. Where that is cheaper it is not formed
// at all: each column is taken through a few short Taylor series (Al-Mohy and Higham 2011). Their
// steps are so short that cancellation costs no more than it does in the exponential.
//
// The engine holds the transpose, since sums down columns are the cheap ones in every engine.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/expm/expm.hpp>

namespace botrys::detail {

template <class Engine>
class Action {
  using Real = typename Engine::Real;
  using Entry = typename Engine::Entry;
  using Size = SizeOf<Engine>;
  using Mask = MatrixMask<Engine>;
  using Precision = Format<typename Engine::Precision>;

 public:
  /// Takes t A in `a`. A product of matrices costs as much as `worth` products with all columns.
  BOTRYS_INLINE Action(Engine& engine, typename Engine::Matrix& a, ElementOf<Real> worth)
      : engine_(engine), a_(a) {
    constexpr bool single = Precision::single;
    const Real norm = one_norm(engine, a);
    const Real rounder = splat<Real>(1 / Format<ElementOf<Real>>::epsilon);
    steps_ = (norm / 2 + splat<Real>(0.51) + rounder) - rounder;
    order_ = splat<Real>(single ? 14 : 23);
    const auto lower = [&](int order, double reach) BOTRYS_INLINED {
      order_ = select(norm < steps_ * splat<Real>(reach), splat<Real>(order), order_);
    };
    lower(single ? 14 : 17, 0.93);
    lower(12, single ? 1.45 : 0.33);
    lower(8, single ? 0.62 : 0.069);
    lower(4, single ? 0.09 : 1.6e-3);
    by_series_ = steps_ * order_ < worth * select(order_ > 8, splat<Real>(5), splat<Real>(3));
    if (any(by_series_)) admit_series(norm);
    if (!any(!by_series_)) return;

    auto kept = engine.matrix(engine_matrices + 1);
    const bool mixed = !std::is_arithmetic_v<Real> && any(by_series_);
    if (mixed) engine.each([&](auto at) BOTRYS_INLINED { kept[at] = a[at]; });
    const Exponential<Engine> f = scale_and_square(engine, a);
    gain_ = select(by_series_, gain_, one_norm(engine, a));
    if (mixed)
      engine.each([&](auto at) BOTRYS_INLINED { a[at] = select(by_series_, kept[at], a[at]); });
    failed_ = f.faults.failed() & !by_series_;
    graded_ = f.graded;
    tolerance_ = select(by_series_, tolerance_,
                        power_of_two<Real>(smaller(f.squarings + (8 - Precision::mantissa_bits),
                                                   MatrixInt<Engine>{} - 3)));
    steps_ = select(by_series_, steps_, splat<Real>(1));
    order_ = select(by_series_, order_, splat<Real>(1));
  }

  BOTRYS_INLINE Mask failed() const { return failed_; }

  /// Takes column j of the accessor's member from B to X, or leaves it to the second look.
  template <class Accessor>
  BOTRYS_INLINE void apply_to_column(Accessor& operands, Index j) const {
    Real order = order_, b{}, terms{};
    for (bool again = false;; again = true) {
      operands.load_column(j, 0);
      if (again) {
        terms = size_of_terms();
      } else {
        b = operands.sizes(0).largest;
      }
      const int result = apply(order);
      const auto [smallest, x] = operands.sizes(result);

      // The series ends where its terms are negligible in norm. If some entries are far below the
      // norm, it needs as many more terms as the longest path to them has steps.
      const Mask graded = by_series_ & (smallest < x * (Precision::single ? 0x1p-16F : 0x1p-26F));
      const Mask small = x < tolerance_ * gain_ * b;
      if (!again && any(graded | (small & !by_series_))) {
        const int more = smaller(engine_.n() - 1, Precision::single ? 45 : 200);  // or underflow
        order = select(graded, order + static_cast<ElementOf<Real>>(more), order);
        continue;
      }

      const Mask cancelled = small & (by_series_ | (x < tolerance_ * terms) |
                                      ((!graded_) & (x < 64 * Precision::epsilon * gain_ * b)));
      const Mask underflowed =
          ((b > magnifies_underflow<typename Engine::Precision>)&(x < Precision::smallest * b)) |
          (by_series_ & (b > 0) & (b < Precision::smallest));
      const Mask overflowed = overflows<Engine>(x), bad_b = !is_finite(b);
      return operands.store_column(j, result, cancelled | underflowed | overflowed | bad_b);
    }
  }

 private:
  /// Nothing watches a series for cancellation, so it is kept to matrices whose logarithmic norm mu
  /// is small. No vector then grows by more than exp(mu) on the way.
  BOTRYS_INLINE void admit_series(Real norm) {
    Real mu = norm;
    if (any(norm > 2)) {
      const Real raised = engine_.norm([&](auto at) BOTRYS_INLINED {
        return select(at.offset() == 0, size(real_part(a_[at]) + splat<Size>(norm)), size(a_[at]));
      });
      mu = select(norm > 2, raised - norm, norm);
    }
    by_series_ &= mu <= (Precision::single ? 7 : 24);
    gain_ = 1 / (1 - select(by_series_, mu, Real{}) / 256);
    BOTRYS_UNROLL for (int k = 0; k < 8; ++k) gain_ *= gain_;  // a little above exp(mu)
    tolerance_ = splat<Real>(256 * Precision::epsilon);
  }

  /// The largest entry of |F| |b|, where b is the vector 0.
  BOTRYS_INLINE Real size_of_terms() const {
    const Size *re = engine_.vector(0), *im = engine_.vector(1);
    return engine_.norm([&](auto at) BOTRYS_INLINED {
      return size(a_[at]) * (size(at.row(re)) + (is_complex<Entry> ? size(at.row(im)) : Size{}));
    });
  }

  /// Applies it to the vector 0, and returns the vector that has the result.
  BOTRYS_INLINE int apply(Real order) const {
    int highest = 1, x = 0;
    while (any(order > splat<Real>(highest))) ++highest;
    for (Real step{}; any(step < steps_); step += 1) {
      int y = x;  // Horner's rule: y = x + A y / j
      for (int j = highest; j > 0; --j) {
        const int next = (y + 2) % 6 == x ? (y + 4) % 6 : (y + 2) % 6;
        const Mask active = (step < steps_) & (splat<Real>(j) <= order);
        add_term(x, y, next, active, 1 / (steps_ * splat<Real>(j)));
        y = next;
      }
      x = y;
    }
    return x;
  }

  BOTRYS_INLINE void add_term(int x, int y, int result, Mask active, Real factor) const {
    const Size *re = engine_.vector(y), *im = engine_.vector(y + 1);
    BOTRYS_UNROLL for (int part = 0; part < parts<Entry>; ++part) {
      const Size* start = engine_.vector(x + part);
      Size* sums = engine_.vector(result + part);
      const auto term = [&](auto at) BOTRYS_INLINED {
        if constexpr (is_complex<Entry>) {
          const Entry product = a_[at] * Entry{at.row(re), at.row(im)};
          return part == 0 ? product.re : product.im;
        } else {
          return a_[at] * at.row(re);
        }
      };
      engine_.each_column_sum(term, [&](int k, Size sum) BOTRYS_INLINED {
        sums[k] =
            select(active, select(by_series_, add_scaled(start[k], factor, sum), sum), start[k]);
      });
    }
  }

  Engine& engine_;
  typename Engine::Matrix& a_;
  Mask by_series_, failed_{}, graded_{};
  Real steps_, order_;
  /// A result below tolerance_ times the size of its terms has lost its leading digits. The terms
  /// are at most gain_ times the size of b.
  Real tolerance_{}, gain_{};
};

struct MultiplyAlgorithm {
  static constexpr int slots = engine_matrices + 2;

  template <class Engine, class Accessor, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Accessor& operands, const Problem& problem) {
    using Real = typename Engine::Real;
    auto a = engine.matrix(engine_matrices);
    operands.load_a(a);
    const Real time = operands.time();

    engine.each([&](auto at) BOTRYS_INLINED { a[at] = scaled(time, a[at]); });
    const Action<Engine> action(engine, a,
                                static_cast<ElementOf<Real>>(problem.n) /
                                    static_cast<ElementOf<Real>>(
                                        Accessor::vector_cost * larger<Index>(problem.columns, 1)));
    operands.each_member([&]() BOTRYS_INLINED {
      operands.doubt(action.failed());
      BOTRYS_ROLLED for (Index j = 0; j < problem.columns; ++j) action.apply_to_column(operands, j);
    });
  }
};

}  // namespace botrys::detail

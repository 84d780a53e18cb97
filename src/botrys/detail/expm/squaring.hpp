// The squarings that turn exp(A / 2^s) into exp(A).
//
// The iterate is kept as E + D, where D is diagonal and holds ones and zeros. Squaring E rather
// than E + I keeps the digits that a 1 would round away. Once a diagonal entry has decayed, the 1
// would cost digits instead, so that entry of D becomes 0.
//
// The squarings of a strongly non-normal matrix cancel, and magnify errors far more than its norm
// suggests. Three signs tell of that, and a diagonal scaling of A sets off none:
// - For B = A / 2^s, |B| |B| is much larger than B B, so the polynomial itself cancels.
// - In the last squaring, |F| |F| is much larger than F F.
// - At some time t, a diagonal entry of exp(t A) is much larger than |exp(A)|^t. This finds a hump
//   that has passed by the last squaring, in n steps for each.
#pragma once

#include <botrys/detail/expm/engine.hpp>

namespace botrys::detail {

template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> is_triangular(Engine& engine, typename Engine::Matrix& a) {
  if constexpr (requires { engine.may_be_triangular(a); }) {
    if (!engine.may_be_triangular(a)) return MatrixMask<Engine>{};
  }
  const auto empty_side = [&](int side) BOTRYS_INLINED {
    return engine.largest([&](auto at) BOTRYS_INLINED {
      return select(side * at.offset() > 0, size(a[at]), SizeOf<Engine>{});
    }) == 0;
  };
  const MatrixMask<Engine> lower = empty_side(1), upper = empty_side(-1);
  return lower | upper;
}

template <class Engine>
class Squaring {
  using Real = typename Engine::Real;
  using Entry = typename Engine::Entry;
  using Matrix = typename Engine::Matrix;
  using Size = SizeOf<Engine>;
  using Mask = MatrixMask<Engine>;
  using Int = MatrixInt<Engine>;
  using Precision = Format<typename Engine::Precision>;

 public:
  /// Notes what is needed of A, whose 1-norm is given, before the polynomial overwrites it.
  BOTRYS_INLINE Squaring(Engine& engine, Matrix& a, Real norm)
      : engine_(engine),
        triangular_(is_triangular(engine, a)),
        may_cancel_(!at_most(norm, harmless_norm)),
        norm_of_a_(norm) {
    const bool keep_diagonal = any(triangular_);
    engine.each_diagonal(a, [&](int k, Entry& entry) BOTRYS_INLINED {
      vector(vector_slot::shift)[k] = engine.one(k);
      vector(vector_slot::hump)[k] = Size{};
      if (!keep_diagonal) return;
      vector(vector_slot::diagonal_re)[k] = real_part(entry);
      if constexpr (is_complex<Entry>) vector(vector_slot::diagonal_im)[k] = entry.im;
    });
  }

  /// Returns the number of squarings, given as many as the polynomial needs of A. Where it may
  /// cancel, there is at least one, to show that.
  BOTRYS_INLINE Int at_least(Int needed, Matrix& a) {
    const Int squarings = larger(needed, select(may_cancel_, Int{} + 1, Int{}));
    if (!any(may_cancel_)) return squarings;
    const PowerOfTwo<Real> shrink(-squarings - room(squarings));
    const Mask suspect = may_cancel_ & !triangular_ & !at_most(shrink(norm_of_a_), 1);
    if (any(suspect))
      cancelled_ = suspect & !at_most(shrink(shrink(size_of_terms(a))),
                                      static_cast<ElementOf<Real>>(engine_.n()));
    return squarings;
  }

  BOTRYS_INLINE Mask triangular() const { return triangular_; }

  /// Whether all of the result has.
  BOTRYS_INLINE Mask underflowed() const { return may_cancel_ & (norm_ < Precision::smallest); }

  /// The signs say nothing of such a result.
  BOTRYS_INLINE Mask overflowed() const { return !is_finite(norm_); }

  /// Overwrites e = exp(A / 2^squarings) - I with exp(A). Returns which results are inaccurate.
  BOTRYS_INLINE Mask run(Matrix& e, Int squarings) {
    return run(e, squarings, [](Mask) {});
  }

  /// It calls before(squares) ahead of each squaring, with the iterate at e plus the vector
  /// `shift`. That may overwrite slot 0.
  template <class Before>
  BOTRYS_INLINE Mask run(Matrix& e, Int squarings, Before before) {
    // Each squaring can double the error. Only where that could reach the leading digits is it
    // worth carrying a bound on the error of each entry.
    const Mask watched = squarings > Precision::mantissa_bits - 13;
    const Mask checked = may_cancel_ & (squarings > 0);

    const Real over_hump = select(checked & !watched, power_of_two<Real>(-room(squarings)), Real{});
    Real terms{};
    const auto look_and_prepare = [&](Mask squares, bool last) BOTRYS_INLINED {
      if (any(checked)) follow_hump(e, select(squares, over_hump, Real{}));
      if (any(checked) && last) terms = size_of_terms(e);
      before(squares);
    };

    Mask inaccurate = cancelled_;
    // Only registers are worth a second copy of the loop, which has no bound.
    if (InMemory<Engine> || __builtin_expect(any(watched), 0)) {
      auto bound = engine_.matrix(1);
      const bool watches = any(watched);
      if (watches)
        engine_.each([&](auto at)
                         BOTRYS_INLINED { bound[at] = from_real<Entry>(roundoff(e[at])); });
      square(e, squarings, look_and_prepare, [&](Mask active) BOTRYS_INLINED {
        if (!watches) return Mask{};
        const Mask lost = watched & active & carry_bound(e, bound, active);
        inaccurate = inaccurate | lost;
        return lost;
      });
    } else if constexpr (!InMemory<Engine>) {
      square(e, squarings, look_and_prepare, [](Mask) { return Mask{}; });
    }
    engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_INLINED {
      entry = entry + from_real<Entry>(vector(vector_slot::shift)[k]);
    });

    if (!any(checked)) return inaccurate;
    norm_ = one_norm(engine_, e);
    const Mask cancelled = !(terms / cancellation() <= norm_ + Precision::smallest);
    return inaccurate | (checked & cancelled & !overflowed());
  }

 private:
  /// Up to this 1-norm, no matrix is non-normal enough for errors to reach the leading digits.
  static constexpr int harmless_norm = Precision::single ? 8 : 32;

  /// The binades that a hump may span. One of height h magnifies errors by about h^3.
  static BOTRYS_INLINE Int room(Int squarings) {
    return larger(((Precision::mantissa_bits - 7 - squarings) * 21846) >> 16, Int{} + 2);
  }

  /// How much larger than a square its terms may be. Those of a random matrix are about sqrt(n).
  BOTRYS_INLINE ElementOf<Real> cancellation() const {
    return static_cast<ElementOf<Real>>(engine_.n() * (Precision::single ? 16 : 4096));
  }

  BOTRYS_INLINE Size* vector(int slot) const { return engine_.vector(slot); }

  static BOTRYS_INLINE Size roundoff(Entry x) { return scaled(Precision::epsilon, size(x)); }

  /// The factor of an entry of E in D E + E D.
  template <class At>
  BOTRYS_INLINE Size weight(At at) const {
    return at.row(vector(vector_slot::shift)) + at.column(vector(vector_slot::shift));
  }

  /// Matrices with fewer squarings start later, so that all take their last one together. Those
  /// that watch(active) returns take no more.
  template <class Before, class Watch>
  BOTRYS_INLINE void square(Matrix& e, Int squarings, Before before, Watch watch) {
    auto product = engine_.matrix(0);
    for (int left = largest_lane(squarings);; --left) {
      const Mask active = squarings >= left;
      choose_shift(e, active);
      if (any(triangular_)) restore_diagonal(e, select(active, Int{} + left, Int{} - 1));
      squarings = select(watch(active), Int{} - 1, squarings);
      if (left == 0 || !any(squarings > 0)) return;

      const Mask squares = squarings >= left;
      before(squares, left == 1);
      engine_.multiply(e, e, product);
      engine_.each([&](auto at) BOTRYS_INLINED {
        e[at] = select(squares, add_scaled(product[at], weight(at), e[at]), e[at]);
      });
    }
  }

  /// At time t, keeps for each k the largest (factor |exp(s A)_kk|)^(t / s) over the times s so
  /// far.
  BOTRYS_INLINE void follow_hump(Matrix& e, Real factor) {
    engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_INLINED {
      Size& hump = vector(vector_slot::hump)[k];
      hump = larger(hump * hump,
                    scaled(factor, size(entry + from_real<Entry>(vector(vector_slot::shift)[k]))));
    });
  }

  /// The 1-norm of |E| |E|, in n^2 steps. An entry that has underflowed counts as the smallest
  /// number, and the hump is added, so that one comparison serves for all.
  BOTRYS_INLINE Real size_of_terms(Matrix& e) {
    return shared_step<Engine>([&]() BOTRYS_INLINED -> Real {
      Size* sums = vector(vector_slot::exact_error);  // which has been used by now
      engine_.each_column_sum([&](auto at) BOTRYS_INLINED { return size(e[at]); },
                              [&](int k, Size sum)
                                  BOTRYS_INLINED { sums[k] = sum + Precision::smallest; });
      const ElementOf<Real> limit = cancellation();
      return engine_.norm([&](auto at) BOTRYS_INLINED {
        const Size hump = at.column(vector(vector_slot::hump));
        return add_product(select(at.offset() == 0, limit * hump * hump, Size{}), at.row(sums),
                           size(e[at]));
      });
    });
  }

  BOTRYS_INLINE void choose_shift(Matrix& e, Mask active) {
    engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_INLINED {
      Size& shift = vector(vector_slot::shift)[k];
      const Size wanted =
          select(real_part(entry) + shift > splat<Size>(0.5), splat<Size>(1), Size{});
      entry = select(active, entry + from_real<Entry>(shift - wanted), entry);
      shift = select(active, wanted, shift);
    });
  }

  /// The diagonal of a triangular iterate is exp(a_kk / 2^left). Where that is not near 1, it is
  /// better known from the scalar exponential than from the squarings.
  BOTRYS_INLINE void restore_diagonal(Matrix& e, Int left) {
    return shared_step<Engine>([&]() BOTRYS_INLINED -> void {
      const Int halvings = larger(left, Int{});  // in two factors, as one could be subnormal
      const Real first =
          select(triangular_ & (left >= 0), power_of_two<Real>(-(halvings >> 1)), Real{});
      const Real second = power_of_two<Real>((halvings >> 1) - halvings);
      engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_INLINED {
        Entry z = from_real<Entry>(vector(vector_slot::diagonal_re)[k]);
        if constexpr (is_complex<Entry>) z.im = vector(vector_slot::diagonal_im)[k];
        z = scaled(second, scaled(first, z));
        const auto known = size(z) >= 1;
        if (any(known)) entry = select(known, exponential(z), entry);
        Size& shift = vector(vector_slot::shift)[k];
        shift = select(known, Size{}, shift);
        vector(vector_slot::exact_error)[k] = select(known, roundoff(entry), splat<Size>(-1));
      });
    });
  }

  /// Returns whether the bound has reached 0.1% of the iterate, and takes it through one squaring.
  /// It starts from one rounding, where the polynomial may have made ten.
  BOTRYS_INLINE Mask carry_bound(Matrix& e, Matrix& bound, Mask active) {
    return shared_step<Engine>([&]() BOTRYS_INLINED -> Mask {
      auto product = engine_.matrix(0), x = engine_.matrix(2), other = engine_.matrix(3);
      if (any(triangular_)) {
        engine_.each_diagonal(bound, [&](int k, Entry& entry) BOTRYS_INLINED {
          const Size error = vector(vector_slot::exact_error)[k];
          entry = select(error >= 0, from_real<Entry>(error), entry);
        });
      }
      engine_.each([&](auto at) BOTRYS_INLINED {
        const Size shift = select(at.offset() == 0, at.row(vector(vector_slot::shift)), Size{});
        x[at] = from_real<Entry>(modulus(e[at] + from_real<Entry>(shift)));
      });
      const auto largest = [&](Matrix& m) BOTRYS_INLINED {
        return engine_.largest([&](auto at) BOTRYS_INLINED { return size(m[at]); });
      };
      const Mask lost = largest(bound) > scaled(0.001, largest(x));

      engine_.multiply(x, bound, product);
      engine_.multiply(bound, x, other);
      engine_.each([&](auto at) BOTRYS_INLINED {
        bound[at] =
            select(active, product[at] + other[at] + from_real<Entry>(weight(at) * roundoff(e[at])),
                   bound[at]);
        x[at] = from_real<Entry>(size(e[at]));
        other[at] = from_real<Entry>(roundoff(e[at]));
      });
      engine_.multiply(other, x, product);
      engine_.each([&](auto at) BOTRYS_INLINED {
        bound[at] = select(active, bound[at] + product[at], bound[at]);
      });
      return lost;
    });
  }

  Engine& engine_;
  Mask triangular_, may_cancel_, cancelled_{};
  Real norm_of_a_;
  Real norm_ = splat<Real>(1);  ///< Of the result.
};

}  // namespace botrys::detail

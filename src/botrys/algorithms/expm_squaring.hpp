// The squarings that turn exp(A / 2^s) into exp(A).
//
// The iterate is kept as E + D, where D is diagonal and holds ones and zeros. Squaring E rather
// than E + I keeps the digits that a 1 would round away. Once a diagonal entry has decayed, the 1
// would cost digits instead, so that entry of D becomes 0.
#pragma once

#include <botrys/algorithms/engine.hpp>

namespace botrys::detail {

template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> is_triangular(Engine& engine, typename Engine::Matrix& a) {
  if constexpr (requires { engine.may_be_triangular(a); }) {
    if (!engine.may_be_triangular(a)) return MatrixMask<Engine>{};
  }
  const auto empty_side = [&](int side) BOTRYS_LAMBDA {
    return engine.largest([&](auto at) BOTRYS_LAMBDA {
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
  /// Notes what is needed of A, before the polynomial overwrites it.
  BOTRYS_INLINE Squaring(Engine& engine, Matrix& a)
      : engine_(engine), triangular_(is_triangular(engine, a)) {
    const bool keep_diagonal = any(triangular_);
    engine.each_diagonal(a, [&](int k, Entry& entry) BOTRYS_LAMBDA {
      vector(vector_slot::shift)[k] = engine.one(k);
      if (!keep_diagonal) return;
      vector(vector_slot::diagonal_re)[k] = real_part(entry);
      if constexpr (is_complex<Entry>) vector(vector_slot::diagonal_im)[k] = entry.im;
    });
  }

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
    const Mask watched = squarings > Precision::mantissa_bits - 10;
    Mask inaccurate{};
    if (__builtin_expect(any(watched), 0)) {
      auto bound = engine_.matrix(1);
      engine_.each([&](auto at) BOTRYS_LAMBDA { bound[at] = from_real<Entry>(roundoff(e[at])); });
      square(e, squarings, before, [&](Int& left) BOTRYS_LAMBDA {
        const Mask lost = watched & (left >= 0) & carry_bound(e, bound);
        inaccurate = inaccurate | lost;
        left = select(lost, Int{} - 1, left);
      });
    } else {
      square(e, squarings, before, [](Int&) {});
    }
    engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_LAMBDA {
      entry = entry + from_real<Entry>(vector(vector_slot::shift)[k]);
    });
    return inaccurate;
  }

 private:
  BOTRYS_INLINE Size* vector(int slot) const { return engine_.vector(slot); }

  static BOTRYS_INLINE Size roundoff(Entry x) { return scaled(Precision::epsilon, size(x)); }

  /// The factor of an entry of E in D E + E D.
  template <class At>
  BOTRYS_INLINE Size weight(At at) const {
    return at.row(vector(vector_slot::shift)) + at.column(vector(vector_slot::shift));
  }

  /// `left` counts the squarings still to do; a matrix that is finished has a negative count.
  template <class Before, class Watch>
  BOTRYS_INLINE void square(Matrix& e, Int left, Before before, Watch watch) {
    auto product = engine_.matrix(0);
    for (;; left -= 1) {
      choose_shift(e, left >= 0);
      if (any(triangular_)) restore_diagonal(e, left);
      watch(left);
      const Mask squares = left > 0;
      if (!any(squares)) return;
      before(squares);
      engine_.multiply(e, e, product);
      engine_.each([&](auto at) BOTRYS_LAMBDA {
        e[at] = select(squares, add_scaled(product[at], weight(at), e[at]), e[at]);
      });
    }
  }

  BOTRYS_INLINE void choose_shift(Matrix& e, Mask active) {
    engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_LAMBDA {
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
    const Int halvings = larger(left, Int{});  // in two factors, as one could be subnormal
    const Real first =
        select(triangular_ & (left >= 0), power_of_two<Real>(-(halvings >> 1)), Real{});
    const Real second = power_of_two<Real>((halvings >> 1) - halvings);
    engine_.each_diagonal(e, [&](int k, Entry& entry) BOTRYS_LAMBDA {
      Entry z = from_real<Entry>(vector(vector_slot::diagonal_re)[k]);
      if constexpr (is_complex<Entry>) z.im = vector(vector_slot::diagonal_im)[k];
      z = scaled(second, scaled(first, z));
      const auto known = size(z) >= 1;
      if (any(known)) entry = select(known, exponential(z), entry);
      Size& shift = vector(vector_slot::shift)[k];
      shift = select(known, Size{}, shift);
      vector(vector_slot::exact_error)[k] = select(known, roundoff(entry), splat<Size>(-1));
    });
  }

  /// Returns whether the bound has reached 1% of the iterate, and takes it through one squaring.
  BOTRYS_INLINE Mask carry_bound(Matrix& e, Matrix& bound) {
    auto product = engine_.matrix(0), x = engine_.matrix(2), other = engine_.matrix(3);
    if (any(triangular_)) {
      engine_.each_diagonal(bound, [&](int k, Entry& entry) BOTRYS_LAMBDA {
        const Size error = vector(vector_slot::exact_error)[k];
        entry = select(error >= 0, from_real<Entry>(error), entry);
      });
    }
    engine_.each([&](auto at) BOTRYS_LAMBDA {
      const Size shift = select(at.offset() == 0, at.row(vector(vector_slot::shift)), Size{});
      x[at] = from_real<Entry>(modulus(e[at] + from_real<Entry>(shift)));
    });
    const auto largest = [&](Matrix& m) BOTRYS_LAMBDA {
      return engine_.largest([&](auto at) BOTRYS_LAMBDA { return size(m[at]); });
    };
    const Mask lost = largest(bound) > scaled(0.01, largest(x));

    engine_.multiply(x, bound, product);
    engine_.multiply(bound, x, other);
    engine_.each([&](auto at) BOTRYS_LAMBDA {
      bound[at] = product[at] + other[at] + from_real<Entry>(weight(at) * roundoff(e[at]));
      x[at] = from_real<Entry>(size(e[at]));
      other[at] = from_real<Entry>(roundoff(e[at]));
    });
    engine_.multiply(other, x, product);
    engine_.each([&](auto at) BOTRYS_LAMBDA { bound[at] = bound[at] + product[at]; });
    return lost;
  }

  Engine& engine_;
  Mask triangular_;
};

}  // namespace botrys::detail

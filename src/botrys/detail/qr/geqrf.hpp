// Householder QR (geqrf, orgqr) and its reflectors (larfg, larf) for a team (see
// teams/serial_team.hpp), in LAPACK's form: H = I - tau v v^H, where v starts with a 1 that is not
// stored. No sum is split among threads, so the bits do not depend on the size of the team. For a
// team of one, entries may be SIMD vectors with a matrix in each lane.
#pragma once

#include <botrys/detail/core/division.hpp>
#include <botrys/detail/teams/scaling.hpp>

namespace botrys::detail {

template <class T>
BOTRYS_INLINE RealOf<T> add_square(RealOf<T> sum, T x) {
  if constexpr (is_complex<T>) {
    return add_square(add_square(sum, x.re), x.im);
  } else {
    return add_product(sum, x, x);
  }
}

/// How a thread reaches the entries of a column. The CPU has another, for several side by side.
struct OneColumn {
  template <class T>
  static BOTRYS_INLINE T load(const T* entry) {
    return *entry;
  }

  template <class T>
  static BOTRYS_INLINE void store(T* entry, T value) {
    *entry = value;
  }
};

/// Calls f(j, access) for the columns of a matrix.
template <class Team, class T, class F>
BOTRYS_INLINE void each_column(const Team& team, Matrix<T> a, int columns, F f) {
  if constexpr (requires { Team::takes_columns_together; }) {
    team.each_column(a, columns, f);
  } else {
    team.each(columns, [&](Index j) { f(j, OneColumn{}); });
  }
}

/// sum = add(sum, i) for each i in [begin, end). Long sums are taken in four parts, whose steps
/// need not wait for each other.
template <class T, class Add>
BOTRYS_INLINE T add_range(T sum, int begin, int end, Add add) {
  int i = begin;
  if (end - begin >= 8) {
    T pieces[4] = {sum};
    BOTRYS_ROLLED for (; i + 4 <= end; i += 4) {
      BOTRYS_UNROLL for (int p = 0; p < 4; ++p) pieces[p] = add(pieces[p], i + p);
    }
    sum = (pieces[0] + pieces[1]) + (pieces[2] + pieces[3]);
  }
  BOTRYS_UNROLL_BY_4 for (; i < end; ++i) sum = add(sum, i);
  return sum;
}

/// Likewise over [1, length). Each run of a very long sum starts from the rounding error of adding
/// the run before (Kahan 1965), so the error does not grow with the length.
template <class T, class Add>
BOTRYS_INLINE T add_after_first(T sum, int length, Add add) {
  constexpr int run = 256;
  if (__builtin_expect(length <= run, 1)) return add_range(sum, 1, length, add);
  T total{};
  BOTRYS_ROLLED for (int begin = 1; begin < length; begin += run) {
    sum = add_range(sum, begin, length - begin > run ? begin + run : length, add);
    const T before = total;
    total = total + sum;
    sum = add_scaled(sum, -1, add_scaled(total, -1, before));
  }
  return total + sum;
}

/// The squares of a column whose largest entries are near 1 or below. If they would underflow, they
/// are those of the column times `boost`.
template <class Real>
struct Squares {
  Real below, all, boost;  ///< `below` leaves out the first entry.

  BOTRYS_INLINE Real boosted_norm() const { return Lanes<Real>::sqrt(all); }

  BOTRYS_INLINE auto need_boost() const {
    using E = ElementOf<Real>;
    return all <= SafeRange<E>::smallest / Format<E>::epsilon;
  }
  static BOTRYS_INLINE Real full_boost() {
    return splat<Real>(power_of_two<ElementOf<Real>>(Format<ElementOf<Real>>::bias * 3 / 4));
  }
};

/// Of the first column of x, by one thread.
template <class Stored, class Access = OneColumn>
BOTRYS_INLINE auto column_squares(Matrix<Stored> x, int length, Access access = {}) {
  using T = decltype(access.load(x.data));
  using Real = RealOf<T>;
  const auto sum = [&](Real boost, auto boosted) BOTRYS_INLINED {
    const Real below = add_after_first(Real{}, length, [&](Real so_far, int i) BOTRYS_INLINED {
      return add_square(so_far, boosted(access.load(&x(i, 0))));
    });
    return Squares<Real>{below, add_square(below, boosted(access.load(x.data))), boost};
  };
  const Squares<Real> plain = sum(splat<Real>(1), [](T entry) BOTRYS_INLINED { return entry; });
  if (!any(plain.need_boost())) return plain;
  const Real boost = select(plain.need_boost(), Squares<Real>::full_boost(), plain.boost);
  return sum(boost, [&](T entry) BOTRYS_INLINED { return scaled(boost, entry); });
}

/// 1 / boost, without dividing.
template <class Real>
BOTRYS_INLINE Real undo_boost(Real boost) {
  return power_of_two<Real>(1 - exponent(boost));
}

/// The reflector whose adjoint turns a column into (beta, 0, 0, ...), with beta real. As in
/// LAPACK's larfg, beta has the other sign than the first entry, even if that is a zero.
template <class T>
class Reflector {
  using Real = RealOf<T>;

 public:
  BOTRYS_INLINE Reflector(const Squares<Real>& squares, T first) : boost_(squares.boost) {
    const T alpha = scaled(boost_, first);
    done_ = (squares.below == 0) & is_real(alpha);
    const Real norm = squares.boosted_norm();
    beta_ = select(done_, real_part(alpha),
                   select(Lanes<Real>::to_bits(real_part(alpha)) >= 0, -norm, norm));
    gap_ = alpha + from_real<T>(-beta_);
    inverse_ = select(done_, T{}, reciprocal(gap_));
  }

  BOTRYS_INLINE T beta() const { return from_real<T>(beta_ * undo_boost(boost_)); }
  BOTRYS_INLINE T tau() const {
    return select(done_, T{}, by_parts([&](Real part) { return part / -beta_; }, gap_));
  }
  /// What turns a boosted entry of the column into one of v.
  BOTRYS_INLINE T inverse() const { return inverse_; }
  BOTRYS_INLINE T v(T entry) const { return scaled(boost_, entry) * inverse_; }

 private:
  Real boost_, beta_;
  T gap_, inverse_;
  MaskOf<Real> done_;  ///< The column has that form already.
};

/// Leaves beta and v in the first column of x, and stores tau.
template <class Team, class T>
BOTRYS_INLINE void larfg(const Team& team, Matrix<T> x, int length, T& tau) {
  const Reflector<T> reflector(column_squares(x, length), x(0, 0));
  once(team, [&] { tau = reflector.tau(); });
  team.each(length, [&](Index i) { x(i, 0) = i == 0 ? reflector.beta() : reflector.v(x(i, 0)); });
}

/// c = (I - tau v v^H) c, where v is the first column of its matrix. A thread takes whole columns.
template <class Team, class T>
BOTRYS_INLINE void larf(const Team& team, Matrix<T> v, T tau, Matrix<T> c, int length,
                        int columns) {
  each_column(team, c, columns, [&](Index j, auto access) {
    const T* __restrict vector = v.data;
    T* __restrict column = &c(0, j);
    const auto top = access.load(column);
    using Entry = std::remove_const_t<decltype(top)>;
    const Entry dot = add_after_first(top, length, [&](Entry sum, int i) BOTRYS_INLINED {
      return add_product(sum, conjugate(convert<Entry>(vector[i * v.row_stride])),
                         access.load(column + i * c.row_stride));
    });
    const Entry weight = convert<Entry>(tau) * dot;
    access.store(column, subtract_product(top, from_real<Entry>(splat<RealOf<Entry>>(1)), weight));
    BOTRYS_UNROLL_BY_4 for (int i = 1; i < length; ++i) {
      T* entry = column + i * c.row_stride;
      access.store(entry, subtract_product(access.load(entry),
                                           convert<Entry>(vector[i * v.row_stride]), weight));
    }
  });
}

/// Step k of a QR factorisation.
template <class Team, class T>
BOTRYS_INLINE void reflect_column(const Team& team, Matrix<T> a, int rows, int columns, int k,
                                  T* taus) {
  larfg(team, a.from(k, k), rows - k, taus[k]);
  larf(team, a.from(k, k), conjugate(taus[k]), a.from(k, k + 1), rows - k, columns - k - 1);
}

/// Fills r, and overwrites a, which has room for max(columns, inner) columns, with the `inner`
/// columns of Q. If a is not finite, both are NaN.
template <class Team, class T>
BOTRYS_INLINE void qr_in_place(const Team& team, Matrix<T> a, Matrix<T> r, int rows, int columns,
                               int inner, T* taus) {
  using Real = RealOf<T>;
  const int steps = smaller(rows, columns);
  const Real factor = scale_to_one(team, a, a, rows, columns).factor();
  const Real one = factor * 0 + 1;  // or NaN
  for (int k = 0; k < steps; ++k) reflect_column(team, a, rows, columns, k, taus);
  team.each(inner, columns,
            [&](Index i, Index j) { r(i, j) = scaled(factor, i > j ? T{} : a(i, j)); });
  // Each column of Q starts as that of the identity, once its reflector has left the place.
  for (int k = inner - 1; k >= 0; --k) {
    const T tau = k < steps ? taus[k] : T{};
    if (k < steps) larf(team, a.from(k, k), tau, a.from(k, k + 1), rows - k, inner - k - 1);
    team.each(rows, [&](Index i) {
      const T unit = from_real<T>(splat<Real>(i == k ? 1 : 0));
      a(i, k) = scaled(one, subtract_product(unit, tau, i > k && k < steps ? a(i, k) : unit));
    });
  }
}

}  // namespace botrys::detail

// exp(A) in Extended for a team, with its derivative or the phi functions: a Taylor series at
// A / 2^s, and s squarings in the form of expm/squaring.hpp.
//
// No bound on the error of the squarings is sharp enough for a non-normal matrix. So they are done
// twice, and the second copy gets random errors 2^12 times the roundoff before each. A result is
// trusted if the two copies still agree to seven bits.
#pragma once

#include "backends/second_look/second_look.hpp"

namespace botrys::detail {

template <class W>
class ExtendedExpm {
 public:
  /// The companions of the exponential are its one derivative, or else phi_1, phi_2 and so on.
  BOTRYS_INLINE ExtendedExpm(int n, int companions, bool differentiates, Arena& arena)
      : n_(n),
        companions_(companions),
        differentiates_(differentiates),
        entries_(arena.take<W>((2 * Index{companions} + 3) * n * n)),
        shifts_(arena.take<int>(2 * n)) {}

  /// Where A and the direction are to be put.
  BOTRYS_INLINE Matrix<W> argument() const { return matrix(perturbed, 0); }
  BOTRYS_INLINE Matrix<W> direction() const { return matrix(perturbed, 1); }

  /// The exponential for k = 0, and else a companion.
  BOTRYS_INLINE Matrix<W> result(int k) const { return matrix(plain, k); }

  /// Returns success, `inaccurate`, or `overflow` for growth far beyond any range.
  template <class Team>
  BOTRYS_INLINE int run(const Team& team) const {
    const int squarings = scale(team);
    sum_series(team);
    for (int step = 0; step < squarings; ++step) {
      perturb(team, step);
      BOTRYS_ROLLED for (int copy = plain; copy <= perturbed; ++copy) square(team, copy);
      if (!is_trusted(team, 0)) return status::inaccurate;
      if (largest_magnitude(team, n_, n_, result(0)) > Magnitude::of_one + (Magnitude::bit << 20))
        return status::overflow;
    }
    team.each(2 * n_, [&](Index e) { set_shift(e / n_, e % n_, 0); });
    return status::success;
  }

  template <class Team>
  BOTRYS_INLINE bool is_trusted(const Team& team, int k) const {
    const auto entry = [&](int copy, Index i, Index j) {
      return k == 0 && i == j ? matrix(copy, 0)(i, i) + number(shift(copy, i))
                              : matrix(copy, k)(i, j);
    };
    return agree(team, n_, n_, entry);
  }

  /// Overwrites the columns of y with their products by the transpose of the exponential. Returns
  /// whether those are trusted. One that has cancelled to nothing is, if its error is far below a
  /// rounding of its column, and so of its terms.
  template <class Team>
  BOTRYS_INLINE bool apply_transposed(const Team& team, Matrix<W> y, int columns) const {
    bool trusted = true;
    const Matrix<W> x = product();  // a row for each copy, unless there is one entry
    const Index shrinking =
        smaller<Index>(0, largest_magnitude(team, n_, n_, result(0)) - Magnitude::of_one);
    for (int column = 0; column < columns; ++column) {
      team.each(n_ == 1 ? 1 : 2, n_, [&](Index copy, Index j) {
        W sum{};
        for (int i = 0; i < n_; ++i) sum = add_product(sum, matrix(copy, 0)(i, j), y(i, column));
        x(copy, j) = sum;
      });
      trusted &= n_ == 1 || agree(
                                team, 1, n_, [&](int copy, Index, Index j) { return x(copy, j); },
                                largest_magnitude(team, n_, 1, y.from(0, column)) + shrinking -
                                    56 * Magnitude::bit);
      team.each(n_, [&](Index j) { y(j, column) = x(0, j); });
    }
    return trusted;
  }

 private:
  static constexpr int plain = 0, perturbed = 1;
  /// With a norm of at most 2^-5, the series is exact to the roundoff.
  static constexpr int order = 13, norm_exponent = -5;

  static BOTRYS_INLINE W number(double x) { return from_real<W>(Extended(x)); }
  static BOTRYS_INLINE W times(Extended factor, W x) {
    return by_parts([&](Extended part) BOTRYS_INLINED { return factor * part; }, x);
  }
  static BOTRYS_INLINE Extended inverse_factorial(int k) {
    double factorial = 1;
    for (; k > 1; --k) factorial *= k;
    return Extended(1) / Extended(factorial);
  }

  BOTRYS_INLINE Matrix<W> matrix(Index copy, int k) const {
    return {entries_ + (1 + copy * (companions_ + 1) + k) * n_ * n_, n_, 1};
  }
  BOTRYS_INLINE Matrix<W> product() const { return {entries_, n_, 1}; }

  /// The iterate is its matrix plus the diagonal of these ones and zeros.
  BOTRYS_INLINE int& shift(Index copy, Index k) const { return shifts_[copy * n_ + k]; }

  BOTRYS_INLINE void set_shift(Index copy, Index k, int wanted) const {
    W& entry = matrix(copy, 0)(k, k);
    entry = entry + number(shift(copy, k) - wanted);
    shift(copy, k) = wanted;
  }

  /// Whether entry(copy, i, j) is alike in both copies, or differs by a negligible magnitude, or by
  /// one too small for any result to show it.
  template <class Team, class Entry>
  static BOTRYS_INLINE bool agree(const Team& team, int rows, int columns, Entry entry,
                                  Index negligible = 0) {
    const Index difference = largest_magnitude(team, rows, columns, [&](Index i, Index j) {
      return entry(plain, i, j) + times(Extended(-1), entry(perturbed, i, j));
    });
    const Index largest = largest_magnitude(team, rows, columns,
                                            [&](Index i, Index j) { return entry(plain, i, j); });
    return difference <= negligible ||
           difference <=
               larger(largest - 7 * Magnitude::bit, Magnitude::of_one - 4096 * Magnitude::bit);
  }

  /// product() += a b
  template <class Team>
  BOTRYS_INLINE void accumulate(const Team& team, Matrix<W> a, Matrix<W> b) const {
    BOTRYS_ROLLED for (int k = 0; k < n_; ++k) {
      rank_one_update(team, product(), a.from(0, k), b.from(k, 0), n_, n_,
                      [](W sum, W l, W u) BOTRYS_INLINED { return add_product(sum, l, u); });
    }
  }

  template <class Team, class Entry>
  BOTRYS_INLINE void assign(const Team& team, Matrix<W> to, Entry entry) const {
    team.each(n_, n_, [&](Index i, Index j) { to(i, j) = entry(i, j); });
  }

  /// Divides A and the direction by 2^s, and returns s. It is at least 1, since only the squarings
  /// test the result.
  template <class Team>
  BOTRYS_INLINE int scale(const Team& team) const {
    const Index norm = team.max(n_, [&](Index j) {
      Extended sum;
      for (int i = 0; i < n_; ++i) sum = sum + size(argument()(i, j));
      return Magnitude::of(sum);
    });
    const int squarings = static_cast<int>(
        larger<Index>(1, ceil_div(norm - Magnitude::of_one, Magnitude::bit) - norm_exponent));
    for (int k = 0; k <= int{differentiates_}; ++k) {
      const Matrix<W> a = matrix(perturbed, k);
      assign(team, a, [&](Index i, Index j) { return shifted(a(i, j), -squarings); });
    }
    return squarings;
  }

  /// By Horner's rule, Y_j = (B + B Y_(j+1)) / j. Then exp(B) = I + Y_1, and phi_k(B) is
  /// (I + Y_(k+1)) / k!. Both copies get these.
  template <class Team>
  BOTRYS_INLINE void sum_series(const Team& team) const {
    const Matrix<W> b = argument(), y = result(0);
    for (int k = 0; k <= companions_; ++k)
      assign(team, result(k), [](Index, Index) { return W{}; });
    for (int j = order; j > 0; --j) {
      const Extended inverse = Extended(1) / Extended(j);
      if (j <= companions_ && !differentiates_) {
        assign(team, result(j), [&](Index r, Index c) {
          return times(inverse_factorial(j), y(r, c) + number(r == c ? 1 : 0));
        });
      }
      for (int k = int{differentiates_}; k >= 0; --k) {  // the derivative first
        assign(team, product(), matrix(perturbed, k));
        accumulate(team, b, result(k));
        if (k == 1) accumulate(team, direction(), y);
        assign(team, result(k), [&](Index r, Index c) { return times(inverse, product()(r, c)); });
      }
    }
    for (int k = 0; k <= companions_; ++k) assign(team, matrix(perturbed, k), result(k));
    team.each(2 * n_, [&](Index e) { shifts_[e] = 1; });
  }

  /// Changes each real by up to 2^-92 of the largest term that made it, by a hash of its place and
  /// of the step.
  template <class Team>
  BOTRYS_INLINE void perturb(const Team& team, int step) const {
    const Index rows = Index{companions_ + 1} * n_;
    team.each(rows, n_, [&](Index i, Index j) {
      auto state = static_cast<std::uint64_t>((step * rows + i) * n_ + j + 1);
      W& entry = matrix(perturbed, 0)(i, j);
      entry = by_parts(
          [&](Extended part) {
            state *= 0x9E3779B97F4A7C15U;
            state = (state ^ state >> 31) * 0xBF58476D1CE4E5B9U;
            const double noise = static_cast<double>(static_cast<std::int64_t>(state)) * 0x1p-155;
            return part.exponent > Extended::zero_exponent
                       ? part + Extended(noise, 0, part.exponent)
                       : part;
          },
          entry);
    });
  }

  /// With F = E + D: the derivative becomes F L + L F, the phi functions double as in
  /// expm/phi.hpp, and E becomes E E + D E + E D.
  template <class Team>
  BOTRYS_INLINE void square(const Team& team, int copy) const {
    const Matrix<W> e = matrix(copy, 0);
    team.each(n_, [&](Index k) {
      set_shift(copy, k, rounded<double>(real_part(e(k, k))) + shift(copy, k) > 0.5 ? 1 : 0);
    });
    for (int k = companions_; k >= 0; --k) {
      const Matrix<W> own = matrix(copy, k);
      const bool is_phi = k > 0 && !differentiates_;
      assign(team, product(), [&](Index i, Index j) {
        W sum = times(Extended(shift(copy, i) + (is_phi ? 1 : shift(copy, j))), own(i, j));
        for (int lower = 1; is_phi && lower < k; ++lower)
          sum = sum + times(inverse_factorial(k - lower), matrix(copy, lower)(i, j));
        return sum;
      });
      accumulate(team, e, own);
      if (k > 0 && differentiates_) accumulate(team, own, e);
      assign(team, own,
             [&](Index i, Index j) { return shifted(product()(i, j), is_phi ? -k : 0); });
    }
  }

  int n_, companions_;
  bool differentiates_;
  W* entries_;
  int* shifts_;
};

}  // namespace botrys::detail

// The eigenvalues and vectors of a Hermitian matrix (heev), and what is made of them, for a team
// (see teams/serial_team.hpp). For a team of one, entries may be SIMD vectors with a matrix in each
// lane.
//
// Householder reflectors reduce A to a real tridiagonal matrix (hetrd), which implicit_qr.hpp
// diagonalises. No sum is split among threads, so the bits do not depend on the size of the team.
#pragma once

#include <botrys/detail/lu/signs.hpp>
#include <botrys/detail/spectral/function.hpp>
#include <botrys/detail/spectral/parts.hpp>

namespace botrys::detail {

struct HermitianTask {
  enum Kind {
    values,       ///< Of A.
    vectors,      ///< A = X diag(w) X^H
    generalized,  ///< A X = B X diag(w), with X^H B X = I (hegv)
    function,     ///< X = f(A)
    frechet,      ///< The same, and Y is its derivative in the direction B.
  };

  Kind kind;
  int n;
  bool conjugated = false;  ///< Whether the lower triangles are those of conj(A) and conj(B).
  Function f = Function::exp();
};

template <class T>
class HermitianSolver {
  using Real = RealOf<T>;
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;
  using E = ElementOf<Real>;
  using Task = HermitianTask;

 public:
  BOTRYS_INLINE constexpr HermitianSolver(const Task& task, Arena& arena)
      : task_(task),
        n_(task.n),
        a_(take_matrix<T>(arena, n_, n_)),
        q_(take_matrix<T>(arena, n_, task.kind == Task::values ? 0 : n_)),
        b_(take_matrix<T>(arena, n_, has_b() ? n_ : 0)),
        product_(take_matrix<T>(arena, n_, task.kind >= Task::function ? n_ : 0)),
        taus_(arena.take<T>(2 * n_)),
        order_(arena.take<Int>(n_)),
        iteration_(n_, arena) {}

  /// Where the inputs are to be put: A's lower triangle, and this part of B.
  BOTRYS_INLINE Stored<T> a() const { return square(a_); }
  BOTRYS_INLINE Stored<T> b() const { return square(b_, has_b()); }
  static BOTRYS_INLINE Shape shape_of_a() { return {true, true, false}; }
  BOTRYS_INLINE Shape shape_of_b() const { return {true, true, task_.kind == Task::frechet}; }

  /// Where the results are left.
  BOTRYS_INLINE Stored<Real> values() const { return {{iteration_.diagonal(), 1, 0}, n_, 1}; }
  BOTRYS_INLINE Stored<T> x() const {
    return square(task_.kind >= Task::function ? a_ : q_, task_.kind != Task::values);
  }
  BOTRYS_INLINE Stored<T> y() const { return square(b_, task_.kind == Task::frechet); }

  /// Returns the status of each matrix.
  template <class Team>
  BOTRYS_INLINE Int run(const Team& team) const {
    return run(team, task_.f);
  }

  /// With another function than the task's.
  template <class Team, class F>
  BOTRYS_INLINE Int run(const Team& team, const F& f) const {
    Outcome<Real> outcome;
    Int power = admit_hermitian(team, a_, outcome), power_of_b{};
    if (task_.kind == Task::generalized) {
      power_of_b = reduce_pencil(team, outcome);
      power = within_range(power - power_of_b + admit(team, a_, n_, n_, outcome, status::overflow));
    } else if (task_.kind == Task::frechet) {
      power_of_b = admit(team, b_, n_, n_, outcome);
    }

    outcome.fail(diagonalize(team), status::not_converged);
    unscale(team, values(), power, outcome);
    if (task_.kind == Task::generalized) {
      back_transform(team);
      unscale(team, x(), -(power_of_b >> 1), outcome);
    }
    if (task_.kind >= Task::function) {
      apply(team, f, power_of_b, outcome);
    } else if (task_.kind != Task::values) {
      normalize_phases(team);
    }

    seal(team, values(), outcome);
    seal(team, x(), outcome);
    seal(team, y(), outcome);
    return outcome.status;
  }

 private:
  BOTRYS_INLINE constexpr bool has_b() const {
    return task_.kind == Task::generalized || task_.kind == Task::frechet;
  }
  BOTRYS_INLINE Stored<T> square(Matrix<T> a, bool wanted = true) const {
    return {a, wanted ? n_ : 0, wanted ? n_ : 0};
  }

  static BOTRYS_INLINE Int within_range(Int power) {
    constexpr int most = 2 * (Format<E>::bias - 1);
    return larger(smaller(power, Int{} + most), Int{} - most);
  }

  /// Fills in the upper triangle, and then does as admit().
  template <class Team>
  BOTRYS_FUNCTION Int admit_hermitian(const Team& team, Matrix<T> a, Outcome<Real>& outcome) const {
    team.each(n_, [&](Index j) {
      a(j, j) = from_real<T>(real_part(a(j, j)));
      for (Index i = j + 1; i < n_; ++i)
        a(j, i) = conjugate(a(i, j) = conjugate_if(task_.conjugated, a(i, j)));
    });
    return admit(team, a, n_, n_, outcome);
  }

  /// Leaves the eigenvalues in ascending order, and returns where they have not converged.
  template <class Team>
  BOTRYS_FUNCTION Mask diagonalize(const Team& team) const {
    for (int k = 0; k + 1 < n_; ++k) reduce_column(team, k);
    team.each(n_, [&](Index k) { iteration_.diagonal()[k] = real_part(a_(k, k)); });
    const Vectors<T> vectors{q_, task_.kind == Task::values ? 0 : n_};
    if (vectors.rows > 0) form_product(team, a_, taus_, n_ - 1, 1, q_, n_, n_);
    const Mask failed = iteration_.run(team, vectors);
    sort_pairs<false>(team, iteration_.diagonal(), n_, order_, vectors);
    return failed;
  }

  /// Step k of hetd2, on the lower triangle: A = H^H A H is the rank-two update A - v w^H - w v^H.
  template <class Team>
  BOTRYS_INLINE void reduce_column(const Team& team, int k) const {
    const int m = n_ - k - 1;
    const Matrix<T> a = a_.from(k + 1, k + 1);
    T *const v = &a_(k + 1, k), *const w = taus_ + n_;
    larfg(team, a_.from(k + 1, k), m, taus_[k]);
    once(team, [&] {
      iteration_.off_diagonal()[k] = real_part(v[0]);
      v[0] = from_real<T>(splat<Real>(1));
    });
    if (m == 1) return;  // H is a phase, which leaves the last diagonal entry as it is

    const T tau = taus_[k];
    team.each(m, [&](Index row) {
      const int i = static_cast<int>(row);
      const T left = add_range(
          T{}, 0, i, [&](T sum, int j) BOTRYS_INLINED { return add_product(sum, a(i, j), v[j]); });
      w[i] = tau * add_range(add_scaled(left, real_part(a(i, i)), v[i]), i + 1, m,
                             [&](T sum, int j) BOTRYS_INLINED {
                               return add_product(sum, conjugate(a(j, i)), v[j]);
                             });
    });
    const T dot = add_range(T{}, 0, m, [&](T sum, int i) BOTRYS_INLINED {
      return add_product(sum, conjugate(w[i]), v[i]);
    });
    const Real alpha = real_part(tau * dot) / -2;
    once(team, [] {});  // every thread has read w
    team.each(m, [&](Index i) { w[i] = add_scaled(w[i], alpha, v[i]); });
    team.each(m, [&](Index j) {
      const T in_w = conjugate(w[j]), in_v = conjugate(v[j]);
      T* const column = &a(0, j);
      BOTRYS_UNROLL_BY_4 for (Index i = j; i < m; ++i) column[i] =
          subtract_product(subtract_product(column[i], v[i], in_w), w[i], in_v);
    });
  }

  /// Makes the first of the largest entries of each vector real and positive.
  template <class Team>
  BOTRYS_INLINE void normalize_phases(const Team& team) const {
    team.each(n_, [&](Index j) {
      T* const vector = &q_(0, j);
      // The vectors of a pencil may be too long or too short to square.
      const Real scale =
          is_complex<T>
              ? power_of_two<Real>(-smaller(
                    exponent(largest_size(SerialTeam{}, n_, 1,
                                          [&](Index i, Index) { return largest_part(vector[i]); })),
                    Int{} + (Format<E>::bias - 1)))
              : splat<Real>(1);
      const auto merit = [&](T entry) BOTRYS_INLINED {
        return is_complex<T> ? add_square(Real{}, scaled(scale, entry)) : size(entry);
      };
      T largest = vector[0];
      Real best = merit(largest);
      Int place{}, row{};
      for (int i = 1; i < n_; ++i) {
        const Mask better = merit(vector[i]) > best;
        best = larger(best, merit(vector[i]));
        largest = select(better, vector[i], largest);
        place = select(better, row += 1, place);
      }
      const Real length = is_complex<T> ? Lanes<Real>::sqrt(best) : best;
      const T phase =
          by_parts([&](Real part) { return scale * part / length; }, conjugate(largest));
      row = Int{};
      for (int i = 0; i < n_; ++i, row += 1) {
        const T entry = vector[i] * phase;
        vector[i] = select(row == place, from_real<T>(real_part(entry)), entry);
      }
    });
  }

  /// Factors B = L L^H, and turns A into L^-1 A L^-H (hegst). Returns the even exponent that it
  /// took out of B.
  template <class Team>
  BOTRYS_FUNCTION Int reduce_pencil(const Team& team, Outcome<Real>& outcome) const {
    const Int power = admit_hermitian(team, b_, outcome), odd = power & 1;
    const Real doubled = power_of_two<Real>(odd),
               noise = power_of_two<Real>(Int{} - LimitsFor<T>{n_}.noise());
    for (int k = 0; k < n_; ++k) {
      const Real diagonal = doubled * real_part(b_(k, k));
      once(team, [] {});  // every thread has read it
      team.each(n_ - k, [&](Index below) {
        const Index i = k + below;
        b_(i, k) = add_range(scaled(doubled, b_(i, k)), 0, k, [&](T sum, int j) BOTRYS_INLINED {
          return subtract_product(sum, b_(i, j), conjugate(b_(k, j)));
        });
      });
      const Real pivot = real_part(b_(k, k));
      outcome.fail(!(pivot > noise * size(diagonal)), k + 1);
      const Mask failed = outcome.failed();
      const Real root = Lanes<Real>::sqrt(pivot), inverse = 1 / root;
      once(team, [] {});
      team.each(n_ - k, [&](Index below) {
        b_(k + below, k) = below == 0 ? from_real<T>(select(failed, splat<Real>(1), root))
                                      : select(failed, T{}, scaled(inverse, b_(k + below, k)));
      });
    }

    substitute(team, b_, a_, false);
    substitute(team, b_, a_.transposed(), true);
    return power - odd;
  }

  /// V = L^-H Z. Read backwards, L^T is a lower triangle.
  template <class Team>
  BOTRYS_INLINE void back_transform(const Team& team) const {
    if (n_ == 0) return;
    substitute(team, {&b_(n_ - 1, n_ - 1), -b_.column_stride, -1},
               {&q_(n_ - 1, 0), -1, q_.column_stride}, true);
  }

  /// Forward substitution (trsm) by a triangle with a real diagonal, or by its conjugate.
  template <class Team>
  BOTRYS_FUNCTION void substitute(const Team& team, Matrix<T> l, Matrix<T> y,
                                  bool conjugated) const {
    for (int i = 0; i < n_; ++i) {
      const Real inverse = 1 / real_part(l(i, i));
      team.each(n_, [&](Index j) {
        y(i, j) = scaled(inverse, add_range(y(i, j), 0, i, [&](T sum, int k) BOTRYS_INLINED {
                           return subtract_product(sum, conjugate_if(conjugated, l(i, k)), y(k, j));
                         }));
      });
    }
  }

  /// f(A) = V f(w) V^H. Its derivative is V (D o V^H B V) V^H, where D holds the divided
  /// differences of f at the eigenvalues (Daleckii and Krein 1965).
  template <class Team, class F>
  BOTRYS_INLINE void apply(const Team& team, const F& f, Int power_of_b,
                           Outcome<Real>& outcome) const {
    if (n_ == 0) return;
    Real *const w = iteration_.diagonal(), *const fw = iteration_.off_diagonal();
    const Real noise = splat<Real>(Format<E>::epsilon * static_cast<E>(8 + n_)) *
                       larger(size(w[0]), size(w[n_ - 1]));
    once(team, [] {});  // every thread has read w
    team.each(n_, [&](Index k) {
      w[k] = Lanes<Real>::map([&](E x, E error) { return into_domain(f, x, error); }, w[k], noise);
      fw[k] = Lanes<Real>::map([&](E x) { return value_of(f, x); }, w[k]);
    });
    outcome.fail(has_nan(team, Matrix<Real>{fw, 1, 0}, 1), status::outside_domain);

    if constexpr (Differentiable<F>) {
      if (task_.kind == Task::frechet) differentiate(team, f, power_of_b, outcome);
    }
    team.each(n_, n_, [&](Index j, Index i) { product_(i, j) = scaled(fw[j], q_(i, j)); });
    multiply_stored(team, product_, q_.transposed(), true, n_, square(a_), true);
    unscale(team, square(a_), Int{}, outcome);
  }

  template <class Team, class F>
  BOTRYS_INLINE void differentiate(const Team& team, const F& f, Int power_of_b,
                                   Outcome<Real>& outcome) const {
    const Real *const w = iteration_.diagonal(), *const fw = iteration_.off_diagonal();
    const Matrix<Real> differences{reinterpret_cast<Real*>(a_.data), 1, n_};
    team.each(n_, n_, [&](Index j, Index i) {
      if (i < j) return;
      differences(i, j) = differences(j, i) = Lanes<Real>::map(
          [&](E x, E y, E fx, E fy) { return divided_difference(f, x, y, fx, fy); }, w[i], w[j],
          fw[i], fw[j]);
    });
    const Mask bounded =
        is_finite(largest_size(team, n_, 1, [&](Index k, Index) { return size(fw[k]); }));
    outcome.fail(bounded & has_nan(team, differences, n_), status::outside_domain);

    multiply_stored(team, b_, q_, false, n_, square(product_));
    multiply_stored(team, product_.transposed(), q_, true, n_, square(b_.transposed()));
    team.each(n_, n_, [&](Index j, Index i) { b_(i, j) = scaled(differences(i, j), b_(i, j)); });
    multiply_stored(team, q_, b_, false, n_, square(product_));
    multiply_stored(team, product_, q_.transposed(), true, n_, square(b_));
    unscale(team, square(b_), power_of_b, outcome);
  }

  template <class Team>
  BOTRYS_INLINE Mask has_nan(const Team& team, Matrix<Real> a, int columns) const {
    const auto infinity = size_key(splat<Real>(Format<E>::largest)) + 1;
    return size_key(largest_size(team, columns, n_,
                                 [&](Index j, Index i) { return size(a(i, j)); })) > infinity;
  }

  Task task_;
  int n_;
  Matrix<T> a_, q_, b_, product_;
  T* taus_;  ///< The vector w of a rank-two update follows.
  Int* order_;
  ImplicitQr<Real, Reduced::tridiagonal> iteration_;
};

}  // namespace botrys::detail

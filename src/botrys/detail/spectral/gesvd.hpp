// The singular value decomposition (gesvd), and what is made of it, for a team (see
// teams/serial_team.hpp). For a team of one, entries may be SIMD vectors with a matrix in each
// lane.
//
// Householder reflectors reduce A, or its transpose if that is taller, to a real bidiagonal matrix
// (gebrd), which implicit_qr.hpp diagonalises. The result is A = U diag(s) W^T, so W is the
// conjugate of V.
#pragma once

#include <botrys/detail/spectral/parts.hpp>

namespace botrys::detail {

struct SingularTask {
  enum Kind {
    values,          ///< Of A.
    thin,            ///< A = X diag(s) Y, with min(rows, columns) vectors.
    full,            ///< The same, with X and Y square.
    polar,           ///< A = X Y, with Y Hermitian and positive semidefinite.
    rotation,        ///< The same for a real square A, but with det X = 1.
    pseudo_inverse,  ///< X = A^+
  };

  Kind kind;
  int rows, columns;
  double tolerance =
      -1;  ///< Of the rank, relative to the largest singular value. Negative for the default.
};

template <class T>
class SingularSolver {
  using Real = RealOf<T>;
  using Int = IntOf<Real>;
  using Mask = MaskOf<Real>;
  using Task = SingularTask;

 public:
  BOTRYS_INLINE constexpr SingularSolver(const Task& task, Arena& arena)
      : task_(task),
        m_(larger(task.rows, task.columns)),
        n_(smaller(task.rows, task.columns)),
        inner_(task.kind == Task::values ? 0
               : task.kind == Task::full ? m_
                                         : n_),
        a_(take_matrix<T>(arena, m_, n_)),
        q_(take_matrix<T>(arena, m_, inner_)),
        p_(take_matrix<T>(arena, n_, task.kind == Task::values ? 0 : n_)),
        polar_(take_matrix<T>(arena, task.columns, is_polar() ? task.columns + n_ : 0)),
        taus_(arena.take<T>(2 * n_)),
        order_(arena.take<Int>(n_)),
        iteration_(n_, arena) {}

  /// Where the input is to be put.
  BOTRYS_INLINE Stored<T> a() const {
    return {is_wide() ? a_.transposed() : a_, task_.rows, task_.columns};
  }
  static BOTRYS_INLINE Stored<T> b() { return {}; }
  static BOTRYS_INLINE Shape shape_of_a() { return {}; }
  static BOTRYS_INLINE Shape shape_of_b() { return {}; }

  /// Where the results are left. A pseudo-inverse has no values.
  BOTRYS_INLINE Stored<Real> values() const {
    return {{iteration_.diagonal(), 1, 0}, task_.kind == Task::pseudo_inverse ? 0 : n_, 1};
  }
  BOTRYS_INLINE Stored<T> x() const {
    if (task_.kind == Task::pseudo_inverse) return {a().transposed(), task_.columns, task_.rows};
    return is_polar() ? a() : u();
  }
  BOTRYS_INLINE Stored<T> y() const {
    if (is_polar()) return {polar_, task_.columns, task_.columns};
    return task_.kind == Task::pseudo_inverse ? Stored<T>{}
                                              : Stored<T>{w().transposed(), w().columns, w().rows};
  }
  /// Of a pseudo-inverse. It is 0 for one that failed.
  BOTRYS_INLINE Int rank() const { return rank_; }

  /// Returns the status of each matrix.
  template <class Team>
  BOTRYS_INLINE Int run(const Team& team) {
    Outcome<Real> outcome;
    const Int power = admit(team, a_, m_, n_, outcome);
    Mask reflects{};
    outcome.fail(diagonalize(team, reflects), status::not_converged);
    if (is_polar()) {
      form_polar(team, reflects);
      unscale(team, y(), power, outcome);
    } else if (task_.kind == Task::pseudo_inverse) {
      invert(team);
      unscale(team, x(), -power, outcome);
      rank_ = select(outcome.failed(), Int{}, rank_);
    } else {
      unscale(team, values(), power, outcome);
    }

    seal(team, values(), outcome);
    seal(team, x(), outcome);
    seal(team, y(), outcome);
    return outcome.status;
  }

 private:
  BOTRYS_INLINE constexpr bool is_polar() const {
    return task_.kind == Task::polar || task_.kind == Task::rotation;
  }
  BOTRYS_INLINE bool is_wide() const { return task_.columns > task_.rows; }

  BOTRYS_INLINE Stored<T> long_vectors() const { return {q_, m_, inner_}; }
  BOTRYS_INLINE Stored<T> short_vectors() const { return {p_, n_, smaller(n_, inner_)}; }
  BOTRYS_INLINE Stored<T> u() const { return is_wide() ? short_vectors() : long_vectors(); }
  BOTRYS_INLINE Stored<T> w() const { return is_wide() ? long_vectors() : short_vectors(); }

  /// Leaves the singular values in descending order, and returns where they have not converged. For
  /// a real square matrix, it `reflects` where det(U) det(W) = -1.
  template <class Team>
  BOTRYS_FUNCTION Mask diagonalize(const Team& team, Mask& reflects) const {
    // A reflector from the right is one from the left of the transpose, a row further down.
    BOTRYS_ROLLED for (int step = 0; step + 1 < 2 * n_; ++step) {
      const bool right = step % 2 == 1;
      T* const taus = taus_ + (right ? n_ : 0);
      reflect_column(team, right ? a_.transposed().from(1, 0) : a_, right ? n_ - 1 : m_,
                     right ? m_ : n_, step / 2, taus);
      reflects ^= size(taus[step / 2]) != 0;
    }
    Real* const d = iteration_.diagonal();
    team.each(n_, [&](Index k) {
      d[k] = real_part(a_(k, k));
      if (k + 1 < n_) iteration_.off_diagonal()[k] = real_part(a_(k, k + 1));
    });

    const Vectors<T> left{q_, inner_ > 0 ? m_ : 0}, right{p_, inner_ > 0 ? n_ : 0};
    if (inner_ > 0) {
      form_product(team, a_, taus_, n_, 0, q_, m_, inner_);
      form_product(team, a_.transposed(), taus_ + n_, n_ - 1, 1, p_, n_, n_);
    }
    const Mask failed = iteration_.run(team, left, right);

    for (int k = 0; k < n_; ++k) reflects ^= d[k] < 0;
    team.each(n_, right.rows, [&](Index k, Index i) {
      p_(i, k) = select(d[k] < 0, scaled(-1, p_(i, k)), p_(i, k));
    });
    team.each(n_, [&](Index k) { d[k] = size(d[k]); });
    sort_pairs<true>(team, d, n_, order_, left, right);
    return failed;
  }

  /// X = U V^H and Y = V diag(s) V^H. For a rotation, the smallest singular value takes the sign.
  template <class Team>
  BOTRYS_INLINE void form_polar(const Team& team, Mask reflects) const {
    Real* const s = iteration_.diagonal();
    const Stored<T> left = u(), right = w();
    if (task_.kind == Task::rotation) {
      const Real sign = select(reflects, splat<Real>(-1), splat<Real>(1));
      team.each(n_, [&](Index i) {
        left(i, n_ - 1) = scaled(sign, left(i, n_ - 1));
        if (i == 0) s[n_ - 1] *= sign;
      });
    }
    const Matrix<T> scaled_v = polar_.from(0, task_.columns);
    team.each(n_, task_.columns,
              [&](Index k, Index i) { scaled_v(i, k) = scaled(s[k], conjugate(right(i, k))); });
    multiply_stored<Team, T>(team, left, right.transposed(), false, n_, x());
    multiply_stored(team, scaled_v, right.transposed(), false, n_, y(), true);
  }

  /// X = V diag(s)^+ U^H
  template <class Team>
  BOTRYS_INLINE void invert(const Team& team) {
    const Real* const s = iteration_.diagonal();
    const double tolerance =
        task_.tolerance >= 0 ? task_.tolerance : m_ * Format<ElementOf<Real>>::epsilon;
    const Real cutoff = n_ > 0 ? splat<Real>(tolerance) * s[0] : Real{};
    rank_ = Int{};
    for (int k = 0; k < n_; ++k) rank_ = select(s[k] > cutoff, rank_ + 1, rank_);
    const Stored<T> right = w();
    team.each(n_, [&](Index k) {
      const Real inverse = select(s[k] > cutoff, 1 / s[k], Real{});
      for (int i = 0; i < right.rows; ++i) right(i, k) = scaled(inverse, conjugate(right(i, k)));
    });
    multiply_stored<Team, T>(team, right, u().transposed(), true, n_, x());
  }

  Task task_;
  int m_, n_;  ///< The longer side, and the shorter.
  int inner_;  ///< The columns of q_.
  Matrix<T> a_, q_, p_;
  Matrix<T> polar_;  ///< Y, and then V diag(s).
  T* taus_;          ///< Those from the right follow.
  Int* order_;
  ImplicitQr<Real, Reduced::bidiagonal> iteration_;
  Int rank_{};
};

}  // namespace botrys::detail

// Least squares by a complete orthogonal decomposition, for a team (see solo.hpp).
//
// QR with column pivoting gives A P = Q R, and stops at the rank r. If r is less than the number of
// unknowns, the first r rows of R are factored again, as R^H = Z S. Then X = P Z S^-H Q^H B.
#pragma once

#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_householder.hpp>
#include <botrys/algorithms/team_solve.hpp>
#include <botrys/core/arena.hpp>

namespace botrys::detail {

/// Checks a member's X, which is there if its input was finite, and reports.
template <class Team, class T>
BOTRYS_INLINE void conclude_least_squares(const Team& team, const LeastSquaresProblem<T>& problem,
                                          Member member, bool finite_input, int rank) {
  const bool solved =
      finite_input && all_finite(team, problem.x[member], problem.unknowns, problem.columns);
  if (!solved) fill_with_nan(team, problem.x[member], problem.unknowns, problem.columns);
  once(team, [&] {
    report(problem.info, member,
           solved         ? status::success
           : finite_input ? status::overflow
                          : status::not_finite);
    report(problem.rank, member, solved ? rank : 0);
  });
}

template <class T>
class LeastSquares {
  using Real = RealOf<T>;
  static constexpr Index most_columns = 16;  // of B at a time

 public:
  BOTRYS_INLINE LeastSquares(const LeastSquaresProblem<T>& problem, Arena& arena)
      : problem_(problem), m_(problem.rows), n_(problem.unknowns) {
    const Index steps = smaller(m_, n_);
    width_ = larger<Index>(1, smaller(problem.columns, most_columns));
    qr_ = {arena.take<T>(m_ * (n_ | 1)), n_ | 1, 1};
    second_ = {arena.take<T>(n_ * (steps | 1)), steps | 1, 1};
    y_ = {arena.take<T>(larger(m_, n_) * width_), width_, 1};
    taus_ = arena.take<T>(steps);
    second_taus_ = arena.take<T>(steps);
    norms_ = arena.take<Real>(n_);
    order_ = arena.take<int>(n_);
    exponents_ = arena.take<int>(width_);
  }

  template <class Team>
  BOTRYS_INLINE void run(const Team& team, Index job) {
    const Matrix<const T> a = problem_.a[problem_.batch.source(job)];
    const bool finite = all_finite(team, a, m_, n_);
    if (finite) decompose(team, a);
    for_each_member(problem_.batch, job, [&](Member member) {
      const bool good_input = finite && all_finite(team, problem_.b[member], m_, problem_.columns);
      for (Index first = 0; good_input && first < problem_.columns; first += width_) {
        solve(team, problem_.b.from_column(first)[member], problem_.x.from_column(first)[member],
              smaller(width_, problem_.columns - first));
      }
      conclude_least_squares(team, problem_, member, good_input, static_cast<int>(rank_));
    });
  }

 private:
  template <class Team>
  BOTRYS_INLINE void decompose(const Team& team, Matrix<const T> a) {
    exponent_ = load_scaled(team, a, qr_, m_, n_);
    team.each(n_, [&](Index j) { order_[j] = static_cast<int>(j); });
    Real negligible = 0;
    for (rank_ = 0; rank_ < smaller(m_, n_); ++rank_) {
      const Index k = rank_;
      team.each(n_ - k,
                [&](Index j) { norms_[k + j] = column_norm(corner_at(qr_, k, k + j), m_ - k); });
      const Index p = find_pivot(team, Matrix<Real>{norms_, 1, 0}, n_, k);
      if (k == 0) negligible = problem_.tolerance * norms_[p];
      if (norms_[p] <= negligible) break;
      team.each(m_ + 1, [&](Index i) {
        i < m_ ? exchange_values(qr_(i, k), qr_(i, p)) : exchange_values(order_[k], order_[p]);
      });
      reflect_column(team, qr_, m_, n_, k, taus_);
    }
    if (rank_ == n_) return;
    team.each(n_, rank_,
              [&](Index i, Index j) { second_(i, j) = i >= j ? conjugate(qr_(j, i)) : T{}; });
    for (Index k = 0; k < rank_; ++k) reflect_column(team, second_, n_, rank_, k, second_taus_);
    team.each(rank_, rank_, [&](Index i, Index j) {
      if (i < j) second_(i, j) = conjugate(second_(i, j));  // so that its transpose is S^H
    });
  }

  template <class Team>
  BOTRYS_INLINE void solve(const Team& team, Matrix<const T> b, Matrix<T> x, Index columns) const {
    team.each(columns, [&](Index j) {
      exponents_[j] = load_scaled(Solo{}, corner_at(b, 0, j), corner_at(y_, 0, j), m_, 1);
    });
    for (Index k = 0; k < rank_; ++k)
      reflect(team, corner_at(qr_, k, k), conjugate(taus_[k]), corner_at(y_, k, 0), m_ - k,
              columns);
    if (rank_ == n_) {
      substitute(team, qr_, n_, {true, Sweep::absent, Sweep::stored}, y_, columns);
    } else {
      substitute(team, transposed(second_), rank_, {true, Sweep::stored, Sweep::absent}, y_,
                 columns);
      team.each(n_ - rank_, columns, [&](Index i, Index j) { y_(rank_ + i, j) = T{}; });
      for (Index k = rank_ - 1; k >= 0; --k)
        reflect(team, corner_at(second_, k, k), second_taus_[k], corner_at(y_, k, 0), n_ - k,
                columns);
    }
    team.each(n_, columns, [&](Index i, Index j) {
      x(order_[i], j) = times_power_of_two(y_(i, j), exponents_[j] - exponent_);
    });
  }

  const LeastSquaresProblem<T>& problem_;
  Index m_, n_, width_;

  Matrix<T> qr_, second_, y_;
  T *taus_, *second_taus_;
  Real* norms_;
  int *order_, *exponents_;
  int exponent_ = 0;  ///< A was divided by 2 to this power.
  Index rank_ = 0;
};

}  // namespace botrys::detail

// Householder reflections for a team (see solo.hpp), in LAPACK's form: H = I - tau v v^H, where v
// starts with a 1 that is not stored. No sum is split among threads, so the bits do not depend on
// the size of the team.
#pragma once

#include <botrys/algorithms/pivots.hpp>
#include <botrys/algorithms/team_matrices.hpp>

namespace botrys::detail {

template <class T>
BOTRYS_INLINE Matrix<T> corner_at(Matrix<T> a, Index i, Index j) {
  return {a.data + i * a.row_stride + j * a.column_stride, a.row_stride, a.column_stride};
}

template <class T>
BOTRYS_INLINE Matrix<T> transposed(Matrix<T> a) {
  return {a.data, a.column_stride, a.row_stride};
}

/// x * 2^e, for any e that is at most twice the largest exponent.
template <class T>
BOTRYS_INLINE T times_power_of_two(T x, int e) {
  using Real = RealOf<T>;
  return scaled(power_of_two<Real>(e - e / 3 * 2),
                scaled(power_of_two<Real>(e / 3), scaled(power_of_two<Real>(e / 3), x)));
}

/// The 2-norm of the first column of x, by one thread. The largest entries must be near 1 or below.
template <class T>
BOTRYS_INLINE RealOf<T> column_norm(Matrix<T> x, Index length) {
  using Real = RealOf<T>;
  const auto sum_of_squares = [&](Real factor) {
    Real sum = 0;
    for (Index i = 0; i < length; ++i) {
      const T entry = scaled(factor, x(i, 0));
      sum += real_part(entry * conjugate(entry));
    }
    return sum;
  };
  const Real sum = sum_of_squares(1);
  if (sum > OrdinaryPivot<Real>::smallest / Format<Real>::epsilon) return std::sqrt(sum);
  const Real factor = power_of_two<Real>(Format<Real>::bias * 3 / 4);  // the squares underflowed
  return std::sqrt(sum_of_squares(factor)) / factor;
}

/// Finds the reflection whose adjoint turns the first column of x into (beta, 0, 0, ...), with beta
/// real. It leaves beta and v in that column, and stores tau.
template <class Team, class T>
BOTRYS_INLINE void make_reflection(const Team& team, Matrix<T> x, Index length, T& tau) {
  using Real = RealOf<T>;
  // Subnormal entries have too few digits for an orthogonal reflection, so they are scaled up.
  Real norm = column_norm(x, length);
  const Real boost = norm < OrdinaryPivot<Real>::smallest / Format<Real>::epsilon
                         ? 1 / (Format<Real>::epsilon * Format<Real>::epsilon)
                         : 1;
  const bool nothing_below = length == 1 || column_norm(corner_at(x, 1, 0), length - 1) == 0;
  const T alpha = scaled(boost, x(0, 0));
  once(team, [&] { tau = T{}; });
  if (nothing_below && is_real(alpha)) return;
  if (boost != 1) {
    team.each(length, [&](Index i) { x(i, 0) = scaled(boost, x(i, 0)); });
    norm = column_norm(x, length);
    once(team, [] {});
  }
  const Real beta = real_part(alpha) > 0 ? -norm : norm;
  const T gap = alpha + from_real<T>(-beta);
  team.each(length, [&](Index i) {
    x(i, 0) = i == 0 ? from_real<T>(beta / boost) : divide(x(i, 0), gap);
    if (i == 0) tau = by_parts([&](Real part) { return part / -beta; }, gap);
  });
}

/// c = (I - tau v v^H) c, where v is the first column of its matrix. A thread takes whole columns.
template <class Team, class T>
BOTRYS_INLINE void reflect(const Team& team, Matrix<T> v, T tau, Matrix<T> c, Index length,
                           Index columns) {
  team.each(columns, [&](Index j) {
    T dot = c(0, j);
    for (Index i = 1; i < length; ++i) dot = add_product(dot, conjugate(v(i, 0)), c(i, j));
    const T weight = tau * dot;
    c(0, j) = subtract_product(c(0, j), from_real<T>(1), weight);
    for (Index i = 1; i < length; ++i) c(i, j) = subtract_product(c(i, j), v(i, 0), weight);
  });
}

/// Step k of a QR factorisation.
template <class Team, class T>
BOTRYS_INLINE void reflect_column(const Team& team, Matrix<T> a, Index rows, Index columns, Index k,
                                  T* taus) {
  make_reflection(team, corner_at(a, k, k), rows - k, taus[k]);
  reflect(team, corner_at(a, k, k), conjugate(taus[k]), corner_at(a, k, k + 1), rows - k,
          columns - k - 1);
}

/// Copies a matrix, scaled by the power of two 2^-e that brings its largest entry near 1. Returns
/// e.
template <class Team, class T>
BOTRYS_INLINE int load_scaled(const Team& team, Matrix<const T> from, Matrix<T> to, Index rows,
                              Index columns) {
  const int e = exponent(largest_size(team, rows, columns,
                                      [&](Index i, Index j) { return largest_part(from(i, j)); }));
  team.each(rows, columns,
            [&](Index i, Index j) { to(i, j) = times_power_of_two(from(i, j), -e); });
  return e;
}

}  // namespace botrys::detail

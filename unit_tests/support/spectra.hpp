// Matrices with known eigenvalues or singular values, and LAPACK's ratios for judging
// decompositions.
#pragma once

#include "driver.hpp"

namespace test {

using Spectrum = std::vector<long double>;

/// The bound on LAPACK's test ratios, which are errors in units of n epsilon. LAPACK's own is 30.
inline constexpr double most_ratio = 6;

inline Dense adjoint(const Dense& a) { return transposed(a, true); }

inline Dense diagonal(int rows, int columns, const Dense& values) {
  return Dense::from(rows, columns, [&](int i, int j) { return i == j ? values(i, 0) : 0; });
}

inline Dense column_of(const Spectrum& values) {
  return Dense::from(static_cast<int>(values.size()), 1, [&](int i, int) { return values[i]; });
}

/// By Gram-Schmidt, twice over.
inline Dense orthonormalized(Dense q) {
  for (int j = 0; j < 2 * q.columns; ++j) {
    for (int k = 0; k <= j / 2; ++k) {
      Exact dot = 0;
      for (int i = 0; i < q.rows; ++i) dot += std::conj(q(i, k)) * q(i, j / 2);
      for (int i = 0; i < q.rows; ++i)
        q(i, j / 2) = k < j / 2 ? q(i, j / 2) - dot * q(i, k) : q(i, k) / std::sqrt(dot.real());
    }
  }
  return q;
}

/// Descending and not negative: even, graded, clustered, repeated and rank-deficient, and then huge
/// and subnormal.
inline std::vector<Spectrum> hard_spectra(Variant variant, int n) {
  const long double epsilon = variant.epsilon();
  std::vector<Spectrum> all(11);
  for (int k = 0; k < n; ++k) {
    const long double even = 1 - static_cast<long double>(k) / n;
    const Spectrum values{even,
                          std::pow(epsilon, 1 - even),
                          std::pow(epsilon, 6 * (1 - even)),
                          k == 0 ? 1 : epsilon,
                          k + 1 < n ? 1 : epsilon,
                          1 - k * epsilon,
                          3 - std::floor(3.0L * k / n),
                          2 * k < n ? even : 0,
                          0,
                          std::ldexp(even, variant.max_exponent() - 1),
                          std::ldexp(even, variant.min_exponent() - 5)};
    for (std::size_t kind = 0; kind < all.size(); ++kind) all[kind].push_back(values[kind]);
  }
  return all;
}

/// The ratio of an error, where rounding to a subnormal number counts as one epsilon.
inline double ratio(Variant variant, const Dense& error, long double size) {
  const int n = std::max({error.rows, error.columns, 2});
  return static_cast<double>(
      norm(error) /
      (n * variant.epsilon() * std::max(size, std::ldexp(1.0L, variant.min_exponent()))));
}

inline double orthogonality(Variant variant, const Dense& q) {
  return ratio(variant, adjoint(q) * q - Dense::identity(q.columns), 1) * std::max(q.columns, 2) /
         std::max(q.rows, 2);
}

}  // namespace test

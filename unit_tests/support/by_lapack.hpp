// LAPACK's solutions, in the scalar of a variant.
#pragma once

#include <lapack.hpp>

#include "driver.hpp"

namespace test {

/// The lower triangle stands for a positive or a triangular matrix.
enum class Routine { general, positive, triangular, least_squares };

/// None where LAPACK reports a failure.
template <class T>
std::optional<Dense> by_lapack(Routine routine, const Dense& a, const Dense& b) {
  using namespace support;
  const int m = a.rows, n = a.columns, sides = b.columns, tall = std::max(m, n);
  const int room = 70 * (tall + sides + 64);
  std::vector<T> matrix(m * n), x(tall * sides), work(routine == Routine::least_squares ? room : 0);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) matrix[j * m + i] = from_exact<T>(a(i, j));
    for (int j = 0; j < sides; ++j) x[j * tall + i] = from_exact<T>(b(i, j));
  }
  std::vector<int> pivots(n);
  int info = 0, rank = 0;
  if (routine == Routine::general) {
    info = gesv(n, sides, matrix.data(), pivots.data(), x.data());
  } else if (routine == Routine::positive) {
    by_scalar<T>(sposv_, dposv_, cposv_, zposv_)("L", &n, &sides, matrix.data(), &n, x.data(), &n,
                                                 &info);
  } else if (routine == Routine::triangular) {
    by_scalar<T>(strtrs_, dtrtrs_, ctrtrs_, ztrtrs_)("L", "N", "N", &n, &sides, matrix.data(), &n,
                                                     x.data(), &n, &info);
  } else {
    const auto tolerance = tall * std::numeric_limits<decltype(std::abs(T{}))>::epsilon();
    std::vector<T> more(2 * n);  // the real routines take it for their info, which is always 0
    by_scalar<T>(sgelsy_, dgelsy_, cgelsy_, zgelsy_)(&m, &n, &sides, matrix.data(), &m, x.data(),
                                                     &tall, pivots.data(), &tolerance, &rank,
                                                     work.data(), &room, more.data(), &info);
  }
  if (info != 0) return std::nullopt;
  return Dense::from(n, sides, [&](int i, int j) { return to_exact(x[j * tall + i]); });
}

inline std::optional<Dense> by_lapack(Variant variant, Routine routine, const Dense& a,
                                      const Dense& b) {
  if (!variant.complex)
    return (variant.single ? by_lapack<float> : by_lapack<double>)(routine, a, b);
  return (variant.single ? by_lapack<std::complex<float>>
                         : by_lapack<std::complex<double>>)(routine, a, b);
}

}  // namespace test

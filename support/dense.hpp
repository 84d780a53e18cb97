// A plain matrix in extended precision, and the reference answers that the tests, the benchmarks
// and the examples measure botrys against. Nothing here uses botrys.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <vector>

namespace support {

using Exact = std::complex<long double>;

struct Dense {
  int rows = 0;
  int columns = 0;
  std::vector<Exact> entries;

  Dense() = default;
  Dense(int rows, int columns)
      : rows(rows), columns(columns), entries(std::size_t{1} * rows * columns) {}

  /// By rows.
  Dense(std::initializer_list<std::initializer_list<Exact>> lines)
      : Dense(static_cast<int>(lines.size()), static_cast<int>(lines.begin()->size())) {
    auto next = entries.begin();
    for (const auto& line : lines) next = std::copy(line.begin(), line.end(), next);
  }

  template <class F>
  static Dense from(int rows, int columns, F entry) {
    Dense result(rows, columns);
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) result(i, j) = entry(i, j);
    }
    return result;
  }

  static Dense identity(int n) {
    return from(n, n, [](int i, int j) { return i == j ? 1.0L : 0.0L; });
  }

  Exact& operator()(int i, int j) { return entries[std::size_t{1} * i * columns + j]; }
  Exact operator()(int i, int j) const { return entries[std::size_t{1} * i * columns + j]; }
  bool operator==(const Dense&) const = default;
};

/// From a real, or from a complex number of any kind.
template <class T>
Exact to_exact(T x) {
  if constexpr (std::is_arithmetic_v<T>) {
    return x;
  } else {
    return {x.real(), x.imag()};
  }
}

template <class T>
T from_exact(Exact x) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(x.real());
  } else {
    using Real = typename T::value_type;
    return {static_cast<Real>(x.real()), static_cast<Real>(x.imag())};
  }
}

inline Dense operator*(long double factor, Dense a) {
  for (Exact& entry : a.entries) entry *= factor;
  return a;
}

inline Dense operator+(const Dense& a, const Dense& b) {
  return Dense::from(a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); });
}

inline Dense operator-(const Dense& a, const Dense& b) { return a + -1.0L * b; }

inline Dense operator*(const Dense& a, const Dense& b) {
  return Dense::from(a.rows, b.columns, [&](int i, int j) {
    long double re = 0, im = 0;
    for (int k = 0; k < a.columns; ++k) {
      re += a(i, k).real() * b(k, j).real() - a(i, k).imag() * b(k, j).imag();
      im += a(i, k).real() * b(k, j).imag() + a(i, k).imag() * b(k, j).real();
    }
    return Exact{re, im};
  });
}

inline Dense transposed(const Dense& a, bool conjugated = false) {
  return Dense::from(a.columns, a.rows,
                     [&](int i, int j) { return conjugated ? std::conj(a(j, i)) : a(j, i); });
}

/// The 1-norm, or infinity if there is a NaN.
inline long double norm(const Dense& a) {
  long double result = 0;
  for (int j = 0; j < a.columns; ++j) {
    long double sum = 0;
    for (int i = 0; i < a.rows; ++i) sum += std::sqrt(std::norm(a(i, j)));
    result = std::isnan(sum) ? INFINITY : std::max(result, sum);
  }
  return result;
}

/// |B - A X| / (|A| |X| + |B|), or infinity if X is not finite.
inline double backward_error(const Dense& a, const Dense& x, const Dense& b) {
  const long double residual = norm(b - a * x);
  if (residual == 0 || std::isinf(residual)) return static_cast<double>(residual);
  return static_cast<double>(residual / (norm(a) * norm(x) + norm(b)));
}

inline double relative_error(const Dense& computed, const Dense& exact) {
  const long double scale = std::max<long double>(norm(exact), std::numeric_limits<double>::min());
  return static_cast<double>(norm(computed - exact) / scale);
}

/// exp(A) by a Taylor series and squarings: right beyond double precision for norms up to about 30.
inline Dense taylor_expm(const Dense& a) {
  const int squarings = std::max(0, std::ilogb(norm(a) + 0.01L) + 3);
  const Dense small = std::ldexp(1.0L, -squarings) * a, identity = Dense::identity(a.rows);
  Dense sum = identity;
  for (int k = 15; k > 0; --k) sum = identity + 1.0L / k * small * sum;
  for (int k = 0; k < squarings; ++k) sum = sum * sum;
  return sum;
}

/// The derivative of exp at A in the direction E, likewise.
inline Dense taylor_frechet(const Dense& a, const Dense& e) {
  const int squarings = std::max(0, std::ilogb(norm(a) + 0.01L) + 3);
  const Dense small = std::ldexp(1.0L, -squarings) * a, step = std::ldexp(1.0L, -squarings) * e,
              identity = Dense::identity(a.rows);
  Dense sum = identity, derivative(a.rows, a.rows);
  for (int k = 16; k > 0; --k) {
    derivative = 1.0L / k * (step * sum + small * derivative);
    sum = identity + 1.0L / k * small * sum;
  }
  for (int k = 0; k < squarings; ++k, sum = sum * sum)
    derivative = sum * derivative + derivative * sum;
  return derivative;
}

/// phi_k(A) B by its series: right beyond double precision for norms up to about 7.
inline Dense taylor_phi(int k, const Dense& a, const Dense& b) {
  Dense sum = b;
  for (int j = 45; j > 0; --j) sum = b + 1.0L / (j + k) * (a * sum);
  return 1 / std::tgamma(k + 1.0L) * sum;
}

}  // namespace support

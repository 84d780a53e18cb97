// Whether a matrix of floating-point numbers is exactly singular, by elimination modulo a prime. A
// regular one is taken for singular once in 10^9 times.
#pragma once

#include <cstdint>
#include <dense.hpp>

namespace test {
namespace modular {

inline constexpr std::int64_t prime = 998'244'353;

constexpr std::int64_t power(std::int64_t base, std::int64_t exponent) {
  std::int64_t result = 1;
  for (exponent = (exponent % (prime - 1) + prime - 1) % (prime - 1); exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) result = result * base % prime;
    base = base * base % prime;
  }
  return result;
}

inline std::int64_t residue(long double x) {
  if (x == 0) return 0;
  int exponent = 0;
  const auto digits = static_cast<std::int64_t>(std::ldexp(std::frexp(x, &exponent), 53));
  return (digits % prime + prime) * power(2, exponent - 53) % prime;
}

inline std::int64_t residue(support::Exact z) {
  constexpr std::int64_t imaginary_unit = power(3, (prime - 1) / 4);
  return (residue(z.real()) + imaginary_unit * residue(z.imag())) % prime;
}

}  // namespace modular

inline bool is_singular(const support::Dense& a) {
  using modular::prime;
  const int n = a.rows;
  std::vector<std::vector<std::int64_t>> rows(n);
  for (int e = 0; e < n * n; ++e) rows[e / n].push_back(modular::residue(a.entries[e]));
  for (int k = 0; k < n; ++k) {
    const auto pivot =
        std::find_if(rows.begin() + k, rows.end(), [&](const auto& row) { return row[k] != 0; });
    if (pivot == rows.end()) return true;
    std::swap(rows[k], *pivot);
    for (int i = k + 1; i < n; ++i) {
      const std::int64_t minus = prime - rows[i][k];
      for (int j = k; minus != prime && j < n; ++j)
        rows[i][j] = (rows[i][j] * rows[k][k] + minus * rows[k][j]) % prime;
    }
  }
  return false;
}

}  // namespace test

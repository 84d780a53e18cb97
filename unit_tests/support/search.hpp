// What the seeded searches share. BOTRYS_STRESS says how many problems each of their tests takes.
#pragma once

#include <cstdlib>

#include "band_driver.hpp"

namespace test {

template <class F>
Matrices each(Matrices all, F f) {
  for (Dense& a : all) a = f(a);
  return all;
}

/// Each row of the result has the diagonals of that row.
inline Dense diagonals(const Dense& a, int below, int above) {
  return Dense::from(a.rows, below + above + 1, [&](int i, int d) {
    const int j = i + d - below;
    return j >= 0 && j < a.columns ? a(i, j) : 0;
  });
}

inline Dense band_storage(const Dense& a, Widths widths) {
  return transposed(diagonals(transposed(a), widths.above, widths.below));
}

/// As band_driver.hpp takes a block-tridiagonal matrix.
inline Dense block_rows(const Dense& a, int n) {
  return Dense::from(a.rows, 3 * n, [&](int i, int c) {
    const int j = (i / n - 1) * n + c;
    return j >= 0 && j < a.columns ? a(i, j) : NAN;
  });
}

class Search : public EveryVariant {
 protected:
  static int problems(int by_default) {
    const char* wanted = std::getenv("BOTRYS_STRESS");
    return wanted != nullptr ? std::stoi(wanted) : by_default;
  }

  /// For the calls that have no vendor path.
  static Variant own() {
    return {variant().single, variant().complex,
            reproducible() ? variant().route : Route::automatic};
  }

  int below(int limit) { return static_cast<int>(choices_() % limit); }

  /// From -limit to limit, in both parts if the scalar is complex.
  Exact integer(int limit) {
    const long double re = below(2 * limit + 1) - limit;
    return {re, variant().complex ? below(2 * limit + 1) - limit : 0.0L};
  }

  How any_layouts() {
    return {.layout = all_layouts[below(5)], .output_layout = all_layouts[below(5)]};
  }

  /// Whether A X = B to within some roundings, each of which may also underflow.
  static bool solves(const Dense& a, const Dense& b, const Dense& x, int roundings) {
    const long double bound = residual_bound(a, b, x, roundings);
    return std::isfinite(bound) && norm(b - a * x) <= bound;
  }

  static long double residual_bound(const Dense& a, const Dense& b, const Dense& x, int roundings) {
    const long double size = std::max(a.rows, a.columns);
    const long double lost = size * size * std::ldexp(epsilon() * 1.0L, variant().min_exponent());
    return roundings * epsilon() * (norm(a) * norm(x) + norm(b)) + lost * (norm(a) + norm(x) + 1);
  }

 private:
  std::mt19937_64 choices_{
      std::hash<std::string>()(testing::UnitTest::GetInstance()->current_test_info()->name())};
};

#define TEST_SEARCH(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(all_variants()), variant_name)

}  // namespace test

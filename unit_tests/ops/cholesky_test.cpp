// cholesky_factor and cholesky_solve.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(Cholesky);

/// One triangle of `a`, with `outside` beyond it.
Dense half(const Dense& a, bool upper, Exact outside) {
  return Dense::from(a.rows, a.rows,
                     [&](int i, int j) { return i == j || (i < j) == upper ? a(i, j) : outside; });
}

TEST_P(Cholesky, FactorsAndSolvesAtEverySize) {
  for (int n = 1; n <= 38; ++n) {
    for (const bool upper : {false, true}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", upper " << upper);
      const How how{
          .layout = all_layouts[(n + (upper ? 1 : 0)) % 5], .in_place = n % 3 == 0, .upper = upper};
      Matrices a, stored;
      for (const Dense& root : random(n <= 12 ? 19 : 5, n, n)) {
        a.push_back(variant().round(root * transposed(root, true) + Dense::identity(n)));
        stored.push_back(half(a.back(), upper, untouched));
      }
      Outcome factors = cholesky_factor(variant(), stored, how);
      EXPECT_EQ(factors.info, Statuses(a.size(), success));
      for (std::size_t m = 0; m < a.size(); ++m) {
        Dense& factor = factors.results[m];
        EXPECT_TRUE(half(factor, upper, untouched) == factor);
        const Dense l = upper ? transposed(half(factor, true, 0), true) : half(factor, false, 0);
        EXPECT_LE(relative_error(l * transposed(l, true), a[m]), (3 + n / 8.0) * epsilon());
        factor = half(factor, upper, NAN);
      }
      const Matrices b = random(static_cast<int>(a.size()), n, n % 4 == 0 ? 9 : 1);
      expect_solved(cholesky_solve(variant(), factors.results, b, how), a, b, 2 * epsilon());
    }
  }
}

TEST_P(Cholesky, FailuresAreFlaggedAndFailTheSolve) {
  for (const int n : {2, 7, 20, 33, 70}) {
    Matrices a(7, Dense::identity(n));
    a[0](n - 1, n - 1) = -1;
    a[1](1, 0) = 1;
    a[3](n - 1, 0) = INFINITY;
    a[4](0, 0) = INFINITY;
    a[5] = std::ldexp(1.0L, variant().min_exponent() - 8) * a[5];
    a[6] = std::ldexp(1.0L, variant().max_exponent() - 2) * a[6];
    const Outcome factors = cholesky_factor(variant(), a, {.in_place = n % 2 == 0});
    EXPECT_EQ(factors.info, (Statuses{n, 2, success, not_finite, not_finite, success, success}));
    EXPECT_TRUE(std::isnan(factors.results[0](0, 0).real()));
    for (const int m : {2, 5, 6}) {
      const Dense l = half(factors.results[m], false, 0);
      EXPECT_TRUE(l * l == a[m]) << "n " << n << ", member " << m;
    }
    expect_statuses(cholesky_solve(variant(), factors.results, {Dense(n, 1)}),
                    {not_finite, not_finite, success, not_finite, not_finite, success, success});
  }
}

}  // namespace
}  // namespace test

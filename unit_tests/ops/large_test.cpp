// The sizes that only a vendor's library does in good time. Answers are checked along a few
// directions, which takes n^2 operations.
#include "driver.hpp"

namespace test {
namespace {

class Large : public EveryVariant {
 protected:
  void SetUp() override {
    if (!has_vendor()) GTEST_SKIP() << "no vendor library was found";
  }
};

INSTANTIATE_TEST_SUITE_P(, Large, testing::Values(Variant{false, false, Route::automatic}),
                         variant_name);

TEST_P(Large, TenSystemsOf2048) {
  constexpr int n = 2048;
  // Each member has its own gamma, and so its own matrix to factor.
  const Matrices j = random(1, n, n), gamma = random(10, 1, 1), b = random(10, n, 32);
  const Outcome outcome = solve(j, b, {.gamma = gamma});
  EXPECT_EQ(outcome.info, Statuses(10, 0));
  const Dense mix = random(32, 1);
  for (int m = 0; m < 10; ++m) {
    const Dense x = outcome.results[m] * mix;
    const long double g = gamma[m](0, 0).real();
    EXPECT_LE(norm(x - g * (j[0] * x) - b[m] * mix),
              40 * epsilon() * (1 + std::abs(g) * n / 2) * norm(x));
  }
}

TEST_P(Large, LeastSquares) {
  for (const int unknowns : {1024, 2048}) {
    const Dense a = random(1536, unknowns), x = transposed(a) * random(1536, 1);  // of least norm
    const Outcome outcome = least_squares(variant(), {a}, {a * x});
    EXPECT_EQ(outcome.more[0](0, 0), Exact(std::min(1536, unknowns)));
    EXPECT_LE(relative_error(outcome.results[0], x), 100 * epsilon());
  }
}

TEST_P(Large, ExponentialOf1024) {
  const Dense a = random_with_norm(1024, 40), v = random(1024, 1);
  Dense exact = v;
  for (int k = 40; k > 0; --k) exact = v + 1.0L / k * (a * exact);
  EXPECT_LE(relative_error(expm({a}).results[0] * v, exact), 50 * epsilon());
}

TEST_P(Large, CholeskyAndQr) {
  constexpr int n = 300;
  const Dense root = random(n, n),
              a = variant().round(root + transposed(root) + 100.0L * Dense::identity(n));
  const Matrices b = random(2, n, 3);
  expect_solved(cholesky_solve(variant(), cholesky_factor(variant(), {a}).results, b), {a}, b,
                epsilon());
  const Outcome factors = qr(variant(), {root}, n);
  EXPECT_LE(relative_error(factors.results[0] * (factors.more[0] * b[0]), root * b[0]),
            20 * epsilon());
}

}  // namespace
}  // namespace test

// solve_adjoint, against its definition and against finite differences.
#include <botrys/detail/core/status_codes.hpp>
#include <numeric>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(SolveAdjoint);

/// The real inner product, by which a gradient gives the change of a loss.
long double dot(const Dense& a, const Dense& b) {
  long double sum = 0;
  for (std::size_t e = 0; e < a.entries.size(); ++e)
    sum += (std::conj(a.entries[e]) * b.entries[e]).real();
  return sum;
}

TEST_P(SolveAdjoint, AgreesWithFiniteDifferences) {
  const Variant precise{false, variant().complex, Route::team};
  for (const int n : {1, 4, 13, 35}) {
    const Dense a = variant().round(random(n, n) + 2.0L * n * Dense::identity(n)), b = random(n, 2);
    const Dense weights = random(n, 2), da = random(n, n), db = random(n, 2);
    const auto solution = [&](long double step) {
      return test::solve(precise, {a + step * da}, {b + step * db}).results[0];
    };
    const Outcome gradients = solve_adjoint(variant(), {a}, {solution(0)}, {weights}, false);
    const long double difference = dot(weights, solution(1e-5L) - solution(-1e-5L)) / 2e-5L;
    EXPECT_NEAR(dot(gradients.more[0], da) + dot(gradients.results[0], db), difference,
                1e-9 + 20 * epsilon())
        << "n " << n;
  }
}

TEST_P(SolveAdjoint, SumsTheGradientsOfSharedInputs) {
  for (const int n : {2, 9, 34}) {
    for (int shared = 0; shared < 8; ++shared) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", shared " << shared);
      const bool shared_a = (shared & 1) != 0, shared_b = (shared & 2) != 0;
      const int count = 200, columns = 1 + n % 2;
      How how{.layout = all_layouts[(n + shared) % 5]};
      if (shared >= 4) how.only = {199, 0, 64, 7};
      const Matrices a = random(shared_a ? 1 : count, n, n), x = random(count, n, columns),
                     x_bar = random(count, n, columns);
      const Outcome each = solve(a, x_bar, {.op = Transform::adjoint});
      const Outcome outcome = solve_adjoint(variant(), a, x, x_bar, shared_b, how);

      Dense a_sum(n, n), b_sum(n, columns);
      long double a_scale = 0, b_scale = 0;
      for (int m = 0; m < count; ++m) {
        const bool chosen = !how.only || std::count(how.only->begin(), how.only->end(), m) > 0;
        ASSERT_EQ(outcome.info[m], chosen ? success : untouched);
        if (!chosen) continue;
        const Dense b_bar = shared_b ? each.results[m] : outcome.results[m],
                    a_bar = -1.0L * b_bar * transposed(x[m], true);
        ASSERT_TRUE(same(b_bar, each.results[m]));
        ASSERT_TRUE(shared_a || relative_error(outcome.more[m], a_bar) <=
                                    (reproducible() ? 4 * epsilon() : std::sqrt(epsilon())));
        a_sum = a_sum + a_bar, a_scale += norm(a_bar);
        b_sum = b_sum + b_bar, b_scale += norm(b_bar);
      }
      const double tolerance = reproducible() ? 8 * epsilon() : std::sqrt(epsilon());
      EXPECT_TRUE(!shared_a || norm(outcome.more[0] - a_sum) <= tolerance * a_scale);
      EXPECT_TRUE(!shared_b || norm(outcome.results[0] - b_sum) <= tolerance * b_scale);
    }
  }
}

TEST_P(SolveAdjoint, ASumOverEnoughMembersForEveryThread) {
  constexpr int n = 12, count = 20'000;
  const Dense a = variant().round(random(n, n) + 1.0L * n * Dense::identity(n));
  const Matrices x_bar = random(count, n, 1);
  const Outcome outcome = solve_adjoint(variant(), {a}, x_bar, x_bar, true);
  const Dense sum = std::accumulate(x_bar.begin(), x_bar.end(), Dense(n, 1));
  EXPECT_EQ(outcome.info, Statuses(count, success));
  EXPECT_LE(norm(transposed(a, true) * outcome.results[0] - sum), count * n * epsilon());
}

TEST_P(SolveAdjoint, AFailureIsNaNInBothGradientsAndTheirSums) {
  const Dense identity = Dense::identity(2), ones{{1}, {1}},
              huge = std::ldexp(1.0L, variant().max_exponent() - 2) * ones;
  const Matrices a{identity, Dense(2, 2), identity, identity, identity};
  const Matrices x{ones, ones, NAN * ones, huge, huge}, x_bar{ones, ones, ones, huge, ones};
  const Statuses expected{success, 1, not_finite, overflow, success};
  const Outcome each = solve_adjoint(variant(), a, x, x_bar, false);
  expect_statuses(each, expected);
  expect_statuses({each.more, each.info}, expected);
  const Outcome sums = solve_adjoint(variant(), {identity}, x, x_bar, true);
  EXPECT_EQ(sums.info, (Statuses{success, success, not_finite, overflow, success}));
  EXPECT_TRUE(all_nan(sums.results[0]) && all_nan(sums.more[0]));
}

}  // namespace
}  // namespace test

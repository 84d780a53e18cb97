// solve on systems that have no answer: each is flagged and NaN, and harms no other.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(SolveFailure);

TEST_P(SolveFailure, ZeroPivotSparesItsNeighbours) {
  const Dense identity = Dense::identity(2), b{{1}, {2}};
  const Outcome outcome = solve({identity, {{1, 2}, {2, 4}}, identity, {{1, 1}, {0, 0}}}, {b});
  expect_statuses(outcome, {0, 2, 0, 2});
  EXPECT_TRUE(outcome.results[0] == b && outcome.results[2] == b);
}

TEST_P(SolveFailure, StatusNamesTheStep) {
  for (const int n : {1, 4, 7, 13, 21, 32, 36}) {
    Matrices a = random(n + 1, n, n);
    Statuses expected(n + 1, success);
    for (int k = 0; k < n; ++k) {
      for (int i = 0; i < n; ++i) a[k](i, k) = 0;
      expected[k] = k + 1;
    }
    for (const Layout layout : {Layout::rows, Layout::left}) {
      expect_statuses(solve(a, random(n + 1, n, 1 + n % 2), {.layout = layout, .in_place = true}),
                      expected);
    }
  }
}

TEST_P(SolveFailure, AllNaN) {
  for (const int n : {3, 33, 100, 200, 257}) {
    const Dense nan = Dense::from(n, n, [](int, int) { return NAN; });
    expect_statuses(solve({nan, Dense::identity(n)}, random(2, n, 1)), {not_finite, success});
  }
}

TEST_P(SolveFailure, OneBadEntryAnywhere) {
  for (const int n : {1, 3, 6, 13}) {
    for (const long double bad : {NAN, -NAN, INFINITY}) {
      // The identity is the hardest case: an entry meets only zeros on its way to the solution.
      Matrices a(n * n + n + 1, Dense::identity(n)), b(a.size(), Dense(n, 1));
      const Exact entry = variant().complex ? Exact(1, bad) : Exact(bad);
      for (int e = 0; e < n * n; ++e) a[e].entries[e] = entry;
      for (int i = 0; i < n; ++i) b[n * n + i](i, 0) = entry;
      Statuses expected(a.size(), not_finite);
      expected.back() = success;
      expect_statuses(solve(a, b, {.in_place = true}), expected);
    }
  }
}

TEST_P(SolveFailure, Overflow) {
  const long double huge = std::ldexp(1.0L, variant().max_exponent() - 1);
  const Matrices a{{{0.125, 0}, {0, 1}}, {{huge, huge}, {-huge, huge}}, {{1, 0}, {0, 1}}};
  const Outcome outcome = solve(a, {{{huge}, {0}}});
  expect_statuses(outcome, {overflow, success, success});
  EXPECT_EQ(outcome.results[1], (Dense{{0.5}, {0.5}}));
}

TEST_P(SolveFailure, OneBadColumnSpoilsOnlyItself) {
  const long double huge = std::ldexp(1.0L, variant().max_exponent() - 1);
  for (const int n : {3, 12, 33, 95}) {
    for (const int columns : {3, 43, 1201}) {
      SCOPED_TRACE(testing::Message() << n << " x " << columns);
      Matrices b = random(4, n, columns);
      b[0](n - 1, columns - 1) = NAN;
      b[2](0, columns / 2) = huge;
      b[3](0, 0) = huge;
      b[3](0, columns - 1) = INFINITY;
      for (const int matrices : {4, 1}) {
        const Matrices a(matrices, 0.125L * Dense::identity(n));
        const Outcome outcome = solve(a, b, {.in_place = true});
        EXPECT_EQ(outcome.info, (Statuses{not_finite, success, overflow, not_finite}));
        expect_last_column_spoilt(outcome.results[0], 8.0L * b[0], 0);
        EXPECT_TRUE(all_nan(outcome.results[2]) && all_nan(outcome.results[3]));
      }
    }
  }
}

TEST_P(SolveFailure, SharedMatrix) {
  for (const int n : {4, 19, 40, 96}) {
    Matrices b = random(500, n, 1);
    b[77](1, 0) = NAN;
    Statuses expected(500, success);
    expected[77] = not_finite;
    expect_statuses(solve(random(1, n, n), b), expected);
    std::replace(expected.begin(), expected.end(), success, 1);
    expect_statuses(solve({Dense(n, n)}, b), expected);
  }
}

TEST_P(SolveFailure, IsNaNWithoutInfo) {
  const Outcome outcome = solve({{{1, 2}, {2, 4}}}, {{{1}, {2}}}, {.with_info = false});
  EXPECT_TRUE(all_nan(outcome.results[0]));
}

}  // namespace
}  // namespace test

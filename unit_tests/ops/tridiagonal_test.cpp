// The tridiagonal calls, with NaN wherever they must not read.
#include <botrys/detail/core/status_codes.hpp>

#include "band_driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_OWN_VARIANTS(Tridiagonal);

Matrices without_corners(Matrices all, bool periodic = false) {
  for (Dense& t : all) {
    if (!periodic) t(0, 0) = t(t.rows - 1, 2) = NAN;
  }
  return all;
}

/// Calls f(i, j, which diagonal) for each entry.
template <class F>
void each_entry(int n, bool periodic, F f) {
  for (int i = 0; i < n; ++i) {
    for (int d = -1; d <= 1; ++d) {
      if (periodic || (i + d >= 0 && i + d < n)) f(i, (i + d + n) % n, d + 1);
    }
  }
}

/// The backward error, in n operations.
long double error(const Dense& t, const Dense& x, const Dense& b, const How& how) {
  Dense residual = b, sums(t.rows, 1);
  each_entry(t.rows, how.periodic, [&](int i, int j, int d) {
    const Exact entry = how.op == Transform::adjoint ? std::conj(t(i, d)) : t(i, d);
    if (how.op != Transform::none) std::swap(i, j);
    sums(j, 0) += std::abs(entry);
    for (int k = 0; k < b.columns; ++k) residual(i, k) -= entry * x(j, k);
  });
  return norm(residual) / (norm(transposed(sums)) * norm(x) + norm(b));
}

void expect_solutions(const Outcome& outcome, const Matrices& t, const Matrices& b, const How& how,
                      double epsilon) {
  ASSERT_EQ(outcome.info, Statuses(outcome.info.size(), success));
  for (std::size_t m = 0; m < outcome.results.size(); ++m)
    ASSERT_LE(error(t[m % t.size()], outcome.results[m], b[m % b.size()], how), 3 * epsilon)
        << "member " << m;
}

TEST_P(Tridiagonal, ByHand) {
  const auto expect = [&](const Dense& t, const Dense& b, const Dense& x, bool periodic) {
    EXPECT_LE(relative_error(
                  tridiagonal_solve(variant(), {t}, {b}, {.periodic = periodic}).results[0], x),
              2 * epsilon());
  };
  expect({{NAN, 4, NAN}}, {{2}}, {{0.5}}, false);
  expect({{NAN, 2, 1}, {1, 3, NAN}}, {{4}, {7}}, {{1}, {2}}, false);
  expect({{NAN, 0, 2}, {-3, 0, NAN}}, {{1}, {-4}}, {{4.0L / 3}, {0.5}}, false);
  expect({{1, 2, 5}}, {{4}}, {{0.5}}, true);
  expect({{1, 2, 3}, {4, 5, 6}}, {{10}, {20}}, {{1}, {2}}, true);
  expect({{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}, {{1}, {2}, {3}}, {{3}, {1}, {2}}, true);
}

TEST_P(Tridiagonal, EverySizeLayoutAndOp) {
  int turn = 0;
  for (const int n : {1, 2, 3, 4, 7, 8, 9, 16, 17, 31, 72, 129, 1024, 1025, 2048, 2049, 5000}) {
    for (int choice = 0; choice < 6; ++choice, ++turn) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", choice " << choice);
      const How how{.layout = all_layouts[turn % 5],
                    .op = all_transforms[choice / 2],
                    .in_place = turn % 4 == 0,
                    .periodic = choice % 2 == 1};
      const int count = n < 100 ? 37 : 3;
      Matrices t = random(count, n, 3);
      // Without dominance, long systems are too near to singular for single precision.
      for (Dense& matrix : t) {
        for (int i = 0; i < n; i += 2) {
          if (i + 1 < n) matrix(i, 2) += 3, matrix(i + 1, 0) += 3;
        }
        matrix = variant().round(matrix);
      }
      t = without_corners(t, how.periodic);
      const Matrices b = random(count, n, turn % 7 == 0 ? 3 : 1);
      expect_solutions(tridiagonal_solve(variant(), t, b, how), t, b, how, epsilon());
      if (n < 200)
        expect_solutions(
            tridiagonal_lu_solve(variant(), tridiagonal_factor(variant(), t, how), b, how), t, b,
            how, epsilon());
    }
  }
}

TEST_P(Tridiagonal, RandomAndZeroDiagonalsAreBackwardStable) {
  for (const bool periodic : {false, true}) {
    Matrices t = random(100, 50, 3);
    for (int m = 0; m < 20; ++m) {
      for (int i = 0; i < 50; ++i) t[m](i, 1) = 0;
    }
    const Matrices b = random(100, 50, 1);
    const How how{.periodic = periodic};
    expect_solutions(tridiagonal_solve(variant(), t, b, how), t, b, how, epsilon());
  }
}

TEST_P(Tridiagonal, OneLongSystem) {
  constexpr int n = 300'007;
  const Matrices t{Dense::from(n, 3,
                               [](int i, int d) {
                                 return d == 1 ? i % 3 / 4.0 : (d == 2) == (i % 2 == 0) ? 2 : 0.5;
                               })},
      b = random(1, n, 1);
  for (const How& how : {How{.in_place = true}, How{.periodic = true}})
    expect_solutions(tridiagonal_solve(variant(), t, b, how), t, b, how, epsilon());
  Matrices singular = t;
  for (int d = 0; d < 3; ++d) singular[0](n - 1, d) = 0;
  expect_statuses(tridiagonal_solve(variant(), singular, b, {.in_place = true}), {n});
}

TEST_P(Tridiagonal, SameBitsAloneSharedAndInABatch) {
  for (const bool periodic : {false, true}) {
    const Matrices t = random(40, 21, 3), b = random(300, 21, 1);
    const Dense alone =
        tridiagonal_solve(variant(), {t[0]}, {b[0]}, {.periodic = periodic}).results[0];
    EXPECT_TRUE(
        tridiagonal_solve(variant(), t, {b[0]}, {.layout = Layout::left, .periodic = periodic})
            .results[0] == alone);
    const Outcome shared = tridiagonal_solve(variant(), {t[0]}, b, {.periodic = periodic});
    EXPECT_TRUE(shared.results[0] == alone);
    expect_solutions(shared, {t[0]}, b, {.periodic = periodic}, epsilon());
    const Dense wide = Dense::from(21, 300, [&](int i, int j) { return b[j](i, 0); });
    const Dense columns =
        tridiagonal_solve(variant(), {t[0]}, {wide}, {.in_place = true, .periodic = periodic})
            .results[0];
    EXPECT_TRUE(columns ==
                Dense::from(21, 300, [&](int i, int j) { return shared.results[j](i, 0); }));
  }
}

TEST_P(Tridiagonal, FailuresSpareTheirNeighbours) {
  constexpr int n = 20;
  const auto constant = [](Exact beside, Exact middle) {
    return Dense::from(n, 3, [&](int, int d) { return d == 1 ? middle : beside; });
  };
  const long double tiny = std::ldexp(1.0L, variant().min_exponent() - 4),
                    huge = std::ldexp(1.0L, variant().max_exponent() - 5);
  const Dense good = constant(-1, 4), ones = Dense::from(n, 2, [](int, int) { return 1; });
  Dense insulated = constant(-1, 2), with_nan = good, with_infinity = good, bad_b = ones;
  insulated(0, 1) = insulated(n - 1, 1) = 1;
  with_nan(7, 2) = bad_b(19, 1) = NAN;
  with_infinity(3, 1) = INFINITY;
  const Matrices t = without_corners({good, insulated, constant(0, 0), with_nan, with_infinity,
                                      good, tiny * good, huge * good, tiny * good, good});
  const Matrices b{ones,  ones,        ones,        ones,        ones,
                   bad_b, tiny * ones, huge * ones, huge * ones, ones};
  const Outcome factors = tridiagonal_factor(variant(), t);
  EXPECT_EQ(factors.info, (Statuses{0, n, 1, not_finite, not_finite, 0, 0, 0, 0, 0}));
  for (Outcome outcome : {tridiagonal_solve(variant(), t, b, {.in_place = true}),
                          tridiagonal_lu_solve(variant(), factors, b)}) {
    expect_last_column_spoilt(outcome.results[5], outcome.results[0], 0);
    for (int i = 0; i < n; ++i) outcome.results[5](i, 0) = NAN;
    expect_statuses(outcome, {0, n, 1, not_finite, not_finite, not_finite, 0, 0, overflow, 0});
    EXPECT_LE(error(good, outcome.results[0], ones, {}), 2 * epsilon());
    EXPECT_LE(relative_error(outcome.results[6], outcome.results[9]), 40 * epsilon());  // subnormal
    EXPECT_LE(relative_error(outcome.results[7], outcome.results[9]), 4 * epsilon());
  }
  EXPECT_TRUE(
      all_nan(tridiagonal_solve(variant(), {insulated}, {ones}, {.with_info = false}).results[0]));
}

TEST_P(Tridiagonal, OnlySomeMembersAndNoPivoting) {
  const Matrices t = without_corners(
                     {Dense::from(9, 3, [](int i, int d) { return d == 1 ? 4 + i : 1; })}),
                 b = random(30, 9, 1);
  const Outcome outcome = tridiagonal_solve(variant(), t, b, {.only = {{17, 2}}, .pivot = false});
  for (int m = 0; m < 30; ++m) {
    const bool chosen = m == 17 || m == 2;
    EXPECT_EQ(outcome.info[m], chosen ? success : untouched);
    EXPECT_TRUE(chosen ? error(t[0], outcome.results[m], b[m], {}) <= 2 * epsilon()
                       : is_untouched(outcome.results[m]));
  }
  const Outcome factors = tridiagonal_factor(
      variant(), {{{NAN, 1, 1}, {5, 1, NAN}}, {{NAN, 0, 1}, {1, 0, NAN}}}, {.pivot = false});
  EXPECT_TRUE(factors.more[0] == (Dense{{1}, {2}}));
  EXPECT_TRUE(factors.more[1] == (Dense{{2}, {2}})) << "the second look interchanges rows";
  EXPECT_EQ(factors.info, (Statuses{0, 0}));
}

TEST_P(Tridiagonal, AdjointIsThatOfTheDenseMatrix) {
  for (const int n : {1, 2, 3, 12}) {
    for (int choice = 0; choice < 4; ++choice) {
      const How how{.layout = all_layouts[(n + choice) % 5], .periodic = choice % 2 == 1};
      Matrices t = random(choice < 2 ? 9 : 1, n, 3), a;
      for (Dense& matrix : t) {
        for (int i = 0; i < n; ++i) matrix(i, 1) += 4;
        matrix = variant().round(matrix);
        Dense& dense = a.emplace_back(n, n);
        each_entry(n, how.periodic, [&](int i, int j, int d) { dense(i, j) += matrix(i, d); });
      }
      const Matrices x = random(9, n, 2), x_bar = random(9, n, 2);
      const Outcome outcome =
          tridiagonal_solve_adjoint(variant(), without_corners(t, how.periodic), x, x_bar, how);
      expect_solved(outcome, a, x_bar, epsilon(), Transform::adjoint);
      Matrices expected(t.size(), Dense(n, 3));
      for (std::size_t m = 0; m < x.size(); ++m) {
        const Dense full = outcome.results[m] * transposed(x[m], true);
        each_entry(n, how.periodic,
                   [&](int i, int j, int d) { expected[m % t.size()](i, d) -= full(i, j); });
      }
      for (std::size_t m = 0; m < t.size(); ++m)
        EXPECT_LE(norm(outcome.more[m] - expected[m]), 4 * n * epsilon());
    }
  }
  const Outcome failed = tridiagonal_solve_adjoint(variant(), Matrices(2, {{0, 1, 0}}),
                                                   {{{NAN}}, {{2}}}, {{{1}}, {{3}}});
  expect_statuses(failed, {not_finite, success});
  EXPECT_TRUE(std::isnan(failed.more[0](0, 1).real()) && failed.more[1] == (Dense{{0, -6, 0}}));
}

}  // namespace
}  // namespace test

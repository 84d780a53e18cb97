// Members that the kernels doubt: each gets the right result or the right status, whatever its
// neighbours are, in place too.
#include <botrys/detail/core/status_codes.hpp>

#include "search.hpp"

namespace test {
namespace {

using namespace botrys::status;

class SecondLook : public Search {
 protected:
  static long double two_to(int exponent) { return std::ldexp(1.0L, exponent); }

  static Dense wilkinson(int n) {
    return Dense::from(n, n, [&](int i, int j) {
      return i == j || j == n - 1 ? 1 : i > j ? -1 : 0;
    });
  }

  static Dense ones(int n) {
    return Dense::from(n, 1, [](int, int) { return 1; });
  }
};

TEST_SEARCH(SecondLook);

TEST_P(SecondLook, SingularMatricesHaveNoDeterminant) {
  const Dense complete_graph = Dense::from(7, 7, [](int i, int j) { return i == j ? 6 : -1; });
  for (const Dense& a : {Dense{{1, 2}, {3, 6}}, Dense{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
                         Dense{{1, 5, 7}, {2, 10, -3}, {5, 25, 1}}, complete_graph}) {
    SCOPED_TRACE(a.rows);
    const Outcome inverted = inverse(variant(), {a}, {.in_place = true});
    EXPECT_TRUE(inverted.info[0] > 0 && all_nan(inverted.results[0]));
    EXPECT_GT(lu_factor(variant(), {a}).info[0], 0);
    EXPECT_EQ(norm(determinant(variant(), {a}).results[0]), 0);
    EXPECT_EQ(log_determinant(variant(), {a}).more[0](0, 0).real(), -INFINITY);
    EXPECT_EQ(norm(rcond(variant(), {a}).results[0]), 0);
  }
  EXPECT_EQ(cholesky_factor(variant(), {{{11, 11}, {11, 11}}}, {.in_place = true}).info,
            Statuses{2});
}

TEST_P(SecondLook, NeumannLaplacianOfAnyLength) {
  for (const int n : {2, 9, 100, 1000, 2049, 5000}) {
    SCOPED_TRACE(n);
    const auto weight = [&](int i) { return i > 0 && i < n ? 1 + i * i % 7 : 0; };
    Matrices t(2, Dense::from(n, 3, [&](int i, int d) {
                 return d == 1 ? weight(i) + weight(i + 1) : -weight(i + d / 2);
               }));
    t[1](0, 1) += 1;
    const Dense balanced = Dense::from(n, 1, [&](int i, int) {
      return i == 0 ? 1 : i == n - 1 ? -1 : 0;
    });
    for (const Dense& b : {ones(n), balanced})
      expect_statuses(tridiagonal_solve(own(), t, {b, b}, {.in_place = true}), {n, success});
  }
}

TEST_P(SecondLook, PeriodicLaplacianOfAnyLength) {
  for (const int n : {3, 9, 100, 3000}) {
    const auto weight = [&](int i) { return 1 + i % n * (i % n) % 7; };
    const Dense t = Dense::from(n, 3, [&](int i, int d) {
      return d == 1 ? weight(i) + weight(i + 1) : -weight(i + d / 2);
    });
    expect_statuses(tridiagonal_solve(own(), {t}, {ones(n)}, {.periodic = true}), {n});
  }
}

TEST_P(SecondLook, IllConditionedMatricesAreSolved) {
  const int spread = variant().single ? 8 : 55;
  const Dense hilbert = Dense::from(13, 13, [](int i, int j) { return 1.0L / (i + j + 1); });
  const Dense shifted = Dense::from(13, 13, [](int i, int j) {  // by its least eigenvalue
    return i == j ? 2 * std::cos(std::acos(-1.0L) / 14) : std::abs(i - j) == 1 ? -1 : 0;
  });
  const Dense noise = random(13, 13), graded = Dense::from(13, 13, [&](int i, int j) {
                                        return two_to(spread * (i - 6)) * noise(i, j);
                                      });
  const Matrices a =
      each({hilbert, shifted, graded}, [](const Dense& m) { return variant().round(m); });
  const Matrices b = each(a, [](const Dense& m) { return variant().round(m * ones(13)); });
  const Outcome outcome = solve(a, b);
  expect_solved(outcome, a, b, epsilon());
  EXPECT_LE(relative_error(outcome.results[2], ones(13)), 1e3 * epsilon());
}

TEST_P(SecondLook, GrowthDoesNoHarm) {
  for (const int n : {24, 60, 150}) {
    const Dense a = wilkinson(n), b = variant().round(a * random(n, 2));
    expect_solved(solve({a}, {b}, {.in_place = true}), {a}, {b}, epsilon());
    const Outcome factors = lu_factor(variant(), {a});
    EXPECT_TRUE(
        factors.info[0] < 0 ||
        solves(a, b, lu_solve(variant(), factors.results, factors.more, {b}).results[0], 30));
  }
}

TEST_P(SecondLook, DeterminantsOfAnyRange) {
  const long double huge = two_to(variant().max_exponent() - 1),
                    far = two_to(variant().max_exponent() * 2 / 3);
  const Outcome logarithm = log_determinant(variant(), {{{huge, huge}, {-huge, huge}}});
  EXPECT_EQ(logarithm.results[0](0, 0), Exact(1));
  EXPECT_LE(relative_error(logarithm.more[0], {{std::log(2 * huge * huge)}}), 2 * epsilon());
  EXPECT_EQ(determinant(variant(), {{{far, far}, {1 / far, 2 / far}}}).results[0](0, 0), Exact(1));
}

TEST_P(SecondLook, NeighboursKeepTheirBits) {
  for (const int n : {3, 12, 20, 40}) {
    const Matrices plain = random(70, n, n), b = random(70, n, 1);
    Matrices a = plain;
    for (int m = 0; m < 70; m += 3) {  // nearly a repeated column
      for (int i = 0; i < n; ++i) a[m](i, 1) = a[m](i, 0) * (i == 0 ? 1.0L + 4 * epsilon() : 1);
      a[m] = variant().round(a[m]);
    }
    const Outcome before = solve(plain, b),
                  after = solve(a, b, {.layout = Layout::left, .in_place = true});
    const Outcome factors = lu_factor(variant(), a, {.in_place = true});
    expect_solved(after, a, b, epsilon());
    expect_solved(lu_solve(variant(), factors.results, factors.more, b), a, b, epsilon());
    for (int m = 0; m < 70 && reproducible(); ++m)
      EXPECT_EQ(after.results[m],
                m % 3 == 0 ? solve({a[m]}, {b[m]}).results[0] : before.results[m]);
  }
}

TEST_P(SecondLook, NonNormalExponential) {
  for (const long double b : {1e4L, 1e5L, variant().single ? 1e6L : 1e8L}) {
    const Dense a{{1 - b / 2, b / 2}, {-b / 2, 1 + b / 2}}, zero(2, 2);
    const Outcome outcome = expm({zero, a, zero}, {.in_place = true});
    expect_statuses(outcome, {success, success, success});
    EXPECT_LE(relative_error(outcome.results[1], std::exp(1.0L) * a), 1e-2);
    EXPECT_EQ(outcome.results[2], Dense::identity(2));
  }
}

TEST_P(SecondLook, FastRotations) {
  const long double w = 3e4;
  const Outcome outcome = expm({{{0, w}, {-w, 0}}, {{-1e3, 1e5}, {-1e5, -1e3}}});
  EXPECT_LE(
      relative_error(outcome.results[0], {{std::cos(w), std::sin(w)}, {-std::sin(w), std::cos(w)}}),
      1e-3);
  EXPECT_EQ(outcome.results[1], Dense(2, 2));
}

TEST_P(SecondLook, ActionKeepsSmallDensities) {
  const int n = 20;
  const Dense chain = Dense::from(n, n, [](int i, int j) {
    return i == j ? -1 : i == j + 1 ? 1 : 0;
  });
  const Dense x = expm_multiply(variant(), {chain}, {{{0.125}}},
                                {Dense::from(n, 1, [](int i, int) { return i == 0; })})
                      .results[0];
  for (int k = 0; k < 16; ++k) {
    const long double exact = std::exp(-0.125L) * std::pow(0.125L, k) / std::tgamma(k + 1.0L);
    EXPECT_LE(std::abs(x(k, 0) / exact - 1.0L), 1e-4) << k;
  }
}

TEST_P(SecondLook, ActionDoesNotUnderflowOnTheWay) {
  const long double rate = variant().single ? -110 : -800, b = two_to(variant().max_exponent() / 2);
  const Dense x = expm_multiply(variant(), {{{rate}}}, {{{1}}}, {{{b}}}).results[0];
  EXPECT_LE(relative_error(x, {{b * std::exp(rate)}}), 1e3 * epsilon());
}

}  // namespace
}  // namespace test

// lu_factor, lu_solve, inverse, the determinants, and the Newton matrix.
#include <botrys/detail/core/status_codes.hpp>
#include <lapack.hpp>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(Lu);

/// LAPACK's factors and pivots, in complex double.
std::pair<Dense, Dense> lapack_factors(const Dense& a) {
  const int n = a.rows;
  const Dense by_columns = transposed(a);
  std::vector<std::complex<double>> lu(by_columns.entries.begin(), by_columns.entries.end());
  std::vector<int> pivots(n);
  int info = 0;
  support::zgetrf_(&n, &n, lu.data(), &n, pivots.data(), &info);
  return {Dense::from(n, n, [&](int i, int j) { return Exact(lu[j * n + i]); }),
          Dense::from(n, 1, [&](int i, int) { return pivots[i]; })};
}

/// P^T L U.
Dense multiplied_out(const Dense& lu, const Dense& pivots) {
  const int n = lu.rows;
  Dense a =
      Dense::from(n, n, [&](int i, int j) { return i > j ? lu(i, j) : Exact(i == j ? 1 : 0); }) *
      Dense::from(n, n, [&](int i, int j) { return i <= j ? lu(i, j) : 0; });
  for (int k = n - 1; k >= 0; --k) {
    const int p = static_cast<int>(pivots(k, 0).real()) - 1;
    if (p < k || p >= n) return {n, n};
    for (int j = 0; j < n; ++j) std::swap(a(k, j), a(p, j));
  }
  return a;
}

Exact lapack_determinant(const Dense& a) {
  const auto [lu, pivots] = lapack_factors(a);
  Exact product = 1;
  for (int k = 0; k < a.rows; ++k) product *= pivots(k, 0) == Exact(k + 1) ? lu(k, k) : -lu(k, k);
  return product;
}

TEST_P(Lu, FactorsMultiplyOutAtEverySize) {
  for (int n = 1; n <= 41; ++n) {
    const Matrices a = random(n <= 16 ? 37 : 9, n, n);
    const Outcome outcome =
        lu_factor(variant(), a, {.layout = all_layouts[n % 5], .in_place = n % 2 == 0});
    EXPECT_EQ(outcome.info, Statuses(a.size(), success));
    for (std::size_t m = 0; m < a.size(); ++m) {
      ASSERT_LE(relative_error(multiplied_out(outcome.results[m], outcome.more[m]), a[m]),
                (2 + n / 8.0) * epsilon())
          << "n " << n << ", member " << m;
    }
    // Rounding decides close calls in float, and cuBLAS pivots by the modulus.
    EXPECT_TRUE(variant().single || !reproducible() ||
                outcome.more[0] == lapack_factors(a[0]).second)
        << "n " << n;
  }
}

TEST_P(Lu, SolvesWithLapacksFactors) {
  for (int n = 1; n <= 35; ++n) {
    for (const Transform op : all_transforms) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", op " << static_cast<int>(op));
      const Matrices a = random(11, n, n),
                     b = random(11, n, op == all_transforms[n % 3] ? 1 + n % 11 : 1);
      Matrices lu, pivots;
      for (const Dense& matrix : a)
        std::tie(lu.emplace_back(), pivots.emplace_back()) = lapack_factors(matrix);
      expect_solved(lu_solve(variant(), lu, pivots, b,
                             {.layout = all_layouts[n % 5], .op = op, .in_place = n % 2 == 0}),
                    a, b, epsilon(), op);
    }
  }
}

TEST_P(Lu, SharedFactorsGiveTheSameBits) {
  for (const int n : {3, 8, 19, 32, 34}) {
    for (const Transform op : all_transforms) {
      const Matrices a = random(1, n, n), b = random(400, n, 1);
      const Outcome factors = lu_factor(variant(), a);
      const Outcome shared = lu_solve(variant(), factors.results, factors.more, b, {.op = op});
      expect_solved(shared, a, b, epsilon(), op);
      EXPECT_TRUE(
          same(lu_solve(variant(), factors.results, factors.more, {b[7]}, {.op = op}).results[0],
               shared.results[7]))
          << "n " << n;
      EXPECT_TRUE(lu_factor(variant(), a, {.count = 150}).results ==
                  Matrices(150, factors.results[0]));
    }
  }
}

TEST_P(Lu, FailedFactorsFailTheSolve) {
  for (const int n : {3, 10, 21, 33, 99}) {
    Matrices a = random(4, n, n);
    for (int i = 0; i < n; ++i) a[1](i, 1) = 0;
    a[2] = Dense::from(n, n, [](int, int) { return NAN; });
    const Outcome factors = lu_factor(variant(), a, {.in_place = true});
    EXPECT_EQ(factors.info, (Statuses{success, 2, not_finite, success}));
    EXPECT_LE(relative_error(multiplied_out(factors.results[1], factors.more[1]), a[1]),
              n * epsilon());
    EXPECT_TRUE(all_nan(factors.results[2]));
    for (const Exact pivot : factors.more[2].entries)
      EXPECT_TRUE(pivot.real() >= 1 && pivot.real() <= n);
    for (const int columns : {1, 3})
      expect_statuses(lu_solve(variant(), factors.results, factors.more, random(4, n, columns)),
                      factors.info);
  }
}

TEST_P(Lu, BadPivotsAreFlagged) {
  const Matrices pivots{{{1}, {-5}, {3}}, {{3}, {3}, {3}}, {{7}, {2}, {3}}, {{1}, {2}, {0}}};
  for (const int columns : {1, 2}) {
    expect_statuses(lu_solve(variant(), {Dense::identity(3)}, pivots, random(4, 3, columns)),
                    {bad_pivots, success, bad_pivots, bad_pivots});
  }
}

TEST_P(Lu, OneBadPivotAmongMany) {
  for (const int n : {18, 45}) {
    const Outcome factors = lu_factor(variant(), random(3, n, n));
    Matrices pivots = factors.more;
    pivots[1](n - 2, 0) = n + 1;
    for (const Layout layout : {Layout::rows, Layout::left}) {
      for (const int columns : {1, 40}) {
        expect_statuses(
            lu_solve(variant(), factors.results, pivots, random(3, n, columns), {.layout = layout}),
            {success, bad_pivots, success});
      }
    }
  }
}

TEST_P(Lu, Inverse) {
  for (int n = 1; n <= 35; ++n) {
    Matrices a = random(10, n, n);
    expect_solved(inverse(variant(), a, {.layout = all_layouts[n % 5], .in_place = n % 2 == 1}), a,
                  {Dense::identity(n)}, epsilon());
    a = {a[0], Dense(n, n), std::ldexp(1.0L, variant().min_exponent() - 4) * Dense::identity(n)};
    expect_statuses(inverse(variant(), a, {.in_place = true}), {success, 1, overflow});
  }
}

TEST_P(Lu, Determinant) {
  for (int n = 1; n <= 35; ++n) {
    Matrices a = random(9, n, n);
    for (Dense& matrix : a) {  // well conditioned, with its large entries off the diagonal
      matrix = variant().round(Dense::from(n, n, [&](int i, int j) {
        return matrix(i, j) / Exact(n) + Exact((i + 2) % n == j ? 2 : 0);
      }));
    }
    const Outcome plain = determinant(variant(), a, {.layout = all_layouts[n % 5]}),
                  logarithmic = log_determinant(variant(), a);
    for (int m = 0; m < 9; ++m) {
      const Exact exact = lapack_determinant(a[m]);
      EXPECT_LE(std::abs(plain.results[m](0, 0) / exact - 1.0L), (2 + n) * epsilon()) << "n " << n;
      EXPECT_LE(std::abs(logarithmic.results[m](0, 0) - exact / std::abs(exact)),
                (2 + n) * epsilon())
          << "n " << n;
      EXPECT_LE(std::abs(logarithmic.more[m](0, 0) - std::log(std::abs(exact))),
                (2 + 2 * n) * epsilon())
          << "n " << n;
    }
  }
}

TEST_P(Lu, DeterminantAtTheEdges) {
  const int top = variant().max_exponent() - 1;
  const auto diagonal = [](std::array<int, 4> powers) {
    return Dense::from(4, 4,
                       [&](int i, int j) { return i == j ? std::ldexp(1.0L, powers[i]) : 0; });
  };
  Dense nan = Dense::identity(4);
  nan(0, 3) = NAN;
  const Matrices a{diagonal({top - 9, top - 9, 9 - top, 9 - top}),
                   diagonal({top, top, -top - 9, 12 - top}), diagonal({top, top, top, top}),
                   Dense(4, 4), nan};
  const Outcome plain = determinant(variant(), a), logarithmic = log_determinant(variant(), a);
  EXPECT_EQ(plain.results[0](0, 0), Exact(1));
  EXPECT_EQ(plain.results[1](0, 0), Exact(8));
  EXPECT_EQ(plain.results[2](0, 0), Exact(INFINITY));
  EXPECT_EQ(plain.results[3](0, 0), Exact(0));
  EXPECT_EQ(logarithmic.more[0](0, 0), Exact(0));
  EXPECT_LE(std::abs(logarithmic.more[2](0, 0).real() / (4 * top * std::log(2.0L)) - 1), epsilon());
  EXPECT_EQ(logarithmic.results[3](0, 0), Exact(0));
  EXPECT_EQ(logarithmic.more[3](0, 0), Exact(-INFINITY));
  EXPECT_TRUE(all_nan(plain.results[4]) && all_nan(logarithmic.results[4]) &&
              all_nan(logarithmic.more[4]));
  EXPECT_EQ(determinant(variant(), {Dense(0, 0)}).results[0](0, 0), Exact(1));
}

TEST_P(Lu, Rcond) {
  for (const int n : {1, 2, 9, 24, 40}) {
    // With ones on and above the diagonal, the norm is n, and that of the inverse 2.
    const Dense ones = Dense::from(n, n, [](int i, int j) { return i <= j ? 1 : 0; });
    Matrices a(300, ones);
    a[1] = std::ldexp(1.0L, variant().max_exponent() - 1) * ones;
    a[2] = std::ldexp(1.0L, variant().min_exponent() - 9) * ones;
    a[3](n - 1, n - 1) = 0;
    a[4](0, n - 1) = INFINITY;
    const Matrices results = rcond(variant(), a, {.layout = all_layouts[n % 5]}).results;
    for (const int m : {0, 1, 2, 299})
      EXPECT_LE(relative_error(results[m], {{n == 1 ? 1 : 0.5L / n}}), 2 * epsilon()) << "n " << n;
    EXPECT_EQ(results[3](0, 0), Exact(0));
    EXPECT_TRUE(all_nan(results[4]));
  }
}

TEST_P(Lu, NewtonMatrix) {
  for (const int n : {2, 7, 11, 22, 36}) {
    for (const int jacobians : {20, 1}) {
      const Matrices j = random(jacobians, n, n), gamma = random(20, 1, 1),
                     b = random(20, n, 1 + n % 2);
      Matrices newton;
      for (int m = 0; m < 20; ++m) {
        newton.push_back(Dense::identity(n) - Dense::from(n, n, [&](int r, int c) {
                           return gamma[m](0, 0) * j[m % jacobians](r, c);
                         }));
      }
      for (const Transform op : all_transforms)
        expect_solved(solve(j, b, {.layout = all_layouts[n % 3], .op = op, .gamma = gamma}), newton,
                      b, epsilon(), op);
      const Outcome factors = lu_factor(variant(), j, {.gamma = gamma});
      expect_solved(lu_solve(variant(), factors.results, factors.more, b), newton, b, epsilon());
    }
  }
  expect_statuses(
      solve({Dense::identity(2)}, random(1, 2, 1), {.gamma = Matrices{{{1}}, {{NAN}}, {{3}}}}),
      {1, not_finite, success});
}

TEST_P(Lu, OnlyStaleCellsAreRefactored) {
  for (const int n : {4, 20, 34}) {
    const Matrices a = random(30, n, n);
    const Outcome all = lu_factor(variant(), a),
                  some = lu_factor(variant(), a, {.in_place = true, .only = {{28, 3}}});
    for (int m = 0; m < 30; ++m) {
      const bool chosen = m == 28 || m == 3;
      EXPECT_TRUE(same(some.results[m], chosen ? all.results[m] : a[m]));
      EXPECT_TRUE(chosen ? some.more[m] == all.more[m] : is_untouched(some.more[m]));
    }
  }
}

}  // namespace
}  // namespace test

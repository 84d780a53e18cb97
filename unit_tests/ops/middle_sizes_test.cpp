// The blocked kernels, on either side of each size at which they change. Answers are checked along
// one direction, which takes n^2 operations.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"

namespace test {
namespace {

Dense column(const Dense& a, int j) {
  return Dense::from(a.rows, 1, [&](int i, int) { return a(i, j); });
}

class MiddleSizes : public EveryVariant {
 protected:
  template <class F>
  static void each_size(F f) {
    for (const int n :
         {40, 48, 49, 64, 65, 89, 96, 97, 113, 128, 129, 152, 160, 161, 203, 224, 256}) {
      if (variant().route == Route::team && n > 65) break;  // it has no blocks
      SCOPED_TRACE(n);
      f(n, How{.layout = all_layouts[n % 3], .op = all_transforms[n / 3 % 3]});
    }
  }

  /// Enough members for the interleaved kernels, at the sizes that they serve.
  static int count_for(int n) { return variant().route == Route::own && n < 160 ? 9 : 2; }

  /// Well conditioned, with its large entries off the diagonal.
  Dense pivoting(int n) {
    Dense a = 1.0L / n * random(n, n);
    for (int i = 0; i < n; ++i) a(i, (i + 11) % n) = 1;
    return variant().round(a);
  }
};

INSTANTIATE_TEST_SUITE_P(, MiddleSizes, testing::ValuesIn(all_variants()), variant_name);

TEST_P(MiddleSizes, FactorsSolve) {
  each_size([&](int n, const How& how) {
    const Matrices a = random(count_for(n), n, n), b = random(count_for(n), n, 3);
    expect_solved(solve(a, {column(b[0], 0)}, how), a, {column(b[0], 0)}, epsilon(), how.op);
    const Outcome factors = lu_factor(variant(), a, how);
    const Outcome many = lu_solve(variant(), factors.results, factors.more, b, how);
    expect_solved(many, a, b, epsilon(), how.op);
    const Outcome one = lu_solve(variant(), factors.results, factors.more, {column(b[1], 2)}, how);
    expect_solved(one, a, {column(b[1], 2)}, epsilon(), how.op);
    EXPECT_TRUE(!reproducible() || one.results[1] == column(many.results[1], 2));
  });
}

TEST_P(MiddleSizes, ManySidesByGivenFactors) {
  for (const int n : {70, 100, 170}) {
    if (variant().route == Route::team && n > 70) break;
    for (const int count : {1, 3}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", count " << count);
      const How how{
          .layout = all_layouts[n % 3], .op = all_transforms[count / 2], .in_place = true};
      const Outcome lu = lu_factor(variant(), Matrices(count, pivoting(n)));
      Matrices b = random(count, n, 70);
      if (count > 1) b[1](5, 69) = INFINITY;
      const Outcome many = lu_solve(variant(), lu.results, lu.more, b, how);
      EXPECT_EQ(many.info, (count > 1 ? Statuses{0, botrys::status::not_finite, 0} : Statuses{0}));
      if (count > 1) {
        EXPECT_TRUE(all_nan(column(many.results[1], 69)) &&
                    std::isfinite(norm(column(many.results[1], 68))));
      }
      for (const int j : {0, 33, 69}) {
        const Outcome one =
            lu_solve(variant(), {lu.results[0]}, {lu.more[0]}, {column(b[0], j)}, how);
        EXPECT_TRUE(same(one.results[0], column(many.results[0], j)));
      }
    }
  }
}

TEST_P(MiddleSizes, NewtonMatrix) {
  each_size([&](int n, How how) {
    const Dense j = random(n, n), b = random(n, 1);
    how.gamma = {{{0.5}}, {{-2}}};
    const Matrices newton{Dense::identity(n) - 0.5L * j, Dense::identity(n) + 2.0L * j};
    expect_solved(solve({j}, {b}, how), newton, {b}, epsilon(), how.op);
  });
}

TEST_P(MiddleSizes, Inverse) {
  each_size([&](int n, const How& how) {
    const Dense a = pivoting(n), x = random(n, 1);
    const Outcome outcome = inverse(variant(), {Dense(n, n), a}, how);
    expect_statuses(outcome, {1, 0});
    EXPECT_LE(relative_error(outcome.results[1] * (a * x), x), 10 * epsilon());
  });
}

TEST_P(MiddleSizes, Determinant) {
  each_size([&](int n, const How& how) {
    Dense a = 1.0L / n * random(n, n);  // a triangle with the diagonal 1, ..., 1, 3, upside down
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n - i; ++j) a(i, j) = j < n - 1 - i ? 0 : i == 0 ? 3 : 1;
    }
    const Exact found = determinant(variant(), {variant().round(a)}, how).results[0](0, 0);
    EXPECT_EQ(found, Exact(n / 2 % 2 == 0 ? 3 : -3));
  });
}

TEST_P(MiddleSizes, Cholesky) {
  each_size([&](int n, How how) {
    how.upper = n % 2 == 0;
    const Dense half = random(n, n);
    const Matrices a(count_for(n), variant().round(half + transposed(half, true) +
                                                   1.0L * n * Dense::identity(n)));
    const Outcome factors = cholesky_factor(variant(), a, how);
    for (const Dense& b : {random(n, 1), random(n, 2)})
      expect_solved(cholesky_solve(variant(), factors.results, {b}, how), a, {b}, 2 * epsilon());
  });
}

TEST_P(MiddleSizes, Qr) {
  each_size([&](int n, const How& how) {
    const int rows = n % 4 == 1 ? n / 2 : n, columns = n % 4 == 3 || n == 96 ? n / 3 : n;
    const int inner = n == 96 ? rows : std::min(rows, columns);
    const Matrices a = random(count_for(n), rows, columns);
    const Outcome outcome = qr(variant(), a, inner, how);
    const Dense &q = outcome.results[1], &r = outcome.more[1];
    const Dense v = random(columns, 1), w = random(inner, 1);
    EXPECT_LE(relative_error(q * (r * v), a[1] * v), 20 * epsilon());
    EXPECT_LE(relative_error(transposed(q, true) * (q * w), w), 20 * epsilon());
    EXPECT_TRUE(r ==
                Dense::from(inner, columns, [&](int i, int j) { return i > j ? 0 : r(i, j); }));
  });
}

TEST_P(MiddleSizes, ExponentialOfAScaledTriangle) {
  each_size([&](int n, const How& how) {
    if (n > 129) return;
    // D^-1 T D is balanced first, and exp(D^-1 T D) v is D^-1 exp(T) D v.
    const auto d = [](int i) { return std::ldexp(1.0L, i % 3 * 7); };
    Dense t = random_with_norm(n, 3);
    for (int i = 0; i < n; ++i) std::fill_n(&t(i, 0), i, 0);
    const Dense a = Dense::from(n, n, [&](int i, int j) { return t(i, j) * d(j) / d(i); });
    const Dense f = expm({a}, how).results[0], v = random(n, 1);
    const Dense back = Dense::from(n, n, [&](int i, int j) { return f(i, j) * d(i) / d(j); });
    EXPECT_LE(relative_error(back * v, taylor_phi(0, t, v)), 30 * epsilon());
  });
}

}  // namespace
}  // namespace test

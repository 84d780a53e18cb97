// The relatives of expm, against series in extended precision and exact values.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

class Family : public EveryVariant {
 protected:
  /// One size for each kernel, or few for the paths that have only one.
  static std::vector<int> sizes() {
    return variant().route == Route::own ? std::vector{1, 2, 3, 4, 7, 13, 22, 32, 35, 45, 54, 66}
                                         : std::vector{3, 10};
  }

  /// Of every order of polynomial, and with squarings.
  Matrices of_all_norms(int n) {
    Matrices a;
    for (const long double norm : {6.0L, 1e-9L, 2e-4L, 0.02L, 0.4L, 2.0L})
      a.push_back(random_with_norm(n, norm));
    return a;
  }

  static Matrices times(std::initializer_list<long double> values) {
    Matrices list;
    for (const long double t : values) list.push_back(variant().round({{t}}));
    return list;
  }

  static void expect_near(const Dense& found, const Dense& exact, const Dense& a) {
    EXPECT_LE(relative_error(found, exact), (4 + a.rows / 8.0 + 2 * norm(a)) * epsilon())
        << "n " << a.rows << ", norm " << norm(a);
  }

  static Dense block(const Dense& tall, int k) {
    return Dense::from(tall.columns, tall.columns,
                       [&](int i, int j) { return tall(k * tall.columns + i, j); });
  }

  /// Each call on one list of matrices, with the same further operands for every member.
  static std::vector<Outcome> all_calls(const Matrices& a, const Dense& e, const How& how = {}) {
    const Matrices column{
        Dense::from(e.rows, 2, [&](int i, int j) { return e(i, j % e.columns); })};
    return {expm_frechet(variant(), a, {e}, how),
            expm_adjoint(variant(), a, {e}, how),
            phi(variant(), 2, a, how),
            phi_all(variant(), 3, a, how),
            expm_times(variant(), a, times({1}), how),
            expm_multiply(variant(), a, times({1}), column, how)};
  }
};

INSTANTIATE_TEST_SUITE_P(, Family, testing::ValuesIn(all_variants()), variant_name);

TEST_P(Family, Frechet) {
  for (const int n : sizes()) {
    Matrices a = of_all_norms(n);
    a.resize(n > 22 ? 1 : a.size());
    const Matrices e = random(static_cast<int>(a.size()), n, n);
    const Dense v = random(n, 1);
    const Outcome outcome =
        expm_frechet(variant(), a, e, {.layout = all_layouts[n % 5], .in_place = n % 2 == 0});
    EXPECT_EQ(outcome.info, Statuses(a.size(), success));
    for (std::size_t m = 0; m < a.size(); ++m) {
      expect_near(outcome.results[m], taylor_frechet(a[m], e[m]), a[m]);
      expect_near(outcome.more[m] * v, taylor_phi(0, a[m], v), a[m]);
    }
  }
}

TEST_P(Family, FrechetKeepsItsDigitsAtLowOrdersAndAnyScale) {
  const Dense a = variant().round({{3e-4, 10}, {0, -3e-4}}),
              e = variant().round({{0.3, -0.8}, {0.7, 0.4}});
  for (const int power : {0, variant().max_exponent() - 8, variant().min_exponent() + 2}) {
    const Dense scaled = std::ldexp(1.0L, power) * e;
    EXPECT_LE(relative_error(expm_frechet(variant(), {a}, {scaled}).results[0],
                             taylor_frechet(a, scaled)),
              4 * epsilon())
        << power;
  }
  EXPECT_TRUE(expm_frechet(variant(), {a}, {Dense(2, 2)}).results[0] == Dense(2, 2));
}

TEST_P(Family, AdjointIsTheGradient) {
  const auto dot = [](const Dense& x, const Dense& y) {
    Exact sum = 0;
    for (std::size_t e = 0; e < x.entries.size(); ++e)
      sum += std::conj(x.entries[e]) * y.entries[e];
    return sum;
  };
  for (const int n : {3, 9, 20}) {
    const Dense a = random_with_norm(n, 3), f_bar = random(n, n), e = random(n, n);
    const Dense a_bar =
        expm_adjoint(variant(), {a}, {f_bar}, {.layout = all_layouts[n % 5]}).results[0];
    const Dense change = taylor_frechet(a, e);
    EXPECT_LE(std::abs(dot(a_bar, e) - dot(f_bar, change)),
              10 * epsilon() * std::sqrt(std::abs(dot(f_bar, f_bar) * dot(change, change))));
  }
}

TEST_P(Family, Phi) {
  for (const int n : sizes()) {
    const Matrices a = of_all_norms(n);
    const Dense v = random(n, 2);
    const int last = 1 + n % 4;
    const Outcome all = phi_all(variant(), last, a, {.layout = all_layouts[n % 5]}),
                  one = phi(variant(), 4 - n % 5, a, {.in_place = true});
    EXPECT_EQ(all.info, Statuses(a.size(), success));
    for (std::size_t m = 0; m < a.size(); ++m) {
      for (int k = 0; k <= last; ++k)
        expect_near(block(all.results[m], k) * v, taylor_phi(k, a[m], v), a[m]);
      expect_near(one.results[m] * v, taylor_phi(4 - n % 5, a[m], v), a[m]);
    }
  }
}

TEST_P(Family, PhiOfSingularAndStiffMatrices) {
  // phi_k(-x) is 1 / ((k - 1)! x) - 1 / ((k - 2)! x^2) + ..., and the corner is a divided
  // difference.
  for (const long double x : {0x1p20L, std::ldexp(1.0L, variant().max_exponent() - 20)}) {
    const Outcome outcome = phi_all(variant(), 4, {{{-x, 0}, {x, 0}}});
    long double stiff = 0;
    for (int k = 0; k <= 4; ++k) {
      const long double at_zero = 1 / std::tgamma(k + 1.0L);
      const Dense found = block(outcome.results[0], k);
      EXPECT_LE(relative_error(found, {{stiff, 0}, {at_zero - stiff, at_zero}}), 8 * epsilon())
          << k;
      EXPECT_LE(std::abs(found(0, 0) - stiff), 8 * epsilon() * stiff) << k;
      stiff = (at_zero - stiff) / x;
    }
  }
}

TEST_P(Family, Times) {
  const Matrices t = times({1, 0, -0.7, 1e-7, 0.01, 0.2});
  for (const int n : sizes()) {
    const Matrices a{random_with_norm(n, 6)};
    const Dense v = random(n, 2);
    const Outcome shared = expm_times(variant(), a, t, {.layout = all_layouts[n % 5]});
    const Outcome own = expm_times(variant(), Matrices(t.size(), a[0]), t, {.in_place = true});
    EXPECT_EQ(shared.info, Statuses(t.size(), success));
    for (std::size_t m = 0; m < t.size(); ++m) {
      const Dense scaled = t[m](0, 0).real() * a[0];
      expect_near(shared.results[m] * v, taylor_phi(0, scaled, v), scaled);
      EXPECT_TRUE(same(own.results[m], shared.results[m])) << "n " << n;
    }
  }
}

TEST_P(Family, TimesOfAnyScale) {
  const long double huge = std::ldexp(1.0L, variant().max_exponent() - 4);
  const Dense a = variant().round({{-1, 0.5}, {0.25, 0.5}}), nilpotent{{0, 1}, {0, 0}};
  const Outcome outcome = expm_times(variant(), {huge * a, 1 / huge * a, nilpotent, a, a},
                                     times({1 / huge, huge, huge, NAN, 1e4}));
  expect_statuses(outcome, {success, success, success, not_finite, overflow});
  for (const int m : {0, 1}) expect_near(outcome.results[m], taylor_expm(a), a);
  EXPECT_TRUE(outcome.results[2] == Dense::identity(2) + huge * nilpotent);
}

TEST_P(Family, ManyTimesOfOneMatrix) {
  Matrices t;
  for (int m = 0; m < 700; ++m) t.push_back({{m / 64.0L}});
  const Outcome outcome = expm_times(variant(), {{{0, 1, 0}, {-1, 0, 0}, {0, 0, 0}}}, t);
  for (int m = 0; m < 700; ++m) {
    const long double c = std::cos(m / 64.0L), s = std::sin(m / 64.0L);
    ASSERT_LE(relative_error(outcome.results[m], {{c, s, 0}, {-s, c, 0}, {0, 0, 1}}),
              (4 + m / 32.0) * epsilon())
        << m;
  }
}

TEST_P(Family, Multiply) {
  for (const int n : sizes()) {
    const Matrices a = of_all_norms(n), t = times({1, -2, 0.5, 1, 3, -1});
    for (const int columns : {1, n + 2}) {
      if (columns > 30) continue;
      const Matrices b = random(6, n, columns);
      const Outcome outcome =
          expm_multiply(variant(), a, t, b, {.layout = all_layouts[(n + columns) % 5]});
      const Outcome shared = expm_multiply(variant(), {a[5]}, {t[5]}, b, {.in_place = true});
      EXPECT_EQ(outcome.info, Statuses(6, success));
      for (int m = 0; m < 6; ++m)
        expect_near(outcome.results[m], taylor_phi(0, t[m](0, 0).real() * a[m], b[m]), 2.0L * a[m]);
      EXPECT_TRUE(same(shared.results[5], outcome.results[5])) << "n " << n;
    }
  }
}

TEST_P(Family, FailuresAreFlaggedAndHarmNoOther) {
  for (const int n : sizes()) {
    if (n == 1 || n > 35) continue;
    const Dense e = random(n, n);
    Matrices a{Dense(n, n), random_with_norm(n, 3), 1000.0L * Dense::identity(n), Dense(n, n),
               random_with_norm(n, 0.01)};
    a[0](0, n - 1) = NAN;
    a[3](0, 1) = 1e35;
    a[3](1, 0) = -1e35;
    const auto together = all_calls(a, e), alone = all_calls({a[1]}, e),
               small = all_calls({a[4]}, e);
    for (std::size_t call = 0; call < together.size(); ++call) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", call " << call);
      expect_statuses(together[call], {not_finite, success, overflow, inaccurate, success});
      EXPECT_TRUE(same(together[call].results[1], alone[call].results[0]));
      EXPECT_TRUE(same(together[call].results[4], small[call].results[0]));
    }
    EXPECT_TRUE(all_nan(together[0].more[2]));
    Matrices bad(2, e);
    bad[1](n - 1, n - 1) = INFINITY;
    expect_statuses(expm_frechet(variant(), {a[1]}, bad), {success, not_finite});
    const Outcome products = expm_multiply(variant(), {a[4]}, times({1}), bad, {.in_place = true});
    EXPECT_EQ(products.info, (Statuses{success, not_finite}));
    expect_last_column_spoilt(products.results[1], products.results[0], 0);
  }
}

TEST_P(Family, SharedOperandsAndOnlySomeMembers) {
  for (const int n : {3, 9, 17, 27, 30}) {
    const Matrices a = random(20, n, n);
    const Dense e = random(n, n);
    const auto all = all_calls(a, e),
               some = all_calls(a, e, {.layout = Layout::left, .only = {{19, 2}}}),
               shared = all_calls({a[2]}, e, {.layout = all_layouts[n % 5], .count = 70});
    for (std::size_t call = 0; call < all.size(); ++call) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", call " << call);
      for (int m = 0; m < 20; ++m)
        EXPECT_TRUE(m == 19 || m == 2 ? same(some[call].results[m], all[call].results[m])
                                      : is_untouched(some[call].results[m]));
      for (const Dense& result : shared[call].results)
        ASSERT_TRUE(same(result, all[call].results[2]));
    }
  }
}

TEST_P(Family, EmptyMatricesAndMisuse) {
  const Matrices none = random(2, 0, 0), a = random(2, 3, 3);
  EXPECT_EQ(expm_frechet(variant(), none, none).info, Statuses(2, success));
  EXPECT_EQ(phi_all(variant(), 2, none).info, Statuses(2, success));
  EXPECT_EQ(expm_times(variant(), none, times({1})).info, Statuses(2, success));
  EXPECT_EQ(expm_multiply(variant(), a, times({1}), random(2, 3, 0)).info, Statuses(2, success));
  EXPECT_THROW(phi(variant(), 5, a), std::invalid_argument);
  EXPECT_THROW(phi(variant(), -1, a), std::invalid_argument);
  EXPECT_THROW(phi_all(variant(), 5, a), std::invalid_argument);
  EXPECT_THROW(expm_frechet(variant(), a, random(2, 3, 2)), std::invalid_argument);
  EXPECT_THROW(expm_times(variant(), a, times({1, 2, 3})), std::invalid_argument);
  EXPECT_THROW(expm_multiply(variant(), a, times({1}), random(2, 4, 1)), std::invalid_argument);
}

}  // namespace
}  // namespace test

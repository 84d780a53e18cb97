// eigh, eigvalsh, generalized_eigh, and the functions of Hermitian matrices.
#include <botrys/detail/core/status_codes.hpp>

#include <numbers>

#include "spectra.hpp"
#include "spectral_driver.hpp"

namespace test {
namespace {

using namespace botrys::status;
using botrys::Function;

TEST_OWN_VARIANTS(Eigh);

Dense hermitian(const Dense& a) { return 0.5L * (a + adjoint(a)); }

Dense similar(const Dense& q, const Spectrum& w) {
  return hermitian(q * diagonal(q.rows, q.rows, column_of(w)) * adjoint(q));
}

/// NaN in all that a call must not read.
Matrices one_triangle(Matrices all, bool upper, bool complex) {
  for (Dense& a : all) {
    a = Dense::from(a.rows, a.rows, [&](int i, int j) {
      return i == j             ? Exact(a(i, i).real(), complex ? NAN : 0)
             : (i < j) == upper ? a(i, j)
                                : Exact(NAN);
    });
  }
  return all;
}

void expect_diagonalized(Variant variant, const Dense& a, const Outcome& outcome, int m) {
  const Dense &v = outcome.results[m], &w = outcome.values[m];
  const int n = a.rows;
  EXPECT_EQ(outcome.info[m], success);
  EXPECT_LE(ratio(variant, v * diagonal(n, n, w) * adjoint(v) - a, norm(a)), most_ratio);
  EXPECT_LE(orthogonality(variant, v), most_ratio);
  for (int j = 0; j < n; ++j) {
    EXPECT_TRUE(j == 0 || w(j - 1, 0).real() <= w(j, 0).real());
    long double largest = 0, positive = 0;
    for (int i = 0; i < n; ++i) {
      largest = std::max(largest, std::abs(v(i, j)));
      if (v(i, j).imag() == 0) positive = std::max(positive, v(i, j).real());
    }
    EXPECT_GE(positive, largest * (1 - 4 * variant.epsilon()));
  }
}

TEST_P(Eigh, FindsHardSpectra) {
  for (const int n : {1, 2, 3, 4, 5, 8, 13, 21, 40}) {
    std::vector<Spectrum> spectra = hard_spectra(variant(), n);
    Matrices a;
    for (Spectrum& w : spectra) {
      for (int k = n % 2; k < n; k += 3) w[k] = -w[k];
      std::ranges::sort(w);
      a.push_back(variant().round(similar(orthonormalized(random(n, n)), w)));
    }
    const How how{.layout = all_layouts[n % 5], .upper = n % 2 == 0};
    const Matrices given = one_triangle(a, how.upper, variant().complex);
    const Outcome outcome = eigh(variant(), given, how), alone = eigvalsh(variant(), given, how);
    for (int m = 0; m < std::ssize(a); ++m) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", spectrum " << m);
      expect_diagonalized(variant(), a[m], outcome, m);
      EXPECT_LE(
          ratio(variant(), outcome.values[m] - column_of(spectra[m]), norm(column_of(spectra[m]))),
          most_ratio);
      EXPECT_TRUE(alone.values[m] == outcome.values[m]);
    }
  }
}

TEST_P(Eigh, EndsOnStructuredMatrices) {
  for (const int n : {2, 3, 6, 21, 42, 130}) {
    if (n > 100 && variant().complex) continue;
    const Dense noise = hermitian(random(n, n));
    const auto banded = [&](auto on, auto beside) {
      return Dense::from(n, n, [&](int i, int j) {
        return i == j ? 1.0L * on(i) : std::abs(i - j) == 1 ? beside(std::min(i, j)) : 0;
      });
    };
    const auto graded = [&](auto power) {
      return variant().round(Dense::from(
          n, n, [&](int i, int j) { return noise(i, j) * std::ldexp(1.0L, power(i) + power(j)); }));
    };
    const int steep = variant().min_exponent() / (2 * n);
    const Matrices a{
        banded([](int) { return 0; }, [](int) { return 1; }),
        variant().round(
            banded([](int i) { return std::abs(i % 21 - 10); },
                   [](int i) { return i % 21 == 20 ? 1e-7 : 1; })),  // Wilkinson's, glued
        banded([](int) { return 0; },
               [&](int i) { return std::ldexp(1.0L, i % 2 * variant().min_exponent() / 3); }),
        graded([&](int i) { return steep * i; }),
        graded([&](int i) { return steep * (n - i); }),
        graded([&](int i) { return steep * std::min(i, n - i); }),
        Dense::from(n, n, [](int, int) { return 1; }),
        Dense::from(n, n, [&](int i, int j) { return i + j == n - 1; })};
    const Outcome outcome = eigh(variant(), a, {.in_place = true});
    for (int m = 0; m < std::ssize(a); ++m) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", member " << m);
      expect_diagonalized(variant(), a[m], outcome, m);
    }
  }
}

TEST_P(Eigh, MembersDoNotDependOnTheirNeighbours) {
  Matrices a = random(19, 6, 6);
  a[1](3, 0) = INFINITY;
  a[2] = Dense::identity(6);
  a[3] = Dense::from(6, 6, [](int, int) { return std::ldexp(1.0L, variant().max_exponent() - 1); });
  Statuses expected(19, success);
  expected[1] = not_finite;
  expected[3] = overflow;
  const Outcome all = eigh(variant(), a, {.layout = Layout::left});
  expect_statuses(all, expected);
  EXPECT_TRUE(all_nan(all.values[1]) && all_nan(all.values[3]));
  for (const int m : {0, 2, 4, 18}) {
    const Outcome one = eigh(variant(), {a[m]});
    EXPECT_TRUE(one.results[0] == all.results[m] && one.values[0] == all.values[m]) << m;
  }
}

TEST_P(Eigh, SolvesDefinitePencils) {
  for (const int n : {1, 2, 3, 7, 18}) {
    const Dense noise = random(n, n), a = variant().round(hermitian(random(n, n))),
                b = variant().round(hermitian(1.0L / n * noise * adjoint(noise)) +
                                    Dense::identity(n));
    const long double huge = std::ldexp(1.0L, variant().max_exponent() - 9);
    const Matrices left{a, huge * a, a}, right{b, 2 * huge * b, 0x1p-41L * b};
    const bool upper = n % 2 == 0;
    const Outcome outcome = generalized_eigh(variant(), one_triangle(left, upper, false),
                                             one_triangle(right, upper, false),
                                             {.layout = all_layouts[n % 5], .upper = upper});
    for (int m = 0; m < 3; ++m) {
      const Dense& v = outcome.results[m];
      EXPECT_LE(ratio(variant(), left[m] * v - right[m] * v * diagonal(n, n, outcome.values[m]),
                      norm(left[m]) * norm(v)),
                most_ratio)
          << n;
      EXPECT_LE(ratio(variant(), adjoint(v) * right[m] * v - Dense::identity(n), 1), most_ratio)
          << n;
    }
  }
  expect_statuses(
      generalized_eigh(
          variant(), {Dense::identity(2)},
          {{{-1, 0}, {0, 1}}, {{3, 1}, {1, 1}}, {{9, 21}, {21, 49}}, {{1, 0}, {NAN, 1}}}),
      {1, success, 2, not_finite});
}

TEST_P(Eigh, FunctionsAndTheirDerivativesAreRightAtCloseEigenvalues) {
  using Real = long double;
  struct Known {
    Function function;
    Exact (*f)(Exact);
  };
  const Known functions[] = {
      {Function::log(), [](Exact x) { return std::log(x); }},
      {Function::sqrt(), [](Exact x) { return std::sqrt(x); }},
      {Function::inverse_sqrt(), [](Exact x) { return 1.0L / std::sqrt(x); }},
      {Function::exp(), [](Exact x) { return std::exp(x); }},
      {Function::power(-1.25), [](Exact x) { return std::pow(x, -1.25L); }},
      {Function::positive_part(), [](Exact x) { return x; }}};
  for (const auto& [function, f] : functions) {
    for (const Real gap : {0.0, epsilon(), 100 * epsilon(), std::sqrt(epsilon()), 1e-3, 0.4}) {
      const Spectrum w{0.75, 0.75 + gap, 2, 2 + gap, 2 + 2 * gap};
      const Dense q = orthonormalized(random(5, 5)), e = random(5, 5), inner = adjoint(q) * e * q;
      // Cauchy's integral on a circle round x, where the quotient would cancel.
      const auto difference = [&, f = f](Real x, Real y) {
        if (std::abs(x - y) > 0.1) return (f(x) - f(y)) / (x - y);
        Exact sum = 0;
        for (int k = 0; k < 64; ++k) {
          const Exact step = std::polar(0.25L, k * std::numbers::pi_v<Real> / 32);
          sum += f(x + step) / (x - y + step);
        }
        return Exact(sum.real() / 64);
      };
      const Dense value =
          q * Dense::from(5, 5, [&, f = f](int i, int j) { return i == j ? f(w[i]) : 0; }) *
          adjoint(q);
      const Dense slope =
          q *
          Dense::from(5, 5, [&](int i, int j) { return difference(w[i], w[j]) * inner(i, j); }) *
          adjoint(q);
      const How how{.upper = gap > 1e-4};
      const Matrices a = one_triangle({similar(q, w)}, how.upper, variant().complex);
      const Outcome outcome = hermitian_function_frechet(variant(), function, a, {e}, how);
      SCOPED_TRACE(testing::Message()
                   << "function " << static_cast<int>(function.kind) << ", gap " << gap);
      EXPECT_LE(ratio(variant(), outcome.more[0] - value, norm(value)), most_ratio);
      EXPECT_LE(ratio(variant(), outcome.results[0] - slope, norm(slope)), most_ratio);
      EXPECT_TRUE(hermitian_function(variant(), function, a, how).results[0] == outcome.more[0]);
      EXPECT_TRUE(outcome.more[0] == adjoint(outcome.more[0]));
    }
  }
}

TEST_P(Eigh, LogarithmAtTheIdentity) {
  const Dense e = random(3, 3);
  const Outcome outcome =
      hermitian_function_frechet(variant(), Function::log(), {Dense::identity(3)}, {e});
  EXPECT_TRUE(outcome.more[0] == Dense(3, 3) && outcome.results[0] == variant().round(e));
}

TEST_P(Eigh, FunctionsKnowTheirDomains) {
  const Dense indefinite{{1, 2}, {2, 1}}, singular{{9, 21}, {21, 49}}, large{{2000, 0}, {0, 1}};
  const Matrices a{indefinite, Dense(2, 2), large, singular};
  const auto statuses = [&](Function f, const Statuses& expected) {
    expect_statuses(
        hermitian_function(variant(), f, Matrices(a.begin(), a.begin() + std::ssize(expected))),
        expected);
  };
  statuses(Function::log(), {outside_domain, outside_domain, success});
  statuses(Function::sqrt(), {outside_domain, success, success, success});
  statuses(Function::power(-2), {success, outside_domain, success});
  statuses(Function::exp(), {success, success, overflow, success});
  expect_statuses(
      hermitian_function_frechet(variant(), Function::sqrt(), {Dense(2, 2), large, large},
                                 {large, large, NAN * large}),
      {outside_domain, success, not_finite});
  EXPECT_LE(relative_error(
                hermitian_function(variant(), Function::positive_part(), {indefinite}).results[0],
                {{1.5, 1.5}, {1.5, 1.5}}),
            4 * epsilon());
  EXPECT_LE(
      relative_error(hermitian_function(variant(), Function::power(3), {indefinite}).results[0],
                     {{13, 14}, {14, 13}}),
      8 * epsilon());
}

}  // namespace
}  // namespace test

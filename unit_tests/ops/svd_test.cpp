// svd, singular_values, polar and pseudo_inverse.
#include <botrys/detail/core/status_codes.hpp>

#include "spectra.hpp"
#include "spectral_driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_OWN_VARIANTS(Svd);

constexpr std::pair<int, int> shapes[] = {{1, 1}, {2, 2}, {3, 3},   {4, 4},   {5, 1},  {1, 4},
                                          {7, 3}, {3, 8}, {12, 12}, {33, 20}, {17, 29}};

/// Returns the singular values.
Matrices expect_decomposed(Variant variant, const Matrices& a, bool full, const How& how = {}) {
  const Outcome outcome = svd(variant, a, full, how);
  for (int m = 0; m < std::ssize(a); ++m) {
    SCOPED_TRACE(testing::Message() << a[m].rows << " x " << a[m].columns << ", member " << m);
    const Dense &u = outcome.results[m], &s = outcome.values[m], &vh = outcome.more[m];
    EXPECT_EQ(outcome.info[m], success);
    EXPECT_LE(ratio(variant, u * diagonal(u.columns, vh.rows, s) * vh - a[m], norm(a[m])),
              most_ratio);
    EXPECT_LE(std::max(orthogonality(variant, u), orthogonality(variant, adjoint(vh))), most_ratio);
    for (int k = 0; k < s.rows; ++k)
      EXPECT_GE(s(k, 0).real(), k + 1 < s.rows ? s(k + 1, 0).real() : 0);
  }
  return outcome.values;
}

TEST_P(Svd, FindsHardSpectra) {
  for (const auto& [m, n] : shapes) {
    const int k = std::min(m, n);
    const std::vector<Spectrum> spectra = hard_spectra(variant(), k);
    Matrices a;
    for (const Spectrum& s : spectra)
      a.push_back(variant().round(orthonormalized(random(m, k)) * diagonal(k, k, column_of(s)) *
                                  adjoint(orthonormalized(random(n, k)))));
    const Matrices found = expect_decomposed(variant(), a, false, {.layout = all_layouts[m % 5]});
    EXPECT_TRUE(m == n ||
                expect_decomposed(variant(), a, true, {.layout = all_layouts[n % 5]}) == found);
    EXPECT_TRUE(singular_values(variant(), a).values == found);
    for (std::size_t i = 0; i < a.size(); ++i)
      EXPECT_LE(ratio(variant(), found[i] - column_of(spectra[i]), norm(column_of(spectra[i]))),
                most_ratio)
          << i;
  }
}

TEST_P(Svd, EndsOnStructuredMatrices) {
  for (const int n : {2, 3, 5, 16, 37}) {
    const Dense noise = random(n, n);
    const int steep = variant().min_exponent() / n;
    Matrices a{orthonormalized(noise), Dense::from(n, n, [](int i, int j) { return j == i + 1; }),
               Dense::from(n, n, [&](int i, int j) { return (i + 1) % n == j; }),
               Dense::from(n, n, [](int i, int j) { return i == j ? i % 2 : j == i + 1; }),
               Dense::from(n, n, [](int i, int j) { return i == j  ? 1
                                                           : i < j ? -1
                                                                   : 0; })};
    for (const int kind : {0, 1, 2, 3}) {
      a.push_back(Dense::from(n, n, [&](int i, int j) {
        const int powers[] = {i, n - j, std::min(i, n - i),
                              i == j       ? n / 2
                              : j == i + 1 ? 0
                                           : 9 * n};
        return noise(i, j) * std::ldexp(1.0L, steep * powers[kind]);
      }));
    }
    for (Dense& member : a) member = variant().round(member);
    expect_decomposed(variant(), a, false, {.in_place = true});
  }
  const Matrices s = expect_decomposed(variant(), {{{0, 0, 0}, {3, 4, 0}, {0, 0, -2}}}, true);
  EXPECT_LE(relative_error(s[0], {{5}, {2}, {0}}), 2 * epsilon());
  expect_decomposed(variant(),
                    {{{0, 1}, {-1, 0}},
                     {{0, 1}, {1, 0}},
                     {{3, 4}, {-4, 3}},
                     {{3, 4}, {4, -3}},
                     {{-1, 0}, {0, -1}},
                     Dense(2, 2),
                     variant().round(1e-20L * Dense{{3, 0}, {4, 5}})},
                    true);
}

/// The smaller singular value of the last 2 x 2 block would be a shift halfway between two of the
/// matrix.
TEST_P(Svd, DoesNotStagnate) {
  const long double t = std::sqrt(epsilon());
  Matrices a;
  for (const long double root : {std::sqrt(2.0L), std::sqrt(2.0L) * (1 - epsilon())})
    a.push_back(variant().round({{root * t, 1, 0}, {0, 1, t}, {0, 0, root}}));
  expect_decomposed(variant(), a, false);
}

TEST_P(Svd, MembersDoNotDependOnTheirNeighbours) {
  Matrices a = random(19, 6, 4);
  a[1](3, 0) = INFINITY;
  a[2] = Dense(6, 4);
  a[3] = Dense::from(6, 4, [](int, int) { return std::ldexp(1.0L, variant().max_exponent() - 1); });
  Statuses expected(19, success);
  expected[1] = not_finite;
  expected[3] = overflow;
  const Outcome all = svd(variant(), a, false, {.layout = Layout::left});
  expect_statuses(all, expected);
  EXPECT_TRUE(all_nan(all.values[1]) && all_nan(all.more[1]));
  for (const int m : {0, 2, 4, 18}) {
    const Outcome one = svd(variant(), {a[m]}, false);
    EXPECT_TRUE(one.results[0] == all.results[m] && one.values[0] == all.values[m] &&
                one.more[0] == all.more[m])
        << m;
  }
}

TEST_P(Svd, PolarFactorsAreUnitaryAndPositive) {
  for (const auto& [m, n] : shapes) {
    const Matrices a{variant().round(random(m, n)), variant().round(random(m, 1) * random(1, n)),
                     Dense(m, n)};
    const Outcome outcome = polar(variant(), a, false, {.layout = all_layouts[m % 5]});
    const Matrices w = eigvalsh(variant(), outcome.more).values;
    for (int i = 0; i < 3; ++i) {
      const Dense &u = outcome.results[i], &p = outcome.more[i];
      EXPECT_LE(ratio(variant(), u * p - a[i], norm(a[i])), most_ratio);
      EXPECT_LE(orthogonality(variant(), m < n ? adjoint(u) : u), most_ratio);
      EXPECT_TRUE(p == adjoint(p));
      EXPECT_GE(w[i](0, 0).real(), -n * epsilon() * norm(p));
    }
  }
}

TEST_P(Svd, PolarGivesARotationForInvertedAndFlatElements) {
  if (variant().complex) {
    EXPECT_THROW(polar(variant(), {Dense::identity(2)}, true), std::invalid_argument);
    return;
  }
  for (const int n : {1, 2, 3, 6}) {
    Matrices a = random(12, n, n);
    a[0] = random(n, 1) * random(1, n);
    a[1] = Dense(n, n);
    a[2] = -1.0L * Dense::identity(n);
    a[3] = Dense::from(n, n, [&](int i, int j) { return i + j == n - 1; });
    const Outcome any = polar(variant(), a), proper = polar(variant(), a, true);
    const auto determinants = [](const Matrices& all) {
      return determinant({false, false, Route::own}, all).results;
    };
    const Matrices of_a = determinants(a), of_any = determinants(any.results),
                   of_proper = determinants(proper.results);
    for (int m = 0; m < 12; ++m) {
      EXPECT_NEAR(of_proper[m](0, 0).real(), 1, 1e-4) << n << ", member " << m;
      EXPECT_TRUE(m < 2 || of_any[m](0, 0).real() * of_a[m](0, 0).real() > 0);
      EXPECT_LE(ratio(variant(), proper.results[m] * proper.more[m] - a[m], norm(a[m])),
                most_ratio);
    }
  }
  EXPECT_LE(relative_error(polar(variant(), {{{-3, 0}, {0, 1}}}, true).more[0], {{3, 0}, {0, -1}}),
            epsilon());
}

TEST_P(Svd, PseudoInverseHasTheRank) {
  for (const auto& [m, n] : shapes) {
    for (const int rank : {std::min(m, n), std::min(m, n) / 2}) {
      const Dense u = orthonormalized(random(m, rank)), v = orthonormalized(random(n, rank));
      const auto powers = [&](int p) {
        return Dense::from(rank, rank, [&](int i, int j) {
          return i == j ? std::pow(1 + 1.0L * i / rank, p) : 0;
        });
      };
      const Outcome outcome = pseudo_inverse(variant(), {u * powers(1) * adjoint(v)},
                                             {.layout = all_layouts[n % 5], .count = 3});
      const Dense expected = v * powers(-1) * adjoint(u);
      EXPECT_EQ(outcome.more[2](0, 0), Exact(rank));
      EXPECT_LE(ratio(variant(), outcome.results[2] - expected, norm(expected)), most_ratio);
    }
  }
  const Dense graded{{1, 0}, {0, 0x1p-10}};
  const Outcome outcome = pseudo_inverse(
      variant(), {graded, NAN * graded, std::ldexp(1.0L, variant().min_exponent() - 9) * graded},
      {.tolerance = 0.01});
  expect_statuses(outcome, {success, not_finite, overflow});
  EXPECT_TRUE(outcome.results[0] == (Dense{{1, 0}, {0, 0}}) &&
              outcome.more == (Matrices{{{1}}, {{0}}, {{0}}}));
}

}  // namespace
}  // namespace test

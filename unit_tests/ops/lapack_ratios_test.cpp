// The ratios by which LAPACK tests itself, on its kinds of matrices, against its threshold.
#include "driver.hpp"
#include "spectra.hpp"

namespace test {
namespace {

constexpr long double threshold = 30;

Dense part(const Dense& a, int below, int above) {
  return Dense::from(a.rows, a.columns,
                     [&](int i, int j) { return i - j <= below && j - i <= above ? a(i, j) : 0; });
}

class LapackRatios : public EveryVariant {
 protected:
  /// LAPACK's epsilon is the unit roundoff.
  static long double roundoff() { return epsilon() / 2; }

  static void expect_small(const char* what, long double error, long double scale) {
    EXPECT_LT(error / (scale * roundoff()), threshold) << what;
  }

  /// Calls test(matrices, layout) for each of LAPACK's sizes, and one for each later class of
  /// kernels.
  template <class F>
  void each_size(bool positive, F test) {
    for (const int n : {1, 2, 3, 5, 10, 16, 50, 97}) {
      SCOPED_TRACE(testing::Message() << "n " << n);
      test(of_every_type(n, positive), How{.layout = all_layouts[n % 3]});
    }
  }

 private:
  /// H A, for a reflection along a random direction v.
  static Dense reflected(const Dense& v, const Dense& a) {
    return a - 2 / (adjoint(v) * v)(0, 0).real() * (v * (adjoint(v) * a));
  }

  /// Its singular values fall evenly in the logarithm, from 1.
  Dense conditioned(int n, long double condition, int reflections, bool positive) {
    Dense a(n, n);
    for (int i = 0; i < n; ++i) a(i, i) = std::pow(condition, -1.0L * i / std::max(n - 1, 1));
    for (int k = 0; k < reflections; ++k) {
      const Dense v = random(n, 1);
      a = reflected(positive ? v : random(n, 1), adjoint(reflected(v, a)));
    }
    return positive ? 0.5L * (a + adjoint(a)) : a;
  }

  /// Diagonal, triangular, well and badly conditioned, and near underflow and overflow.
  Matrices of_every_type(int n, bool positive) {
    const int mixes = std::min(n, 6);
    const Dense good = conditioned(n, 2, mixes, positive),
                diagonal = conditioned(n, 2, 0, positive);
    const long double small = std::ldexp(0.25L, variant().min_exponent()) / roundoff(),
                      worst = 0.1L / roundoff();
    Matrices all{diagonal,
                 good,
                 conditioned(n, std::sqrt(worst), mixes, positive),
                 conditioned(n, worst, mixes, positive),
                 small * good,
                 1 / small * good};
    if (!positive) {
      for (const int below : {0, n}) all.push_back(diagonal + 0.25L * part(good, below, n - below));
    }
    for (Dense& a : all) a = variant().round(a);
    return all;
  }
};

INSTANTIATE_TEST_SUITE_P(, LapackRatios, testing::ValuesIn(all_variants()), variant_name);

/// A vector for each matrix, at its scale.
Matrices sides_for(Variant variant, const Matrices& a, const Dense& x) {
  Matrices b;
  for (const Dense& matrix : a) b.push_back(variant.round(matrix * x));
  return b;
}

TEST_P(LapackRatios, General) {
  each_size(false, [&](const Matrices& a, const How& how) {
    const int n = a[0].rows;
    const Dense exact = random(n, 2), identity = Dense::identity(n);
    const Matrices b = sides_for(variant(), a, exact);
    const Outcome factors = lu_factor(variant(), a, how), inverted = inverse(variant(), a, how),
                  estimated = rcond(variant(), a, how);
    const Outcome solved[] = {solve(a, b, how),
                              lu_solve(variant(), factors.results, factors.more, b, how)};
    for (std::size_t m = 0; m < a.size(); ++m) {
      SCOPED_TRACE(testing::Message() << "type " << m);
      const Dense &lu = factors.results[m], &x = inverted.results[m];
      Dense product = (identity + part(lu, n, -1)) * part(lu, 0, n);
      for (int k = n - 1; k >= 0; --k) {
        for (int j = 0; j < n; ++j)
          std::swap(product(k, j), product(static_cast<int>(factors.more[m](k, 0).real()) - 1, j));
      }
      const long double size = norm(a[m]), condition = size * norm(x),
                        found = estimated.results[m](0, 0).real() * condition;
      expect_small("factors", norm(product - a[m]), n * size);
      expect_small("inverse", norm(identity - a[m] * x), n * condition);
      EXPECT_LT(std::max(found, 1 / found), threshold) << "rcond";
      for (const Outcome& outcome : solved) {
        expect_small("residual", norm(b[m] - a[m] * outcome.results[m]),
                     size * norm(outcome.results[m]));
        expect_small("error", norm(outcome.results[m] - exact), condition * norm(exact));
      }
    }
  });
}

TEST_P(LapackRatios, Positive) {
  each_size(true, [&](const Matrices& a, const How& how) {
    const int n = a[0].rows;
    const Matrices b = sides_for(variant(), a, random(n, 2));
    Matrices l = cholesky_factor(variant(), a, how).results;
    for (Dense& factor : l) factor = part(factor, n, 0);
    const Outcome solved = cholesky_solve(variant(), l, b, how),
                  halfway = triangular_solve(variant(), l, b, how);
    for (std::size_t m = 0; m < a.size(); ++m) {
      SCOPED_TRACE(testing::Message() << "type " << m);
      expect_small("factor", norm(l[m] * adjoint(l[m]) - a[m]), n * norm(a[m]));
      expect_small("residual", norm(b[m] - a[m] * solved.results[m]),
                   norm(a[m]) * norm(solved.results[m]));
      expect_small("triangular", norm(b[m] - l[m] * halfway.results[m]),
                   norm(l[m]) * norm(halfway.results[m]));
    }
  });
}

TEST_P(LapackRatios, Orthogonal) {
  each_size(false, [&](Matrices a, const How& how) {
    const int rows = a[0].rows, columns = (2 * rows + 2) / 3;
    for (Dense& tall : a)
      tall = Dense::from(rows, columns, [&](int i, int j) { return tall(i, j); });
    const Matrices b = sides_for(variant(), a, random(columns, 2));
    const Outcome factors = qr(variant(), a, columns, how),
                  solved = least_squares(variant(), a, b, how);
    for (std::size_t m = 0; m < a.size(); ++m) {
      SCOPED_TRACE(testing::Message() << "type " << m);
      const Dense &q = factors.results[m], &x = solved.results[m];
      expect_small("factors", norm(factors.more[m] - adjoint(q) * a[m]), rows * norm(a[m]));
      expect_small("orthogonality", norm(Dense::identity(columns) - adjoint(q) * q), rows);
      expect_small("residual", norm(b[m] - a[m] * x), rows * norm(a[m]) * norm(x));
    }
  });
}

}  // namespace
}  // namespace test

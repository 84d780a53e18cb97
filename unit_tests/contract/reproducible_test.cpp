// A matrix gets the same bits alone and in a batch, though the CPU has other kernels for the two.
#include "driver.hpp"

namespace test {
namespace {

/// Unlike ==, it tells zeros of either sign apart, and takes NaN for equal to NaN.
bool same_bits(const Dense& a, const Dense& b) {
  const auto same = [](long double x, long double y) {
    return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
  };
  return std::ranges::equal(a.entries, b.entries, [&](Exact x, Exact y) {
    return same(x.real(), y.real()) && same(x.imag(), y.imag());
  });
}

class Reproducible : public EveryVariant {
 protected:
  /// Entries that are 1, -1 or a zero of either sign make ties among the pivots.
  Dense sample(int rows, int columns, bool ties) {
    Dense a = random(rows, columns);
    for (Exact& entry : a.entries) {
      if (ties) entry = {std::round(entry.real()), std::round(entry.imag())};
    }
    return a;
  }

  /// Calls check(n, ties, how) on either side of the sizes at which kernels change.
  template <class Check>
  static void each_case(Check check) {
    for (const int n : {3, 8, 13, 16, 21, 39, 50, 97}) {
      for (const bool ties : {false, true}) {
        SCOPED_TRACE(testing::Message() << "n = " << n << ", ties = " << ties);
        check(n, ties, How{.layout = all_layouts[(n + ties) % 5], .op = all_transforms[n % 3]});
      }
    }
  }

  /// call(copies, how) gets a function that makes a batch of a matrix.
  template <class Call>
  static void expect_alike(How how, Call call) {
    const auto copies = [](int count) {
      return [=](const Dense& a) { return Matrices(count, a); };
    };
    const Outcome batch = call(copies(16), how);
    how.layout = Layout::rows;
    const Outcome alone = call(copies(1), how);
    EXPECT_TRUE(alone.info.empty() || alone.info[0] == batch.info.back());
    EXPECT_TRUE(same_bits(alone.results[0], batch.results.back()));
    EXPECT_TRUE(alone.more.empty() || same_bits(alone.more[0], batch.more.back()));
  }
};

INSTANTIATE_TEST_SUITE_P(, Reproducible,
                         testing::Values(Variant{false, false, Route::own},
                                         Variant{true, false, Route::own},
                                         Variant{false, true, Route::own},
                                         Variant{true, true, Route::own}),
                         variant_name);

TEST_P(Reproducible, LuAndItsSolves) {
  each_case([&](int n, bool ties, const How& how) {
    const Dense a = sample(n, n, ties);
    expect_alike(how, [&](auto all, const How& h) { return lu_factor(variant(), all(a), h); });
    expect_alike(how, [&](auto all, const How& h) { return determinant(variant(), all(a), h); });
    expect_alike(how, [&](auto all, const How& h) { return inverse(variant(), all(a), h); });
    const Outcome lu = lu_factor(variant(), {a});
    for (const int sides : {1, 3, 7, 35}) {
      const Dense b = sample(n, sides, ties);
      expect_alike(how, [&](auto all, const How& h) { return solve(all(a), all(b), h); });
      expect_alike(how, [&](auto all, const How& h) {
        return lu_solve(variant(), all(lu.results[0]), all(lu.more[0]), all(b), h);
      });
    }
  });
}

TEST_P(Reproducible, CholeskyAndTriangles) {
  each_case([&](int n, bool ties, How how) {
    how.upper = n % 2 == 0;
    Dense a = sample(n, n, ties);
    for (int i = 0; i < n; ++i) a(i, i) = 2 * n;
    expect_alike(how,
                 [&](auto all, const How& h) { return cholesky_factor(variant(), all(a), h); });
    for (const int sides : {1, 3, 7, 35}) {
      const Dense b = sample(n, sides, ties);
      expect_alike(how, [&](auto all, const How& h) {
        return cholesky_solve(variant(), all(a), all(b), h);
      });
      expect_alike(how, [&](auto all, const How& h) {
        return triangular_solve(variant(), all(a), all(b), h);
      });
    }
  });
}

TEST_P(Reproducible, QrAndLeastSquares) {
  each_case([&](int n, bool ties, const How& how) {
    const int m = ties ? n - n / 3 : n + 5;
    const Dense a = sample(m, n, ties), b = sample(m, n % 4 + 1, ties);
    expect_alike(how, [&](auto all, const How& h) { return qr(variant(), all(a), m, h); });
    for (const bool residuals : {false, true}) {  // or else the ranks
      expect_alike(how, [&](auto all, How h) {
        h.residuals = residuals;
        return least_squares(variant(), all(a), all(b), h);
      });
    }
  });
}

}  // namespace
}  // namespace test

// expm against Taylor series in extended precision, and against exact values.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(Expm);

/// One size for each kernel.
constexpr int kernel_sizes[] = {2, 4, 7, 10, 16, 23, 32, 35};

/// `a` in the top left corner of zeros, or of the identity.
Dense bordered(const Dense& a, int n, long double diagonal = 0) {
  return Dense::from(n, n, [&](int i, int j) {
    return i < a.rows && j < a.rows ? a(i, j) : Exact(i == j ? diagonal : 0);
  });
}

/// The condition number is about the norm, for random matrices.
void expect_exponential(const Dense& f, const Dense& a, double epsilon) {
  EXPECT_LE(relative_error(f, taylor_expm(a)), (4 + a.rows / 8.0 + 2 * norm(a)) * epsilon)
      << "n " << a.rows << ", norm " << norm(a);
}

TEST_P(Expm, EveryOrderAtEveryTunedSize) {
  for (int n = 1; n <= 33; ++n) {
    Matrices a;
    for (const long double norm : {1e-5L, 0.02L, 0.4L, 1.5L, 6.0L, 20.0L})
      a.push_back(random_with_norm(n, norm));
    const Outcome outcome = expm(a, {.layout = all_layouts[n % 3]});
    EXPECT_EQ(outcome.info, Statuses(a.size(), success));
    for (std::size_t m = 0; m < a.size(); ++m)
      expect_exponential(outcome.results[m], a[m], epsilon());
  }
}

TEST_P(Expm, EverySize) {
  // A = u v with v u = 2, whose exponential is I + (e^2 - 1) / 2 * A.
  for (int n = 1; n <= 140; ++n) {
    const Dense u = Dense::from(n, 1, [](int i, int) { return Exact(i % 3 == 0 ? 1 : -1); });
    Dense v = Dense::from(1, n, [](int, int j) { return Exact(j % 5 - 2) / 256.0L; });
    v(0, 0) += Exact(2) - (v * u)(0, 0);
    const Dense a = u * v;
    const Outcome outcome = expm({a}, {.layout = all_layouts[n % 5]});
    EXPECT_LE(relative_error(outcome.results[0], Dense::identity(n) + std::expm1(2.0L) / 2 * a),
              8 * epsilon())
        << "n " << n;
  }
}

TEST_P(Expm, EveryLayoutGivesTheSameBits) {
  for (const int n : {1, 2, 3, 4, 5, 8, 9, 13, 16, 17, 24, 29, 33}) {
    const Matrices a = random(n < 10 ? 131 : 21, n, n);
    const Outcome first = expm(a);
    expect_exponential(first.results.back(), a.back(), epsilon());
    for (const Layout layout : all_layouts) {
      EXPECT_TRUE(expm(a, {.layout = layout, .in_place = true}).results == first.results)
          << n << name(layout);
      EXPECT_TRUE(expm(a, {.layout = layout, .output_layout = Layout::columns}).results ==
                  first.results)
          << n << name(layout);
    }
  }
}

TEST_P(Expm, SameBitsAloneAndInABatch) {
  if (!reproducible()) GTEST_SKIP();
  for (const int n : kernel_sizes) {
    Matrices a;
    for (const long double norm : {3.0L, 1e-6L, 40.0L, 0.03L, 0.7L})
      a.push_back(random_with_norm(n, norm));
    const Dense plain = random(n, n);
    const auto reshaped = [&](auto entry) {
      a.push_back(variant().round(Dense::from(n, n, entry)));
    };
    reshaped([&](int i, int j) { return i <= j ? 5.0L * plain(i, j) : 0; });
    reshaped([&](int i, int j) { return plain(i, j) * std::ldexp(1.0L, (i - j) * 30 / n); });
    reshaped([&](int i, int j) { return plain(i, j) - Exact(i == j ? 1e15 : 0); });
    reshaped([&](int i, int j) {
      return i == j ? -std::ldexp(1.0L, variant().max_exponent() - 20) : plain(i, j);
    });
    a.push_back(Dense::from(n, n, [](int, int) { return NAN; }));
    std::rotate(a.begin(), a.begin() + 3, a.end());
    const Outcome together = expm(a);
    for (std::size_t m = 0; m < a.size(); ++m) {
      const Outcome alone = expm({a[m]});
      EXPECT_EQ(alone.info[0], together.info[m]);
      EXPECT_TRUE(alone.info[0] != success || alone.results[0] == together.results[m])
          << "n " << n << ", member " << m;
    }
    EXPECT_EQ(std::count(together.info.begin(), together.info.end(), success), 9) << "n " << n;
  }
}

TEST_P(Expm, ExactValues) {
  const long double huge = std::ldexp(1.0L, variant().max_exponent() - 10);
  const std::pair<Dense, Dense> cases[] = {
      {{{0, 0}, {0, 0}}, {{1, 0}, {0, 1}}},
      {{{-2000, 2000}, {0, 0}}, {{0, 1}, {0, 1}}},
      {{{0, 3}, {0, 0}}, {{1, 3}, {0, 1}}},
      {{{0, huge}, {0, 0}}, {{1, huge}, {0, 1}}},
      {{{-2e6, 1e6}, {1e6, -2e6}}, {{0, 0}, {0, 0}}},
      {{{-huge, 0}, {huge, 0}}, {{0, 0}, {1, 1}}},
      {{{-800, 800}, {800, -800}}, {{0.5, 0.5}, {0.5, 0.5}}},
  };
  for (const int n : kernel_sizes) {
    for (const auto& [a, exact] : cases) {
      const Outcome outcome = expm({bordered(a, n)});
      EXPECT_EQ(outcome.info[0], success) << "n " << n << ", a " << a(0, 0) << a(0, 1);
      // Only in the last case does the problem itself magnify errors, by its norm.
      const double condition = a(1, 0) == Exact(800) ? 1600 : 4;
      EXPECT_LE(relative_error(outcome.results[0], bordered(exact, n, 1)), condition * epsilon())
          << "n " << n << ", a " << a(0, 0) << a(0, 1);
    }
  }
  const Outcome nilpotent = expm({{{0, 6, 0, 0}, {0, 0, 6, 0}, {0, 0, 0, 6}, {0, 0, 0, 0}}});
  EXPECT_LE(relative_error(nilpotent.results[0],
                           {{1, 6, 18, 36}, {0, 1, 6, 18}, {0, 0, 1, 6}, {0, 0, 0, 1}}),
            4 * epsilon());
}

TEST_P(Expm, NonsenseIsFlagged) {
  const Dense hopeless[] = {{{0, 1e35}, {-1e35, 0}}, 1e35L * Dense{{-0.3, 0.3}, {0.7, -0.7}}};
  const Dense too_large{{1, 0}, {0, variant().single ? 200.0 : 800.0}};
  for (const int n : kernel_sizes) {
    const Matrices a{bordered(hopeless[0], n),
                     Dense(n, n),
                     bordered(hopeless[1], n),
                     bordered(too_large, n),
                     bordered({{1, INFINITY}, {0, 1}}, n),
                     bordered({{1, 1}, {variant().complex ? Exact(1, -NAN) : -NAN, 1}}, n)};
    const Outcome outcome = expm(a);
    EXPECT_EQ(outcome.info,
              (Statuses{inaccurate, success, inaccurate, overflow, not_finite, not_finite}))
        << "n " << n;
    const Outcome without_info = expm(a, {.with_info = false});
    for (const int m : {0, 2, 3, 4, 5})
      EXPECT_TRUE(all_nan(outcome.results[m]) && all_nan(without_info.results[m]));
    EXPECT_TRUE(outcome.results[1] == Dense::identity(n));
  }
}

TEST_P(Expm, AllNaN) {
  for (const int n : {3, 33, 257}) {
    const Outcome outcome = expm({Dense::from(n, n, [](int, int) { return NAN; })});
    EXPECT_EQ(outcome.info[0], not_finite);
    EXPECT_TRUE(all_nan(outcome.results[0]));
  }
}

TEST_P(Expm, SharedMatrixAndOnlySomeMembers) {
  const std::vector<std::int64_t> only{29, 3, 4, 17, 0, 11, 10, 9, 22};
  for (const int n : kernel_sizes) {
    const Matrices a = random(30, n, n);
    const Outcome all = expm(a), some = expm(a, {.layout = all_layouts[n % 3], .only = only});
    for (int m = 0; m < 30; ++m) {
      const bool chosen = std::count(only.begin(), only.end(), m) > 0;
      EXPECT_EQ(some.info[m], chosen ? success : untouched);
      EXPECT_TRUE(chosen ? same(some.results[m], all.results[m]) : is_untouched(some.results[m]))
          << "n " << n << ", member " << m;
    }
    const Outcome shared = expm({a[0]}, {.layout = all_layouts[n % 5], .count = 203});
    EXPECT_EQ(shared.info, Statuses(203, success));
    for (const Dense& f : shared.results) ASSERT_TRUE(same(f, all.results[0])) << "n " << n;
  }
}

TEST_P(Expm, BeyondLaunchLimits) {
  const Matrices a = random(70'001, 2, 2);
  const Outcome outcome = expm(a, {.layout = Layout::left});
  EXPECT_EQ(outcome.info, Statuses(a.size(), success));
  for (const int m : {0, 65'535, 65'536, 70'000})
    expect_exponential(outcome.results[m], a[m], epsilon());
}

TEST_P(Expm, EmptyMatrices) { EXPECT_EQ(expm(random(3, 0, 0)).info, Statuses(3, success)); }

}  // namespace
}  // namespace test

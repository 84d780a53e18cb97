// solve on systems that have a solution.
#include <lapack.hpp>

#include "driver.hpp"

namespace test {
namespace {

TEST_EVERY_VARIANT(Solve);

template <class T>
Dense lapack_solve(const Dense& a, const Dense& b) {
  const auto by_columns = [](const Dense& matrix) {
    std::vector<T> entries;
    for (const Exact entry : transposed(matrix).entries)
      entries.push_back(support::from_exact<T>(entry));
    return entries;
  };
  auto lu = by_columns(a), x = by_columns(b);
  std::vector<int> pivots(a.rows);
  EXPECT_EQ(support::gesv(a.rows, b.columns, lu.data(), pivots.data(), x.data()), 0);
  return Dense::from(b.rows, b.columns,
                     [&](int i, int j) { return support::to_exact(x[j * b.rows + i]); });
}

Dense lapack_solve(Variant variant, const Dense& a, const Dense& b) {
  if (variant.complex) {
    return variant.single ? lapack_solve<std::complex<float>>(a, b)
                          : lapack_solve<std::complex<double>>(a, b);
  }
  return variant.single ? lapack_solve<float>(a, b) : lapack_solve<double>(a, b);
}

TEST_P(Solve, ZeroDiagonal) {
  const Outcome outcome = solve({{{0, 2}, {-3, 0}}}, {{{1}, {-4}}});
  EXPECT_EQ(outcome.info, Statuses{0});
  EXPECT_LE(relative_error(outcome.results[0], {{4.0L / 3}, {0.5}}), epsilon());
}

TEST_P(Solve, EverySize) {
  for (int n = 1; n <= 140; ++n) {
    SCOPED_TRACE(n);
    const Matrices a = random(n <= 32 ? 19 : 2, n, n), b = random(static_cast<int>(a.size()), n, 1);
    expect_solved(solve(a, b, {.layout = all_layouts[n % 3]}), a, b, epsilon());
  }
}

TEST_P(Solve, EveryLayoutAndOpGivesTheSameBits) {
  for (const int n : {1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 17, 22, 27, 32, 33, 93}) {
    for (const auto op : {Transform::none, Transform::transpose, Transform::adjoint}) {
      const int count = n < 10   ? 131
                        : n < 50 ? 21
                                 : 3,
                columns = 1 + (n + static_cast<int>(op)) % 3;
      const Matrices a = random(count, n, n), b = random(count, n, columns);
      SCOPED_TRACE(testing::Message() << "n " << n << ", op " << static_cast<int>(op));
      const Outcome first = solve(a, b, {.op = op});
      expect_solved(first, a, b, epsilon(), op);
      for (const Layout layout : all_layouts) {
        EXPECT_TRUE(solve(a, b, {.layout = layout, .op = op, .in_place = true}).results ==
                    first.results)
            << name(layout);
        EXPECT_TRUE(
            solve(a, b, {.layout = layout, .output_layout = Layout::left, .op = op}).results ==
            first.results)
            << name(layout);
      }
    }
  }
}

TEST_P(Solve, ManyRightHandSides) {
  for (const int n : {1, 3, 6, 11, 20, 32, 40, 97}) {
    for (const int columns : {2, 8, 9, 33, 70}) {
      SCOPED_TRACE(testing::Message() << n << " x " << columns);
      const Matrices a = random(5, n, n), b = random(5, n, columns);
      expect_solved(solve(a, b, {.layout = all_layouts[columns % 5], .in_place = n % 2 == 0}), a, b,
                    epsilon());
    }
  }
}

TEST_P(Solve, BackwardErrorIsLapacks) {
  for (const int n : {4, 11, 22, 32, 54}) {
    Matrices a = random(24, n, n);
    const Matrices b = random(24, n, 1);
    for (int m = 0; m < 24; ++m) {  // a third each: as they are, graded, and nearly singular
      const Dense plain = a[m];
      a[m] = variant().round(Dense::from(n, n, [&](int i, int j) {
        if (m % 3 == 1) return plain(i, j) * std::ldexp(1.0L, (i * 7 % n - j * 3 % n) * 20 / n);
        return m % 3 == 2 && i == n - 1 ? plain(0, j) + plain(i, j) * (1e3L * epsilon())
                                        : plain(i, j);
      }));
    }
    const Outcome outcome = solve(a, b);
    double ours = 0, theirs = 0;
    for (int m = 0; m < 24; ++m) {
      ours += backward_error(a[m], outcome.results[m], b[m]);
      theirs += backward_error(a[m], lapack_solve(variant(), a[m], b[m]), b[m]);
    }
    EXPECT_LE(ours, 2 * theirs) << "n " << n;
  }
}

TEST_P(Solve, AnyScaleGivesTheSameSolution) {
  const int top = variant().max_exponent(), bottom = variant().min_exponent();
  for (const int n : {2, 5, 12, 32, 35, 94}) {
    // Small integers, so that even the subnormal multiples are exact.
    const Dense a = variant().round(Dense::from(n, n, [&](int i, int j) {
      return (i + 1) % n == j ? Exact(64, 32) : Exact((i * j) % 3 - 1, (i + j) % 2);
    }));
    const Dense x = Dense::from(n, 1, [](int i, int) { return Exact(i % 2 == 0 ? 1 : -1); });
    const long double large = variant().single ? 1e18L : 1e150L;
    Matrices scaled_a, scaled_b;
    for (const long double scale : {1.0L, large, 1 / large, std::ldexp(1.0L, top - 8),
                                    std::ldexp(1.0L, bottom - 4), std::ldexp(1.0L, bottom - 9)}) {
      scaled_a.push_back(scale * a);
      scaled_b.push_back(scale * (a * x));
    }
    if (n > 35) {  // in subnormal numbers, the errors of this system grow as n^2
      scaled_a.pop_back();
      scaled_b.pop_back();
    }
    const Outcome outcome = solve(scaled_a, scaled_b);
    EXPECT_EQ(outcome.info, Statuses(scaled_a.size(), 0)) << "n " << n;
    for (std::size_t m = 0; m < scaled_a.size(); ++m) {
      // The last system's entries have three bits fewer than normal numbers do.
      EXPECT_LE(relative_error(outcome.results[m], x), (m == 5 ? 8 : 1) * (n + 2) * epsilon())
          << "n " << n << ", scale " << m;
    }
  }
}

TEST_P(Solve, SameBitsAloneAndInABatch) {
  if (!reproducible()) GTEST_SKIP();
  for (const int n : {3, 8, 14, 25, 54, 100}) {
    const int count = n < 50 ? 150 : 5;
    Matrices a = random(count, n, n);
    const Matrices b = random(count, n, 1);
    for (int m = 0; m < count; m += 4) a[m] = variant().round(a[m] + 2.0L * n * Dense::identity(n));
    a[1] = Dense(n, n);
    const Outcome together = solve(a, b);
    for (const int m : {0, 2, count / 2, count - 1}) {
      EXPECT_TRUE(solve({a[m]}, {b[m]}).results[0] == together.results[m])
          << "n " << n << ", member " << m;
    }
  }
}

TEST_P(Solve, SharedOperands) {
  for (const int n : {2, 4, 9, 16, 30, 37, 92}) {
    for (const int columns : {1, 3}) {
      SCOPED_TRACE(testing::Message() << n << " x " << columns);
      const int count = n < 10 ? 1003 : n < 50 ? 301 : 41;
      const Matrices a = random(1, n, n), b = random(count, n, columns);
      const Outcome shared = solve(a, b, {.layout = all_layouts[n % 5], .in_place = true});
      expect_solved(shared, a, b, epsilon());
      const int late = std::min(200, count - 1);
      EXPECT_TRUE(same(solve(a, {b[late]}).results[0], shared.results[late]));

      const Matrices many = random(9, n, n);
      expect_solved(solve(many, {b[0]}), many, {b[0]}, epsilon());
      expect_solved(solve(a, {b[0]}, {.count = 9}), a, {b[0]}, epsilon());
    }
  }
}

TEST_P(Solve, OnlySomeMembers) {
  const std::vector<std::int64_t> only{70, 3, 4, 99, 0, 41, 40, 12, 13, 14, 15};
  for (const int n : {3, 10, 24, 34}) {
    for (const int matrices : {100, 1}) {
      const Matrices a = random(matrices, n, n), b = random(100, n, 1);
      const Outcome all = solve(a, b),
                    some = solve(a, b, {.layout = all_layouts[n % 3], .only = only});
      for (int m = 0; m < 100; ++m) {
        const bool chosen = std::count(only.begin(), only.end(), m) > 0;
        EXPECT_EQ(some.info[m], chosen ? 0 : untouched);
        EXPECT_TRUE(chosen ? same(some.results[m], all.results[m]) : is_untouched(some.results[m]))
            << "n " << n << ", member " << m;
      }
      EXPECT_EQ(solve(a, b, {.only = std::vector<std::int64_t>{}}).info, Statuses(100, untouched));
    }
  }
}

TEST_P(Solve, BeyondLaunchLimits) {
  const Matrices a = random(70'001, 2, 2), b = random(70'001, 2, 1);
  expect_solved(solve(a, b, {.layout = Layout::left}), a, b, epsilon());

  const Matrices wide = random(1, 2, (1 << 20) + 3);
  expect_solved(solve({a[0]}, wide, {.in_place = true}), a, wide, epsilon());
}

TEST_P(Solve, NothingToSolve) {
  EXPECT_EQ(solve(random(3, 0, 0), random(3, 0, 2)).info, Statuses(3, 0));
  EXPECT_EQ(solve({Dense::identity(2), Dense(2, 2)}, random(2, 2, 0)).info, (Statuses{0, 1}));
}

}  // namespace
}  // namespace test

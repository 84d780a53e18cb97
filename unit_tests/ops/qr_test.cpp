// qr and least_squares.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"
#include "spectra.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(Qr);

constexpr std::pair<int, int> shapes[] = {{1, 1},   {3, 3},   {5, 2},   {2, 5},   {9, 1},  {1, 6},
                                          {16, 16}, {31, 12}, {13, 30}, {70, 45}, {9, 43}, {50, 3}};

TEST_P(Qr, IsOrthogonalAndTriangularAtAnyScale) {
  for (const auto& [m, n] : shapes) {
    for (const int inner : {std::min(m, n), m}) {
      Matrices a = random(6, m, n);
      a[1] = std::ldexp(1.0L, variant().max_exponent() - 6) * a[1];
      a[2] = variant().round(std::ldexp(1.0L, variant().min_exponent() + 8) * a[2]);
      a[3] = Dense::from(m, n, [&](int i, int) { return a[0](i, 0); });
      for (int i = 0; i < m && n > 1; ++i)
        a[4](i, 0) *= std::ldexp(1.0L, variant().min_exponent() - 10);
      a[4] = variant().round(a[4]);
      a[5] = Dense(m, n);
      const Outcome outcome = qr(variant(), a, inner, {.layout = all_layouts[(m + inner) % 5]});
      for (int i = 0; i < 6; ++i) {
        SCOPED_TRACE(testing::Message()
                     << m << " x " << n << ", inner " << inner << ", member " << i);
        const Dense &q = outcome.results[i], &r = outcome.more[i];
        EXPECT_LE(norm(adjoint(q) * q - Dense::identity(inner)), (6 + 2 * m) * epsilon());
        EXPECT_LE(norm(q * r - a[i]), (6 + m) * epsilon() * norm(a[i]));
        EXPECT_TRUE(
            r == Dense::from(inner, n, [&](int row, int column) {
              return row > column ? 0 : row == column ? r(row, column).real() : r(row, column);
            }));
      }
    }
  }
}

TEST_P(Qr, PassesNaNOn) {
  const Outcome outcome = qr(variant(), {{{1, NAN}, {0, 1}}, Dense::identity(2)}, 2);
  EXPECT_TRUE(all_nan(outcome.results[0]) && all_nan(outcome.more[0]));
  EXPECT_TRUE(outcome.results[1] * outcome.more[1] == Dense::identity(2));
}

TEST_P(Qr, LeastSquaresByHand) {
  const Outcome wide = least_squares(variant(), {{{1, 1}}}, {{{2}}});
  EXPECT_LE(relative_error(wide.results[0], {{1}, {1}}), 3 * epsilon());
  const Outcome repeated =
      least_squares(variant(), {{{1, 1}, {2, 2}, {2, 2}}, Dense(3, 2)}, {{{4}, {3}, {4}}});
  EXPECT_LE(relative_error(repeated.results[0], {{1}, {1}}), 4 * epsilon());
  EXPECT_TRUE(repeated.results[1] == Dense(2, 1));
  EXPECT_TRUE(repeated.more == (Matrices{{{1}}, {{0}}}));
  EXPECT_EQ(repeated.info, Statuses(2, success));
}

TEST_P(Qr, LeastSquaresFindsTheLeastNorm) {
  for (const auto& [m, n] : shapes) {
    for (const int rank : {std::min(m, n), (std::min(m, n) + 1) / 2}) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << ", rank " << rank);
      // A = U V, from small integers, so that its rank is exact. Any X = V^H Y is of least norm.
      const auto factor = [&](int rows, int columns) {
        const Dense noise = random(rows, columns);
        return Dense::from(rows, columns, [&](int i, int j) {
          return Exact(std::round(noise(i, j).real()) + (i == j ? 16 : 0),
                       std::round(noise(i, j).imag()));
        });
      };
      const Dense u = factor(m, rank), v = factor(rank, n), a = u * v;
      const Dense x = adjoint(v) * factor(rank, m % 2 == 0 ? 18 : 1);
      const Outcome exact = least_squares(variant(), {a}, {a * x},
                                          {.layout = all_layouts[(m + rank) % 5], .count = 3});
      EXPECT_EQ(exact.more[2](0, 0), Exact(rank));
      EXPECT_LE(relative_error(exact.results[2], x), (8 + m + n) * epsilon());

      const Dense b = random(m, 2), fitted = least_squares(variant(), {a}, {b}).results[0];
      EXPECT_LE(norm(adjoint(a) * (b - a * fitted)),
                (4 + m) * epsilon() * norm(adjoint(a)) * norm(b));
    }
  }
}

TEST_P(Qr, LeastSquaresGivesTheResidualsOfAnyRankAndScale) {
  for (const auto& [m, n] : shapes) {
    SCOPED_TRACE(testing::Message() << m << " x " << n);
    Matrices a = random(5, m, n), b = random(5, m, m % 2 == 0 ? 18 : 1);
    a[1] = Dense::from(m, n, [&](int i, int j) { return j % 2 == 0 ? a[1](i, j) : 0; });
    a[2] = Dense(m, n);
    b[3] = std::ldexp(1.0L, variant().max_exponent() * 3 / 4) * b[3];
    b[4](m - 1, b[4].columns - 1) = NAN;
    const Outcome outcome =
        least_squares(variant(), a, b,
                      {.layout = all_layouts[m % 5], .with_info = n % 2 == 0, .residuals = true});
    for (int i = 0; i < 4; ++i) {
      const Dense &x = outcome.results[i], left = b[i] - a[i] * x;
      for (int j = 0; j < left.columns; ++j) {
        EXPECT_LE(std::abs(outcome.more[i](j, 0) - std::sqrt((adjoint(left) * left)(j, j))),
                  8 * epsilon() * (norm(b[i]) + norm(a[i]) * norm(x)));
      }
    }
    for (int j = 0; j < b[4].columns; ++j)
      EXPECT_EQ(std::isnan(outcome.more[4](j, 0).real()), j == b[4].columns - 1);
  }
}

TEST_P(Qr, LeastSquaresToleranceScaleAndFailures) {
  const Dense graded{{1, 0}, {0, 0x1p-10}}, ones{{1}, {1}};
  EXPECT_TRUE(least_squares(variant(), {graded}, {ones}).results[0] == (Dense{{1}, {1024}}));
  EXPECT_TRUE(least_squares(variant(), {graded}, {ones}, {.tolerance = 0.01}).results[0] ==
              (Dense{{1}, {0}}));

  const long double huge = std::ldexp(1.0L, variant().max_exponent() - 2),
                    tiny = std::ldexp(1.0L, variant().min_exponent() - 9);
  const Dense a{{1, 2}, {2, -1}}, b{{3}, {1}};
  const Outcome outcome = least_squares(variant(), {huge * a, tiny * a, tiny * a, NAN * a, a},
                                        {huge * b, tiny * b, b, b, INFINITY * b});
  expect_statuses(outcome, {success, success, overflow, not_finite, not_finite});
  for (const int m : {0, 1}) EXPECT_LE(relative_error(outcome.results[m], ones), 4 * epsilon());
}

TEST_P(Qr, SignsAreLapacksAtAZeroPivot) {
  for (const int n : {2, 5, 20, 40, 130}) {
    const Dense reversal = Dense::from(n, n, [&](int i, int j) { return i + j == n - 1 ? 3 : 0; });
    EXPECT_LE(std::abs(qr(variant(), {reversal}, n).more[0](0, 0) + 3.0L), 8 * epsilon()) << n;
  }
}

TEST_P(Qr, LineFitsKeepTheirSlope) {
  for (const auto& [first, count] : {std::pair{2000, 25}, {0, 3000}, {0, 100'000}}) {
    const Dense a =
        Dense::from(count, 2, [first = first](int i, int j) { return j == 0 ? 1 : first + i; });
    const Dense line{{-997}, {0.5}};
    const Outcome outcome = least_squares(variant(), {a}, {a * line});
    EXPECT_EQ(outcome.more[0](0, 0), Exact(2)) << count;
    EXPECT_LE(relative_error(outcome.results[0], line), 1e4 * epsilon()) << count;
  }
}

TEST_P(Qr, HiddenRanksAreFound) {
  const auto rank = [&](const Dense& a) {
    return least_squares(variant(), {variant().round(a)}, random(1, a.rows, 1))
        .more[0](0, 0)
        .real();
  };
  EXPECT_EQ(rank({{{0, -3}, {0, -3}}, {{12, -15}, {12, -15}}}), 1);
  for (const auto& [m, n] : {std::pair{10, 30}, {30, 10}, {500, 6}})
    EXPECT_EQ(rank(random(m, 4) * random(4, n)), 4) << m;
  const int n = variant().single ? 50 : 100;
  const Dense kahan = Dense::from(n, n, [&](int i, int j) {
    const long double entry = i == j ? 1 : i < j ? -std::cos(1.2L) : 0;
    return entry * std::pow(std::sin(1.2L), i) * std::pow(1 - 100.0L * epsilon(), j);
  });
  EXPECT_EQ(rank(kahan), n - 1);
}

TEST_P(Qr, OneBadColumnSpoilsOnlyItself) {
  for (const int n : {2, 12, 40}) {
    Dense b = random(n, 3);
    b(1, 2) = NAN;
    const Outcome outcome = least_squares(variant(), {4.0L * Dense::identity(n)}, {b});
    EXPECT_EQ(outcome.info[0], not_finite);
    expect_last_column_spoilt(outcome.results[0], 0.25L * b, 4 * epsilon());
  }
}

}  // namespace
}  // namespace test

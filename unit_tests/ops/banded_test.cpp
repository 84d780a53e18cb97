// The banded calls, against dense matrices and against LAPACK's factors.
#include <botrys/detail/core/status_codes.hpp>
#include <lapack.hpp>

#include "band_driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_OWN_VARIANTS(Banded);

/// The matrix of a band. Whatever the band holds beyond it is set to NaN.
Dense to_dense(Dense& ab, Widths widths, bool periodic) {
  const int n = ab.columns, main = ab.rows - 1 - widths.below;
  Dense a(n, n);
  for (int row = 0; row < ab.rows; ++row) {
    for (int j = 0; j < n; ++j) {
      const int i = j + row - main;
      if (row >= main - widths.above && (periodic || (i >= 0 && i < n))) {
        a((i % n + n) % n, j) += ab(row, j);
      } else {
        ab(row, j) = NAN;
      }
    }
  }
  return a;
}

TEST_P(Banded, EveryWidthLayoutAndOp) {
  int turn = 0;
  for (const Widths widths :
       {Widths{0, 0}, {1, 0}, {0, 2}, {1, 1}, {2, 2}, {1, 3}, {4, 1}, {3, 3}, {8, 8}, {12, 5}}) {
    for (const int n : {1, 2, 5, 33, 70}) {
      for (const bool periodic : {false, true}) {
        SCOPED_TRACE(testing::Message() << widths.below << " below, " << widths.above
                                        << " above, n " << n << ", periodic " << periodic);
        ++turn;
        const How how{.layout = all_layouts[turn / 2 % 5],
                      .op = all_transforms[turn % 3],
                      .in_place = turn % 4 == 1,
                      .periodic = periodic};
        const int rows = widths.below + widths.above + 1 +
                         (how.in_place || turn % 5 == 0 ? widths.below : 0),
                  count = n < 30 ? 19 : 3;
        Matrices ab = random(turn % 7 == 0 ? 1 : count, rows, n), a;
        for (Dense& band : ab) {
          // A nearly triangular random matrix is nearly singular.
          for (int j = 0; j < n && (widths.below != widths.above || n > 5);
               j += widths.below == widths.above ? 2 : 1)
            band(rows - 1 - widths.below, j) += 2;
          for (Exact& entry : band.entries)  // so that entries which add up do so exactly
            entry = Exact(std::round(entry.real() * 0x1p16), std::round(entry.imag() * 0x1p16)) /
                    0x1p16L;
          a.push_back(to_dense(band, widths, periodic));
        }
        const Matrices b = random(count, n, turn % 3 == 0 ? 2 : 1);
        expect_solved(banded_solve(variant(), widths, ab, b, how), a, b, epsilon(), how.op);
        expect_solved(
            banded_lu_solve(variant(), widths, banded_factor(variant(), widths, ab, how), b, how),
            a, b, epsilon(), how.op);
      }
    }
  }
}

TEST_P(Banded, FactorsAreLapacks) {
  using Complex = std::complex<double>;
  const int n = 14, below = 3, above = 2, rows = 2 * below + above + 1;
  const Matrices ab = random(5, rows, n);
  const Outcome ours = banded_factor(variant(), {below, above}, ab);
  for (int m = 0; m < 5; ++m) {
    std::vector<Complex> lu(rows * n);
    std::vector<int> pivots(n);
    for (int e = 0; e < rows * n; ++e) lu[e] = ab[m](e % rows, e / rows);
    int info = 0;
    support::zgbtrf_(&n, &n, &below, &above, lu.data(), &rows, pivots.data(), &info);
    EXPECT_TRUE(ours.more[m] == Dense::from(n, 1, [&](int j, int) { return pivots[j]; }));
    const Dense theirs = Dense::from(rows, n, [&](int row, int j) {
      const int i = j + row - below - above;
      return i >= 0 && i < n ? Exact(lu[j * rows + row]) : ours.results[m](row, j);
    });
    EXPECT_LE(relative_error(ours.results[m], theirs), 100 * epsilon());
  }
}

TEST_P(Banded, OneSharedPeriodicMatrixGivesTheSameBits) {
  const Widths widths{2, 2};
  const int weights[] = {1, 26, 66, 26, 1};  // of a quintic spline
  Dense ab = Dense::from(5, 67, [&](int row, int) { return weights[row]; });
  Matrices b = random(400, 67, 1);
  b[77](3, 0) = INFINITY;
  const Dense alone =
      banded_solve(variant(), widths, {ab}, {b[399]}, {.periodic = true}).results[0];
  EXPECT_LE(backward_error(to_dense(ab, widths, true), alone, b[399]), 2 * epsilon());
  Statuses expected(400, success);
  expected[77] = not_finite;
  for (const Layout layout : all_layouts) {
    const Outcome shared = banded_solve(variant(), widths, {ab}, b,
                                        {.layout = layout, .in_place = true, .periodic = true});
    expect_statuses(shared, expected);
    EXPECT_TRUE(shared.results[399] == alone);
  }
}

TEST_P(Banded, ThousandsOfMatrices) {
  Matrices ab = random(2500, 4, 5), a;
  for (Dense& band : ab) a.push_back(to_dense(band, {2, 1}, false));
  const Matrices b = random(2500, 5, 1);
  expect_solved(banded_solve(variant(), {2, 1}, ab, b), a, b, epsilon());
  expect_solved(banded_lu_solve(variant(), {2, 1}, banded_factor(variant(), {2, 1}, ab), b), a, b,
                epsilon());
}

TEST_P(Banded, FailuresSpareTheirNeighbours) {
  const Widths widths{2, 1};
  Matrices ab(5, Dense::from(4, 6, [](int row, int) { return row == 1 ? 5 : 1; }));
  for (int row = 0; row < 4; ++row) ab[1](row, 3) = 0;
  ab[2](3, 1) = NAN;
  ab[3](0, 5) = INFINITY;
  const Matrices b = random(1, 6, 1);
  const Statuses expected{success, 4, not_finite, not_finite, success};
  expect_statuses(banded_solve(variant(), widths, ab, b), expected);
  Outcome factors = banded_factor(variant(), widths, ab);
  EXPECT_EQ(factors.info, expected);
  expect_statuses(banded_lu_solve(variant(), widths, factors, b), expected);
  for (const int pivot : {-5, 1, 5, 7}) {
    factors.more[0](1, 0) = pivot;
    for (const Transform op : all_transforms)
      expect_statuses(banded_lu_solve(variant(), widths, factors, b, {.op = op}),
                      {bad_pivots, 4, not_finite, not_finite, success});
  }
}

}  // namespace
}  // namespace test

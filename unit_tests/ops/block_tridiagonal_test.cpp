// The block-tridiagonal calls, against dense matrices.
#include <botrys/detail/core/status_codes.hpp>

#include "band_driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(BlockTridiagonal);

/// The matrix of some block rows, whose two unused blocks are set to NaN.
Dense to_dense(Dense& rows) {
  const int n = rows.columns / 3;
  Dense a(rows.rows, rows.rows);
  for (int i = 0; i < rows.rows; ++i) {
    for (int c = 0; c < 3 * n; ++c) {
      const int j = (i / n - 1) * n + c;
      (j >= 0 && j < a.columns ? a(i, j) : rows(i, c)) = j >= 0 && j < a.columns ? rows(i, c) : NAN;
    }
  }
  return a;
}

TEST_P(BlockTridiagonal, EverySizeLayoutAndOp) {
  int turn = 0;
  for (const auto& [n, blocks] : {std::pair{1, 1},
                                  {1, 9},
                                  {2, 2},
                                  {3, 5},
                                  {5, 7},
                                  {7, 1},
                                  {8, 3},
                                  {11, 4},
                                  {16, 3},
                                  {17, 2},
                                  {40, 3},
                                  {128, 2}}) {
    for (int choice = 0; choice < (n < 20 ? 5 : 2); ++choice, ++turn) {
      SCOPED_TRACE(testing::Message() << blocks << " blocks of " << n << ", choice " << choice);
      const How how{.layout = all_layouts[turn % 5],
                    .op = all_transforms[choice < 3 ? choice : 0],
                    .in_place = turn % 2 == 0};
      const int count = n < 10 ? 19 : n < 20 ? 3 : 1;
      Matrices rows = random(turn % 6 == 5 ? 1 : count, blocks * n, 3 * n), a;
      for (Dense& matrix : rows) {
        // Dominant by blocks, but not without exchanges.
        for (int i = 0; i < matrix.rows; ++i) matrix(i, n + (i + 1) % n) += 4 * n;
        matrix = variant().round(matrix);
        a.push_back(to_dense(matrix));
      }
      const Outcome factors = block_tridiagonal_factor(variant(), rows, how);
      EXPECT_EQ(factors.info, Statuses(rows.size(), success));
      const Matrices b = random(count, blocks * n, choice == 3 ? 3 : 1);
      expect_solved(block_tridiagonal_lu_solve(variant(), factors, b, how), a, b, epsilon(),
                    how.op);
    }
  }
}

/// Pivoting within block rows is not enough for these.
const Matrices& hard_block_rows() {
  static const Matrices all{
      {{0, 0, 1, 2, 1, 0}, {0, 0, 3, 6, 0, 1}, {1, 0, 1, 0, 0, 0}, {0, 1, 0, 1, 0, 0}},
      {{0, 0x1p-56, 1}, {1, 1, 0}}};
  return all;
}

TEST_P(BlockTridiagonal, FactorsThatCannotBeTrustedAreFlagged) {
  const Dense neumann{{0, 3, -3}, {-3, 10, -7}, {-7, 18, -11}, {-11, 24, -13}, {-13, 13, 0}};
  for (const auto& [rows, expected] :
       {std::pair{hard_block_rows()[0], 2}, {hard_block_rows()[1], inaccurate}, {neumann, 5}}) {
    EXPECT_EQ(block_tridiagonal_factor(variant(), {rows}).info[0], expected);
    const Outcome unasked = block_tridiagonal_factor(variant(), {rows}, {.with_info = false});
    EXPECT_TRUE(all_nan(
        block_tridiagonal_lu_solve(variant(), unasked, random(1, rows.rows, 1)).results[0]));
  }
}

TEST_P(BlockTridiagonal, OneBadColumnSpoilsOnlyItself) {
  const Outcome factors = block_tridiagonal_factor(variant(), {{{0, 2, 0}, {2, 2, 0}}});
  for (const bool with_info : {true, false}) {
    const Dense x = block_tridiagonal_lu_solve(variant(), factors, {{{2, 2}, {4, NAN}}},
                                               {.in_place = true, .with_info = with_info})
                        .results[0];
    EXPECT_TRUE(x(0, 0) == 1.0L && x(1, 0) == 1.0L && all_nan({{x(0, 1), x(1, 1)}}));
  }
}

TEST_OWN_VARIANTS(BlockTridiagonalSolve);

TEST_P(BlockTridiagonalSolve, PivotsAcrossBlockRows) {
  for (Dense rows : hard_block_rows()) {
    const Dense a = to_dense(rows), x = Dense::from(a.rows, 1, [](int, int) { return 1; });
    const Outcome outcome = block_tridiagonal_solve(variant(), {rows}, {variant().round(a * x)});
    EXPECT_LE(relative_error(outcome.results[0], x), 12 * epsilon());
  }
}

TEST_P(BlockTridiagonalSolve, EverySizeLayoutAndOp) {
  int turn = 0;
  for (const auto& [n, blocks] :
       {std::pair{1, 1}, {1, 9}, {2, 2}, {3, 5}, {5, 7}, {7, 1}, {17, 3}}) {
    for (int choice = 0; choice < 4; ++choice, ++turn) {
      SCOPED_TRACE(testing::Message() << blocks << " blocks of " << n << ", choice " << choice);
      const How how{.layout = all_layouts[turn % 5],
                    .op = all_transforms[choice % 3],
                    .in_place = turn % 2 == 0};
      Matrices rows = random(turn % 3 == 2 ? 1 : 11, blocks * n, 3 * n), a;
      for (Dense& matrix : rows) a.push_back(to_dense(matrix));
      const Matrices b = random(11, blocks * n, choice == 3 ? 3 : 1);
      expect_solved(block_tridiagonal_solve(variant(), rows, b, how), a, b, epsilon(), how.op);
    }
  }
}

TEST_P(BlockTridiagonalSolve, FailuresAndSubsets) {
  const Matrices rows{{{0, 1, 2}, {3, 6, 0}}, {{0, 1, 2}, {3, 4, 0}}, {{0, 1, NAN}, {3, 4, 0}}},
      b = random(3, 2, 1);
  expect_statuses(block_tridiagonal_solve(variant(), rows, b), {2, success, not_finite});
  const Outcome some = block_tridiagonal_solve(variant(), rows, b, {.only = {{1}}});
  EXPECT_EQ(some.info, (Statuses{untouched, success, untouched}));
  EXPECT_TRUE(is_untouched(some.results[0]));
}

TEST_P(BlockTridiagonal, FailuresSpareTheirNeighbours) {
  const long double tiny = std::ldexp(1.0L, variant().min_exponent() - 2);
  const Dense good{{0, 0, 0, 4, 1, 0}, {0, 0, 4, 0, 0, 1}, {1, 0, 4, 0, 1, 0},
                   {0, 1, 0, 4, 0, 1}, {1, 0, 4, 0, 0, 0}, {0, 1, 0, 4, 0, 0}};
  const Dense ones = Dense::from(6, 1, [](int, int) { return 1; });
  Matrices rows(7, good), b(7, ones);
  for (int c = 0; c < 6; ++c) rows[1](3, c) = 0;
  rows[2](2, 5) = b[3](4, 0) = NAN;
  rows[4] = rows[5] = tiny * good;
  b[4] = tiny * ones;
  b[5] = 1024.0L * ones;
  Outcome factors = block_tridiagonal_factor(variant(), rows);
  EXPECT_EQ(factors.info, (Statuses{0, 4, not_finite, 0, 0, 0, 0}));
  factors.more[6](2, 0) = 3;
  for (const Transform op : {Transform::none, Transform::adjoint}) {
    const Outcome outcome =
        block_tridiagonal_lu_solve(variant(), factors, b, {.op = op, .in_place = true});
    expect_statuses(outcome, {0, 4, not_finite, not_finite, 0, overflow, bad_pivots});
    EXPECT_LE(relative_error(outcome.results[4], outcome.results[0]), 20 * epsilon());
  }
  const Outcome some = block_tridiagonal_lu_solve(variant(), factors, b, {.only = {{0}}});
  EXPECT_TRUE(some.info[0] == success && some.info[1] == untouched &&
              is_untouched(some.results[1]));
}

}  // namespace
}  // namespace test

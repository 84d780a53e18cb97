// The block-tridiagonal calls, against dense matrices.
#include <botrys/core/status_codes.hpp>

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

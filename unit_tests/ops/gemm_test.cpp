// gemm and transpose.
#include "driver.hpp"

namespace test {
namespace {

TEST_EVERY_VARIANT(Gemm);

Dense times(Exact factor, const Dense& a) {
  return Dense::from(a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); });
}

TEST_P(Gemm, EveryShapeAndOp) {
  const int shapes[][3] = {{1, 1, 1},    {2, 2, 2},    {3, 1, 3},    {3, 3, 3},   {4, 2, 3},
                           {1, 5, 6},    {8, 8, 8},    {11, 1, 9},   {5, 14, 2},  {17, 20, 19},
                           {24, 3, 1},   {27, 27, 27}, {32, 32, 32}, {33, 7, 40}, {70, 66, 5},
                           {250, 35, 2}, {9, 20, 250}};
  int turn = 0;
  for (const auto& [m, n, k] : shapes) {
    for (int choice = 0; choice < 9; ++choice, ++turn) {
      const Transform op_a = all_transforms[choice / 3], op_b = all_transforms[choice % 3];
      const int count = m < 10 ? 70 : 3;
      const Dense factors = turn % 4 == 0   ? Dense{{1, 0}}
                            : turn % 4 == 1 ? Dense{{2, -1}}
                                            : random(1, 2);
      const Matrices a = op_a == Transform::none ? random(count, m, k) : random(1, k, m);
      const Matrices b = op_b == Transform::none ? random(count, k, n) : random(count, n, k),
                     c = random(count, m, n);
      const Outcome outcome = gemm(variant(), factors(0, 0), a, b, factors(0, 1), c, op_b,
                                   {.layout = all_layouts[turn % 5], .op = op_a});
      for (int i = 0; i < count; ++i) {
        const Dense left = times(factors(0, 0), apply(op_a, a[i % a.size()])),
                    right = apply(op_b, b[i]), old = times(factors(0, 1), c[i]);
        ASSERT_LE(norm(outcome.results[i] - (left * right + old)),
                  3 * epsilon() * (norm(left) * norm(right) + norm(old)))
            << "turn " << turn;
      }
    }
  }
}

TEST_P(Gemm, TinySquaresInEveryLayout) {
  for (int n = 1; n <= 9; ++n) {
    const Matrices a = random(19, n, n), b = random(19, n, n);
    const Dense alone =
        gemm(variant(), 1, {a[18]}, {b[18]}, 0, {b[18]}, Transform::none).results[0];
    EXPECT_LE(norm(alone - a[18] * b[18]), 3 * epsilon() * norm(a[18]) * norm(b[18]));
    for (const Layout layout : all_layouts) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", " << name(layout));
      EXPECT_TRUE(same(
          gemm(variant(), 1, a, b, 0, b, Transform::none, {.layout = layout}).results[18], alone));
      EXPECT_TRUE(
          transpose(variant(), a, {.layout = layout, .op = Transform::adjoint}).results[18] ==
          transposed(a[18], true));
    }
  }
}

TEST_P(Gemm, ZeroFactorsIgnoreNaNAndOthersPassItOn) {
  for (const int n : {2, 13, 32, 66}) {
    const Matrices nan(5, Dense::from(n, n, [](int, int) { return NAN; })),
        identity(5, Dense::identity(n)), b = random(5, n, n);
    EXPECT_TRUE(gemm(variant(), 1, identity, b, 0, nan, Transform::none).results == b);
    EXPECT_TRUE(gemm(variant(), 0, nan, nan, -1, b, Transform::none).results[0] == -1.0L * b[0]);
    EXPECT_TRUE(all_nan(gemm(variant(), 1, nan, b, 0, b, Transform::none).results[0]));
    EXPECT_TRUE(all_nan(gemm(variant(), 1, b, b, -1, nan, Transform::none).results[0]));
    EXPECT_TRUE(
        gemm(variant(), 1, {Dense(n, 0)}, {Dense(0, n)}, 0, nan, Transform::none).results[0] ==
        Dense(n, n));
  }
}

TEST_P(Gemm, OnlySomeMembers) {
  const Matrices c = random(20, 5, 5), b = random(20, 5, 5);
  const Outcome outcome =
      gemm(variant(), 1, {Dense::identity(5)}, b, 0, c, Transform::none, {.only = {{17, 2}}});
  for (int m = 0; m < 20; ++m) EXPECT_TRUE(outcome.results[m] == (m == 17 || m == 2 ? b[m] : c[m]));
}

TEST_P(Gemm, Transpose) {
  for (const auto& [m, n] :
       {std::pair{1, 1}, {3, 3}, {2, 7}, {16, 1}, {9, 32}, {30, 30}, {70, 33}, {19, 200}}) {
    for (const Layout layout : all_layouts) {
      const Transform op = all_transforms[1 + (m + static_cast<int>(layout)) % 2];
      const Matrices a = random(m < 10 ? 70 : 5, m, n);
      const Outcome outcome = transpose(variant(), a, {.layout = layout, .op = op});
      for (std::size_t i = 0; i < a.size(); ++i)
        ASSERT_TRUE(outcome.results[i] == apply(op, a[i])) << m << " x " << n;
    }
  }
}

}  // namespace
}  // namespace test

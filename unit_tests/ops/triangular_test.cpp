// triangular_solve, with NaN wherever it must not read.
#include <botrys/detail/core/status_codes.hpp>

#include "driver.hpp"

namespace test {
namespace {

using namespace botrys::status;

TEST_EVERY_VARIANT(Triangular);

/// The triangle of `a`, with `outside` beyond it and `unit` for a unit diagonal.
Dense triangle(const Dense& a, const How& how, Exact outside, Exact unit) {
  return Dense::from(a.rows, a.rows, [&](int i, int j) {
    if (i == j) return how.unit_diagonal ? unit : a(i, j) + Exact(2);
    return (i < j) == how.upper ? a(i, j) : outside;
  });
}

TEST_P(Triangular, EveryOption) {
  for (const int n : {1, 2, 3, 4, 6, 9, 13, 16, 19, 27, 32, 37, 54}) {
    for (int choice = 0; choice < 24; ++choice) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", choice " << choice);
      const How how{.layout = all_layouts[(n + choice) % 5],
                    .op = all_transforms[choice / 8],
                    .in_place = n % 2 == 0,
                    .upper = (choice & 1) != 0,
                    .unit_diagonal = (choice & 2) != 0,
                    .right = (choice & 4) != 0};
      const int columns = (n + choice) % 3 == 0 ? 10 : 1;
      Matrices stored, meant, b = random(n < 10 ? 18 : 3, n, columns);
      for (const Dense& a : random(choice % 5 == 0 ? 1 : static_cast<int>(b.size()), n, n)) {
        stored.push_back(triangle(a, how, NAN, NAN));
        meant.push_back(apply(how.op, variant().round(triangle(a, how, 0, 1))));
      }
      const auto turn = [&](Matrices& batch) {
        for (Dense& matrix : batch) matrix = how.right ? transposed(matrix) : matrix;
      };
      turn(b);
      Outcome outcome = triangular_solve(variant(), stored, b, how);
      for (Matrices* batch : {&outcome.results, &meant, &b}) turn(*batch);
      expect_solved(outcome, meant, b, epsilon());
    }
  }
}

TEST_P(Triangular, Failures) {
  const long double tiny = std::ldexp(1.0L, variant().min_exponent() - 3);
  const Matrices t{{{1, 1}, {0, 0}},        {{1, 1}, {0, 1}},    {{1, INFINITY}, {0, 1}},
                   {{1, 0}, {0, INFINITY}}, {{tiny, 0}, {0, 1}}, {{1, 0}, {0, tiny}}};
  for (const int columns : {1, 2}) {
    const Dense b = Dense::from(2, columns, [&](int i, int) { return i == 0 ? 1 : tiny; });
    const Outcome outcome = triangular_solve(variant(), t, {b}, {.upper = true});
    expect_statuses(outcome, {2, success, not_finite, not_finite, overflow, success});
    EXPECT_EQ(outcome.results[5](1, 0), Exact(1));
  }
}

}  // namespace
}  // namespace test

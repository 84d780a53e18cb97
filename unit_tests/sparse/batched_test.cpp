// Batches that share a pattern, against dense matrices and the dense calls.
#include "csr.hpp"

namespace test {
namespace {

template <class T>
class SparseBatch : public testing::Test {
 protected:
  /// Returns the values, with a row for each member, and each member's matrix.
  std::pair<Dense, std::vector<Dense>> batch(const Entries& pattern, int count) {
    const Dense values = random.dense(count, static_cast<int>(pattern.i.size()));
    std::vector<Dense> matrices;
    for (int m = 0; m < count; ++m) {
      Entries own = pattern;
      own.values.assign(values.entries.begin() + m * values.columns,
                        values.entries.begin() + (m + 1) * values.columns);
      matrices.push_back(own.dense());
    }
    return {values, matrices};
  }

  static Dense row(const Dense& a, int m) {
    return Dense::from(a.columns, 1, [&](int i, int) { return a(m, i); });
  }

  template <class F>
  static void each_layout(F f) {
    f(Kokkos::LayoutRight{});
    f(Kokkos::LayoutLeft{});
  }

  const Exec exec{};
  Random random{!std::is_arithmetic_v<T>};
};

using Scalars = testing::Types<double, float, Kokkos::complex<double>, Kokkos::complex<float>>;
TYPED_TEST_SUITE(SparseBatch, Scalars, );

TYPED_TEST(SparseBatch, MultiplyAndToDense) {
  for (const auto& [rows, columns, most] :
       {std::tuple{0, 2, 0}, {3, 0, 0}, {4, 4, 0}, {7, 5, 4}, {12, 40, 25}}) {
    const Entries entries = this->random.entries(rows, columns, most, false);
    const sparse::Pattern pattern(this->exec,
                                  to_matrix<sparse::Matrix<float, Exec, std::size_t>>(entries));
    constexpr int count = 135;
    const auto members = this->batch(entries, count);
    const std::vector<Dense>& a = members.second;
    this->each_layout([&]<class Layout>(Layout /*type*/) {
      const auto values = to_view<TypeParam, Layout>(members.first);
      const View<TypeParam***, Layout> dense("dense", count, entries.rows, entries.columns);
      sparse::to_dense(this->exec, pattern, values, dense);
      const auto host = on_host(dense);
      for (int m = 0; m < count; ++m)
        ASSERT_TRUE(to_dense(Kokkos::subview(host, m, ALL, ALL)) == a[m]);
      for (const Op op : all_ops) {
        const Dense shape = apply(op, a[0]), x = this->random.dense(count, shape.columns),
                    old = this->random.dense(count, shape.rows);
        const long double beta = op == Op::transpose ? 0 : -1;
        const auto y = to_view<TypeParam, Layout>(beta == 0 ? NAN * old : old);
        sparse::multiply(
            this->exec, 2, pattern, values, to_view<TypeParam, Layout>(x), static_cast<float>(beta),
            y,
            {.op = op,
             .path = op == Op::adjoint && entries.rows == 7 ? botrys::Path::team
                                                            : botrys::Path::automatic});
        const Dense result = to_dense(y);
        for (int m = 0; m < count; ++m)
          ASSERT_TRUE(this->row(result, m) ==
                      2.0L * apply(op, a[m]) * this->row(x, m) + beta * this->row(old, m));
      }
    });
  }
}

TYPED_TEST(SparseBatch, SolveAndFactorAgreeWithTheDenseCalls) {
  using T = TypeParam;
  const double epsilon = sizeof(T) / (std::is_arithmetic_v<T> ? 1 : 2) == 4 ? 0x1p-23 : 0x1p-52;
  int turn = 0;
  for (const int n : {1, 3, 8, 13, 22, 32, 54, 140}) {
    for (const bool tidy : {true, false}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", tidy " << tidy);
      const Entries entries = this->random.entries(n, n, 9, tidy);
      const sparse::Pattern pattern(this->exec,
                                    to_matrix<sparse::Matrix<float, Exec, std::size_t>>(entries));
      const int count = n < 50 ? 70 : 3;
      auto members = this->batch(entries, count);
      const Dense b = this->random.dense(count, n);
      const View<T*> gamma = values_on_device<T>(std::vector<Exact>(count, 0x1p-3L / 3));
      const long double g = support::to_exact(elements(gamma)[0]).real();
      this->each_layout([&]<class Layout>(Layout /*type*/) {
        const Op op = all_ops[++turn % 3];
        const auto values = to_view<T, Layout>(members.first), x = to_view<T, Layout>(b),
                   again = to_view<T, Layout>(b);
        const View<int*> info("info", count);
        const View<T***, Layout> lu("lu", count, n, n);
        const View<int**, Layout> pivots("pivots", count, n);
        sparse::solve(this->exec, pattern, values, x, x, info, {.op = op, .gamma = gamma});
        EXPECT_THAT(elements(info), testing::Each(0));
        sparse::lu_factor(this->exec, pattern, values, lu, pivots, {.gamma = gamma});
        botrys::lu_solve(this->exec, lu, pivots, again, again, {.op = op});
        for (const Dense& solutions : {to_dense(x), to_dense(again)}) {
          for (int m = 0; m < count; ++m)
            ASSERT_LE(backward_error(apply(op, Dense::identity(n) - g * members.second[m]),
                                     this->row(solutions, m), this->row(b, m)),
                      2 * epsilon);
        }
        // Without gamma, the empty last row makes every member singular.
        sparse::solve(this->exec, pattern, values, x, x, info);
        EXPECT_THAT(elements(info), testing::Each(testing::Gt(0)));
      });
    }
  }
}

}  // namespace
}  // namespace test

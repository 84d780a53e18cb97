// The calls on one sparse matrix, against dense results.
#include "csr.hpp"

namespace test {
namespace {

template <class M>
class SparseMatrix : public testing::Test {
 protected:
  using T = typename M::value_type;

  /// Calls f(rows, columns, the most entries in a row, tidy).
  template <class F>
  static void each_kind(F f) {
    for (const auto& [rows, columns, most] : {std::tuple{0, 0, 0},
                                              {0, 3, 0},
                                              {3, 0, 0},
                                              {4, 5, 0},
                                              {2, 2, 3},
                                              {9, 6, 4},
                                              {70, 90, 60},
                                              {400, 30, 30},
                                              {600, 11, 2}}) {
      for (const bool tidy : {true, false}) {
        SCOPED_TRACE(testing::Message() << rows << " x " << columns << ", up to " << most
                                        << " in a row, tidy " << tidy);
        f(rows, columns, most, tidy);
      }
    }
  }

  const Exec exec{};
  Random random{!std::is_arithmetic_v<T>};
};

using Types = testing::Types<sparse::Matrix<double>, sparse::Matrix<float, Exec, std::size_t>,
                             sparse::Matrix<Kokkos::complex<float>>,
                             sparse::Matrix<Kokkos::complex<double>, Exec, std::int64_t>>;
TYPED_TEST_SUITE(SparseMatrix, Types, );

TYPED_TEST(SparseMatrix, CoordinatesInAnyOrderAndBack) {
  this->each_kind([&](auto... kind) {
    Entries entries = this->random.entries(kind...);
    const auto coo = sparse::to_coo(this->exec, to_matrix<TypeParam>(entries));
    EXPECT_TRUE(elements(coo.i) == entries.i && elements(coo.j) == entries.j);
    EXPECT_TRUE(elements(coo.values) ==
                elements(values_on_device<typename TestFixture::T>(entries.values)));
    for (int e = static_cast<int>(entries.i.size()) - 1; e > 0; --e)
      std::swap(entries.i[e], entries.i[this->random.below(e)]);
    expect_matrix(sparse::from_coo<typename TypeParam::size_type>(
                      this->exec, entries.rows, entries.columns, on_device(entries.i),
                      on_device(entries.j), coo.values),
                  entries.dense());
  });
}

TYPED_TEST(SparseMatrix, SortAndTranspose) {
  this->each_kind([&](auto... kind) {
    const Entries entries = this->random.entries(kind...), later = this->random.revalued(entries);
    const auto a = to_matrix<TypeParam>(entries);
    expect_matrix(sparse::transpose(this->exec, a), transposed(entries.dense()));
    const sparse::Transpose plan(this->exec, a, {.conjugate = true});
    expect_matrix(plan.matrix(), transposed(entries.dense(), true));
    plan.refill(this->exec, to_matrix<TypeParam>(later));
    expect_matrix(plan.matrix(), transposed(later.dense(), true));

    sparse::sort(this->exec, a);
    const Entries sorted = entries_of(a);
    EXPECT_TRUE(sorted.i == entries.i && sorted.dense() == entries.dense());
    for (std::size_t e = 1; e < sorted.i.size(); ++e)
      ASSERT_LE(std::pair(sorted.i[e - 1], sorted.j[e - 1]), std::pair(sorted.i[e], sorted.j[e]));
  });
}

TYPED_TEST(SparseMatrix, Multiply) {
  using T = typename TestFixture::T;
  this->each_kind([&](auto... kind) {
    const Entries entries = this->random.entries(kind...);
    const auto a = to_matrix<TypeParam>(entries);
    for (int choice = 0; choice < 9; ++choice) {
      const Op op = all_ops[choice / 3], op_x = all_ops[choice % 3];
      const Dense applied = apply(op, entries.dense()), x = this->random.dense(applied.columns, 5),
                  old = this->random.dense(applied.rows, 5);
      const auto y = to_view<T>(old);
      sparse::multiply(this->exec, 2, a, to_view<T>(apply(op_x, x)), -1, y, {op, op_x});
      EXPECT_TRUE(to_dense(y) == 2.0L * applied * x - old) << "choice " << choice;
      if (op_x != Op::none) continue;
      const auto columns = to_view<T, Kokkos::LayoutLeft>(NAN * old);
      for (int j = 0; j < 5; ++j)
        sparse::multiply(this->exec, 1, a,
                         Kokkos::subview(to_view<T, Kokkos::LayoutLeft>(x), ALL, j), 0,
                         Kokkos::subview(columns, ALL, j), {op});
      EXPECT_TRUE(to_dense(columns) == applied * x)
          << "NaN in Y must not matter, choice " << choice;
      Kokkos::deep_copy(y, T(NAN));
      sparse::multiply(this->exec, 1, a, to_view<T>(x), 0, y, {op});
      EXPECT_TRUE(to_dense(y) == applied * x) << "choice " << choice;
    }
  });
}

TYPED_TEST(SparseMatrix, Add) {
  this->each_kind([&](int rows, int columns, int most, bool tidy) {
    for (const int others : {0, 3}) {
      Entries a = this->random.entries(rows, columns, most, tidy),
              b = this->random.entries(rows, columns, others, true);
      expect_matrix(
          sparse::add(this->exec, 2, to_matrix<TypeParam>(a), -3, to_matrix<TypeParam>(b)),
          2.0L * a.dense() - 3.0L * b.dense());
      sparse::Sum plan(this->exec, 1, to_matrix<TypeParam>(b), 0, to_matrix<TypeParam>(a));
      expect_matrix(plan.matrix(), b.dense());
      a = this->random.revalued(a);
      plan.refill(this->exec, -1, to_matrix<TypeParam>(b), 4, to_matrix<TypeParam>(a));
      expect_matrix(plan.matrix(), 4.0L * a.dense() - b.dense());
    }
  });
}

TYPED_TEST(SparseMatrix, Product) {
  this->each_kind([&](int rows, int columns, int most, bool tidy) {
    for (int choice = 0; choice < 9; choice += rows < 50 ? 1 : 4) {
      const sparse::ProductOptions ops{all_ops[choice / 3], all_ops[choice % 3]};
      const int inner = ops.op_a == Op::none ? columns : rows;
      Entries a = this->random.entries(rows, columns, most, tidy);
      Entries b = ops.op_b == Op::none ? this->random.entries(inner, 7, 4, tidy)
                                       : this->random.entries(7, inner, choice == 1 ? 0 : 4, tidy);
      const auto expected = [&] { return apply(ops.op_a, a.dense()) * apply(ops.op_b, b.dense()); };
      expect_matrix(
          sparse::product(this->exec, to_matrix<TypeParam>(a), to_matrix<TypeParam>(b), ops),
          expected());
      sparse::Product plan(this->exec, to_matrix<TypeParam>(a), to_matrix<TypeParam>(b), ops);
      expect_matrix(plan.matrix(), expected());
      a = this->random.revalued(a);
      b = this->random.revalued(b);
      plan.refill(this->exec, to_matrix<TypeParam>(a), to_matrix<TypeParam>(b));
      expect_matrix(plan.matrix(), expected());
    }
  });
  const Entries corner{2, 2, {0}, {1}, {3}};
  expect_matrix(
      sparse::product(this->exec, to_matrix<TypeParam>(corner), to_matrix<TypeParam>(corner)),
      Dense(2, 2));
}

TYPED_TEST(SparseMatrix, BlockJacobi) {
  using T = typename TestFixture::T;
  const double epsilon = sizeof(T) / (std::is_arithmetic_v<T> ? 1 : 2) == 4 ? 0x1p-23 : 0x1p-52;
  for (const auto& [n, size] : {std::pair{0, 2}, {1, 3}, {12, 1}, {12, 4}, {103, 5}, {90, 40}}) {
    const Entries rest = this->random.entries(n, n, 30, false);
    Entries entries{n, n};
    for (int i = 0, e = 0; i < n; ++i) {  // a large entry beside the diagonal of each block
      const int first = i / size * size, length = std::min(size, n - first);
      for (; e < static_cast<int>(rest.i.size()) && rest.i[e] == i; ++e)
        entries.j.push_back(rest.j[e]), entries.values.push_back(rest.values[e]);
      entries.j.push_back(first + (i - first + 1) % length);
      entries.values.emplace_back(200);
      entries.i.resize(entries.j.size(), i);
    }
    const Dense a = entries.dense(), x = this->random.dense(n, 2);
    const Dense blocks =
        Dense::from(n, n, [&, m = size](int i, int j) { return i / m == j / m ? a(i, j) : 0; });
    const sparse::BlockJacobi jacobi(this->exec, to_matrix<TypeParam>(entries), size);
    for (const Op op : all_ops) {
      const auto y = to_view<T>(x);
      jacobi.apply(this->exec, y, y, {op});
      EXPECT_LE(backward_error(apply(op, blocks), to_dense(y), x), 2 * epsilon)
          << n << " by " << size;
    }
  }
}

}  // namespace
}  // namespace test

// Bad input to the sparse calls.
#include "csr.hpp"

namespace test {
namespace {

using M = sparse::Matrix<double>;

M raw(int columns, const std::vector<int>& offsets, const std::vector<int>& indices) {
  return {"A",
          static_cast<int>(offsets.size()) - 1,
          columns,
          static_cast<int>(indices.size()),
          View<double*>("values", indices.size()),
          on_device(offsets),
          on_device(indices)};
}

TEST(SparseInput, ValidateNamesTheFirstBadEntry) {
  const auto validating = [](const M& a) { return [a] { sparse::validate(Exec{}, a); }; };
  EXPECT_NO_THROW(validating(raw(3, {0, 2, 2, 4}, {2, 2, 1, 0}))());
  EXPECT_NO_THROW(validating(M())());
  EXPECT_THAT(validating(raw(3, {0, 2, 4}, {0, 3, -1, 0})),
              is_refused_with("entry 1 has the column 3"));
  EXPECT_THAT(validating(raw(3, {0, 2, 4}, {0, 1, -1, 0})),
              is_refused_with("entry 2 has the column -1"));
  EXPECT_THAT(validating(raw(3, {0, 9, 1, 4}, {0, 1, 1, 0})), is_refused_with("offset 2 is 1"));
  EXPECT_THAT(validating(raw(3, {1, 2, 4}, {0, 1, 1, 0})), is_refused_with("offset 0 is 1"));
  EXPECT_THAT(validating(raw(3, {0, 2, 5}, {0, 1, 1, 0})),
              is_refused_with("offset 2 is 5", "4 entries"));
  EXPECT_THAT(
      [] {
        sparse::Pattern(Exec{}, raw(3, {0, 1}, {7}));
      },
      is_refused_with("Pattern", "column 7"));
}

TEST(SparseInput, EveryCallButMultiplyChecksIndices) {
  const Exec exec;
  const M good = raw(2, {0, 1, 2}, {0, 1}), bad = raw(2, {0, 1, 2}, {0, 9});
  for (const std::function<void()>& call : std::vector<std::function<void()>>{
           [&] { sparse::transpose(exec, bad); }, [&] { sparse::Transpose(exec, bad); },
           [&] { sparse::add(exec, 1, good, 1, bad); }, [&] { sparse::Sum(exec, 1, bad, 1, good); },
           [&] { sparse::product(exec, bad, good); }, [&] { sparse::Product(exec, good, bad); },
           [&] { sparse::to_coo(exec, bad); }, [&] { sparse::sort(exec, bad); },
           [&] { sparse::BlockJacobi(exec, bad, 1); }})
    EXPECT_THAT(call, is_refused_with("entry 1 has the column 9"));
}

TEST(SparseInput, RefillRefusesAnotherPattern) {
  const Exec exec;
  const M a = raw(2, {0, 1, 2}, {0, 1});
  for (const M& other : {raw(2, {0, 1, 2}, {1, 0}), raw(2, {0, 2, 2}, {0, 1})}) {
    EXPECT_THAT([&] { sparse::Transpose(exec, a).refill(exec, other); },
                is_refused_with("A has another pattern"));
    EXPECT_THAT([&] { sparse::Sum(exec, 1, a, 1, a).refill(exec, 1, a, 1, other); },
                is_refused_with("B has another pattern"));
    EXPECT_THAT([&] { sparse::Product(exec, a, a).refill(exec, other, a); },
                is_refused_with("A has another pattern"));
  }
}

TEST(SparseInput, RefillMayReadItsOwnResult) {
  const Exec exec;
  const M a = raw(2, {0, 2, 4}, {0, 1, 0, 1});
  Kokkos::deep_copy(a.values, on_device(std::vector<double>{1, 2, 3, 4}));
  const Dense dense{{1, 2}, {3, 4}};
  const sparse::Transpose turned(exec, a);
  turned.refill(exec, turned.matrix());
  expect_matrix(turned.matrix(), dense);
  sparse::Sum sum(exec, 1, a, 1, a);
  sum.refill(exec, 1, a, 3, sum.matrix());
  expect_matrix(sum.matrix(), 7.0L * dense);
  sparse::Product power(exec, a, a);
  power.refill(exec, a, power.matrix());
  expect_matrix(power.matrix(), dense * dense * dense);
}

TEST(SparseInput, MultiplyTakesRepeatsLongRowsAndAnyStride) {
  std::vector<int> offsets{0}, indices;
  std::vector<double> lengths, uses(3);
  for (const int length : {0, 5000, 0, 0, 1, 33, 1110, 1024, 2, 0}) {
    for (int e = 0; e < length; ++e) uses[indices.emplace_back(e % 3)] += 2;
    offsets.push_back(static_cast<int>(indices.size()));
    lengths.push_back(2.0 * length);
  }
  const M a = raw(3, offsets, indices);
  Kokkos::deep_copy(a.values, 1);
  const auto two = on_device(std::vector<double>{2});
  const auto repeated = [&](int size) {
    return Kokkos::View<double*, Kokkos::LayoutStride>(two.data(), Kokkos::LayoutStride(size, 0));
  };
  const View<double*> y("y", 10), z("z", 3);
  sparse::multiply(Exec{}, 1, a, repeated(3), 0, y);
  sparse::multiply(Exec{}, 1, a, repeated(10), 0, z, {Op::transpose});
  EXPECT_EQ(elements(y), lengths);
  EXPECT_EQ(elements(z), uses);
}

TEST(SparseInput, FromCooNamesTheFirstBadEntry) {
  const auto converting = [](int rows, const std::vector<std::int64_t>& i,
                             const std::vector<int>& j) {
    return [=] {
      sparse::from_coo(Exec{}, rows, 4, on_device(i), on_device(j), View<double*>("values", 2));
    };
  };
  EXPECT_THAT(converting(3, {0, 3}, {0, 0}), is_refused_with("entry 1 has the row 3"));
  EXPECT_THAT(converting(3, {std::int64_t{1} << 32, 0}, {0, 0}),
              is_refused_with("entry 0 has the row 4294967296"));
  EXPECT_THAT(converting(3, {0, 0}, {0, -2}), is_refused_with("entry 1 has the column -2"));
  EXPECT_THAT(converting(3, {0}, {0, 0}), is_refused_with("1 rows and 2 columns for 2 values"));
  EXPECT_THAT(converting(-1, {0, 0}, {0, 0}), is_refused_with("out of range"));
}

TEST(SparseInput, RepeatsAreSummedInTheOrderGiven) {
  std::vector<double> values(1000, 1);
  values[0] = 0x1p53;  // to which a 1 adds nothing
  const auto zeros = on_device(std::vector<int>(1000));
  EXPECT_THAT(elements(sparse::from_coo(Exec{}, 2, 2, zeros, zeros, on_device(values)).values),
              testing::ElementsAre(0x1p53));
}

TEST(SparseInput, EveryCallChecksShapes) {
  const Exec exec;
  const M wide = raw(3, {0, 1, 2}, {0, 2}), square = raw(2, {0, 1, 2}, {0, 1}),
          fuller = raw(3, {0, 1, 3}, {0, 1, 2});
  const View<double*> two("two", 2), three("three", 3);
  EXPECT_THAT([&] { sparse::multiply(exec, 1, wide, two, 0, three); },
              is_refused_with("A (2 x 3)", "X (2 x 1)"));
  EXPECT_THAT([&] { sparse::multiply(exec, 1, square, two, 0, two); }, is_refused_with("overlaps"));
  EXPECT_THAT([&] { sparse::add(exec, 1, wide, 1, square); },
              is_refused_with("A (2 x 3)", "B (2 x 2)"));
  EXPECT_THAT([&] { sparse::product(exec, wide, square); }, is_refused_with("inner extents"));
  EXPECT_THAT([&] { sparse::Transpose(exec, wide).refill(exec, fuller); },
              is_refused_with("has 3 entries"));
  EXPECT_THAT([&] { sparse::diagonal_blocks(exec, square, View<double***>("blocks", 2, 2, 2)); },
              is_refused_with("do not cover"));
  EXPECT_THAT([&] { sparse::BlockJacobi(exec, wide, 1); }, is_refused_with("must be square"));
  EXPECT_THAT([&] { sparse::BlockJacobi(exec, square, 1); },
              testing::ThrowsMessage<botrys::Failure>(testing::HasSubstr("matrix 0 failed")));

  const sparse::Pattern pattern(exec, wide);
  const View<double**> values("values", 5, 2), x("x", 5, 3), y("y", 5, 2);
  EXPECT_THAT([&] { sparse::multiply(exec, 1, pattern, x, x, 0, y); },
              is_refused_with("values (5, 3)", "2 entries"));
  EXPECT_THAT([&] { sparse::multiply(exec, 1, pattern, values, x, 0, y, {Op::transpose}); },
              is_refused_with("X (5, 3)"));
  EXPECT_THAT([&] { sparse::solve(exec, pattern, values, y, y); }, is_refused_with("square"));
}

TEST(SparseInput, MatricesMayBeConstAndUnmanaged) {
  const Entries entries = Random(false).entries(8, 8, 5, false);
  const M a = to_matrix<M>(entries);
  const KokkosSparse::CrsMatrix<const double, const int, M::device_type,
                                Kokkos::MemoryTraits<Kokkos::Unmanaged>, const int>
      borrowed("A", 8, 8, a.nnz(), a.values, a.graph.row_map, a.graph.entries);
  expect_matrix(sparse::transpose(Exec{}, borrowed), transposed(entries.dense()));
  expect_matrix(sparse::add(Exec{}, 1, borrowed, 1, a), 2.0L * entries.dense());
}

}  // namespace
}  // namespace test

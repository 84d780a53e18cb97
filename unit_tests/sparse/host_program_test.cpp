// The calls on a sparse matrix, inside a program that has regions, traps and forks of its own.
#include "host_program.hpp"

#include <botrys/sparse.hpp>

namespace test {
namespace {

namespace sparse = botrys::sparse;
using Cpu = Kokkos::DefaultHostExecutionSpace;
template <class T>
using OnHost = Kokkos::View<T*, Kokkos::Device<Cpu, Kokkos::HostSpace>>;

/// Coordinates in no order and with repeats. Some values are subnormal, and their products
/// overflow.
struct SparseCalls {
  static constexpr int n = 3000, count = 4 * n;
  OnHost<int> i{"i", count}, j{"j", count};
  OnHost<double> values{"values", count};

  SparseCalls() {
    for (int e = 0; e < count; ++e) {
      i(e) = e * 7 % n;
      j(e) = e * e % 1009;
      values(e) = e % 50 == 0 ? 1e-310 : e % 51 == 0 ? 1e200 : e % 5 + 0.1;
    }
  }

  Results operator()() const {
    const Cpu exec;
    const auto a = sparse::from_coo(exec, n, n, i, j, values);
    const auto b = sparse::product(exec, a, sparse::add(exec, 2, a, 3, sparse::transpose(exec, a)));
    Results all(n);
    sparse::multiply(exec, 1, b, OnHost<double>(values.data(), n), 0,
                     OnHost<double>(all.data(), n));
    all.insert(all.end(), b.values.data(), b.values.data() + b.nnz());
    return all;
  }
};

TEST(SparseHostProgram, CallsFromItsOwnRegions) { expect_same_in_regions(SparseCalls()); }
TEST(SparseHostProgram, HasTrapsAndFlushesToZero) {
  expect_same_under_any_modes(Cpu().concurrency(), SparseCalls());
}

TEST(SparseHostProgram, Forks) {
  if (!std::is_same_v<Cpu, Kokkos::DefaultExecutionSpace>)
    GTEST_SKIP() << "freeing a View fences the GPU";
  const SparseCalls calls;
  EXPECT_TRUE(child_agrees(calls, calls()));
}

}  // namespace
}  // namespace test

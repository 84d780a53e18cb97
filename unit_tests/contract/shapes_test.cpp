// The kinds of View that calls accept: ranks, batch axes, subviews and qualifiers.
#include "views.hpp"

namespace test {
namespace {

/// Each member must get the bits that a call on it alone gives, with no batch axis at all.
template <class Layout>
void check_two_axes(int outer_a, int inner_a, int outer_b, int inner_b,
                    const std::vector<int>& only) {
  constexpr int outer = 3, inner = 21, n = 5;
  const auto a = filled<View<double****, Layout>>(outer_a, inner_a, n, n);
  const auto b = filled<View<double***, Layout>>(outer_b, inner_b, n);
  const View<double***, Layout> x("x", outer, inner, n), x_alone("x", outer, inner, n);
  const View<double****, Layout> f("f", outer, inner, n, n), f_alone("f", outer, inner, n, n);
  const View<int**, Layout> info("info", outer, inner), info_alone("info", outer, inner);
  Kokkos::deep_copy(info, -9);
  Kokkos::deep_copy(info_alone, -9);
  const botrys::Subset subset = only.empty() ? botrys::Subset{} : on_device(only);
  botrys::solve(Exec{}, a, b, x, info, {.only = subset});
  botrys::expm(Exec{}, a, f, {.only = subset});
  for (int flat = 0; flat < outer * inner; ++flat) {
    if (!only.empty() && std::count(only.begin(), only.end(), flat) == 0) continue;
    const int i = flat / inner, j = flat % inner;
    const auto matrix = subview(a, i % outer_a, j % inner_a, ALL, ALL);
    botrys::solve(Exec{}, matrix, subview(b, i % outer_b, j % inner_b, ALL),
                  subview(x_alone, i, j, ALL), subview(info_alone, i, j));
    botrys::expm(Exec{}, matrix, subview(f_alone, i, j, ALL, ALL));
  }
  EXPECT_NE(on_host(x)(2, 20, 0), 0);
  EXPECT_EQ(elements(x), elements(x_alone));
  EXPECT_EQ(elements(f), elements(f_alone));
  EXPECT_EQ(elements(info), elements(info_alone));
}

TEST(Shapes, TwoBatchAxesWithAnySharing) {
  for (int shared = 0; shared < 16; ++shared) {
    SCOPED_TRACE(shared);
    const auto extent = [&](int bit, int full) { return (shared >> bit & 1) != 0 ? 1 : full; };
    for (const auto& only : {std::vector<int>{}, std::vector<int>{62, 0, 22, 21, 5}}) {
      check_two_axes<Kokkos::LayoutRight>(extent(0, 3), extent(1, 21), extent(2, 3), extent(3, 21),
                                          only);
      check_two_axes<Kokkos::LayoutLeft>(extent(0, 3), extent(1, 21), extent(2, 3), extent(3, 21),
                                         only);
    }
  }
}

TEST(Shapes, GradientsSumAlongOneOfTwoAxes) {
  constexpr int outer = 3, inner = 200, n = 2;
  const auto x = filled<View<double***>>(outer, inner, n);
  const auto a = filled<View<double****>>(outer, 1, n, n);
  const View<double****> a_bar("sum", outer, 1, n, n), a_terms("terms", outer, inner, n, n);
  const View<double***> b_bar("sum", 1, inner, n), b_terms("terms", outer, inner, n);
  botrys::solve_adjoint(Exec{}, a, x, x, a_terms, b_terms);
  botrys::solve_adjoint(Exec{}, a, x, x, a_bar, b_bar);
  const auto a_sums = on_host(a_bar), a_parts = on_host(a_terms);
  const auto b_sums = on_host(b_bar), b_parts = on_host(b_terms);
  for (int i = 0; i < outer; ++i) {
    double sum = 0, scale = 0;
    for (int j = 0; j < inner; ++j)
      sum += a_parts(i, j, 1, 0), scale += std::abs(a_parts(i, j, 1, 0));
    EXPECT_NEAR(a_sums(i, 0, 1, 0), sum, 1e-14 * scale);
  }
  for (int j = 0; j < inner; ++j)
    EXPECT_EQ(b_sums(0, j, 1), b_parts(0, j, 1) + b_parts(1, j, 1) + b_parts(2, j, 1));
}

TEST(Shapes, ConstUnmanagedAndStaticExtents) {
  const auto entries = on_device<double>({0, 2, -3, 0, 1, -4});
  const View<const double* [2][2], Kokkos::LayoutRight, Kokkos::MemoryUnmanaged> a(entries.data(),
                                                                                   1);
  const View<const double* [2], Kokkos::LayoutRight> b(entries.data() + 4, 1);
  const View<double**> x("x", 1, 2);
  botrys::solve(Exec{}, a, b, x);
  EXPECT_THAT(elements(x), testing::ElementsAre(testing::DoubleEq(4.0 / 3), 0.5));
}

TEST(Shapes, InterleavedSubviewsOfOneArray) {
  constexpr int count = 1000, n = 4;
  const auto all = filled<View<double***>>(count, n, n + 2);
  const auto a = subview(all, ALL, ALL, std::pair(0, n));
  const auto b = subview(all, ALL, ALL, n), x = subview(all, ALL, ALL, n + 1);
  const View<double**> apart("apart", count, n), together("together", count, n);
  botrys::solve(Exec{}, a, b, apart);
  botrys::solve(Exec{}, a, b, x);
  Kokkos::deep_copy(together, x);
  EXPECT_EQ(elements(together), elements(apart));
}

TEST(Shapes, EmptyBatch) {
  const View<double***> none("none", 0, 3, 3), one("one", 1, 3, 3);
  const View<double**> x("x", 0, 3);
  const View<int*> info("info", 0);
  botrys::solve(Exec{}, none, x, x, info);
  botrys::solve(Exec{}, one, x, x, info);
  botrys::expm(Exec{}, one, none, info);
  EXPECT_EQ(botrys::summarize(Exec{}, info).failed, 0);
}

TEST(Shapes, OffsetsBeyond32Bits) {
  // Only three matrices of the 8 GiB are ever touched.
  constexpr std::size_t stride = (std::size_t{1} << 30) + 8;
  const View<float*> memory(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sparse"),
                            2 * stride + 8);
  const View<float***, Kokkos::LayoutStride> a(memory.data(),
                                               Kokkos::LayoutStride(3, stride, 2, 2, 2, 1));
  const View<float**, Kokkos::LayoutStride> x(memory.data() + 4,
                                              Kokkos::LayoutStride(3, stride, 2, 1));
  const auto last = subview(memory, std::pair(2 * stride, 2 * stride + 6));
  for (const auto path : {botrys::Path::own, botrys::Path::team}) {
    for (std::size_t m = 0; m < 3; ++m) {
      Kokkos::deep_copy(subview(memory, std::pair(m * stride, m * stride + 6)),
                        on_device<float>({0, 2, 0, 0, 3, 1}));
    }
    botrys::expm(Exec{}, a, a, {.path = path});
    botrys::solve(Exec{}, a, x, x, {.path = path});
    EXPECT_EQ(elements(last), (std::vector<float>{1, 2, 0, 1, 1, 1}));
  }
}

#ifdef KOKKOS_ENABLE_SERIAL
TEST(Shapes, SameBitsOnAnyNumberOfThreads) {
  using Host = Kokkos::HostSpace;
  for (const auto& [count, n] : {std::pair{3000, 6}, {200, 20}, {1, 130}}) {
    for (const auto path : {botrys::Path::own, botrys::Path::team}) {
      const auto a = filled<View<double***, Host>>(count, n, n);
      const auto results = [&](auto exec) {
        const View<double***, Host> f("f", a.layout());
        botrys::expm(exec, a, f, {.path = path});
        botrys::solve(exec, a, f, f, {.path = path});
        return elements(f);
      };
      EXPECT_TRUE(results(Kokkos::Serial{}) == results(Kokkos::DefaultHostExecutionSpace{}))
          << "n " << n;
    }
  }
}
#endif

}  // namespace
}  // namespace test

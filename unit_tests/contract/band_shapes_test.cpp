// The tridiagonal, banded and block-tridiagonal calls on plain Views: shapes, misuse and memory.
#include "views.hpp"

namespace test {
namespace {

TEST(BandShapes, WrongShapesThrowBeforeAnythingIsWritten) {
  const Exec exec;
  const View<double**> d("d", 5, 8), shorter("shorter", 5, 7), x("x", 5, 8);
  const View<double***> ab("ab", 5, 4, 8);
  const View<int**> pivots("pivots", 5, 8);
  EXPECT_THAT([&] { botrys::tridiagonal_solve(exec, shorter, d, d, d, x); },
              is_refused_with("tridiagonal_solve", "lower (5, 7)"));
  EXPECT_THAT([&] { botrys::tridiagonal_solve(exec, d, d, x, d, x); },
              is_refused_with("overlaps upper"));
  EXPECT_THAT([&] { botrys::tridiagonal_factor(exec, d, d, d, ab, pivots, {.periodic = true}); },
              is_refused_with("LU (5, 4, 8)", "7 x 8"));
  EXPECT_THAT([&] { botrys::tridiagonal_lu_solve(exec, ab, pivots, d, x, {.periodic = true}); },
              is_refused_with("LU (5, 4, 8)"));
  EXPECT_THAT([&] { botrys::banded_solve(exec, 2, 2, ab, d, x); },
              is_refused_with("AB (5, 4, 8)", "5 x 8"));
  EXPECT_THAT([&] { botrys::banded_solve(exec, -1, 4, ab, d, x); },
              is_refused_with("bandwidths -1 and 4"));
  const View<double****> lower("lower", 5, 3, 2, 2), diagonal("diagonal", 5, 3, 2, 2),
      few("few", 5, 2, 2, 2);
  const View<int***> block_pivots("pivots", 5, 3, 2);
  EXPECT_THAT([&] { botrys::block_tridiagonal_factor(exec, lower, diagonal, few, block_pivots); },
              is_refused_with("upper has 2 block rows"));
  EXPECT_THAT([&] { botrys::block_tridiagonal_factor(exec, lower, diagonal, lower, block_pivots); },
              is_refused_with("overlaps lower (5, 3, 2, 2)"));
  EXPECT_THAT(elements(x), testing::Each(0));
  EXPECT_THAT(elements(diagonal), testing::Each(0));
}

TEST(BandShapes, EmptySystemsSucceed) {
  const View<int*> info("info", 3);
  const auto expect_success = [&](auto call) {
    Kokkos::deep_copy(info, 7);
    call();
    EXPECT_THAT(elements(info), testing::Each(0));
  };
  const View<float**> none("none", 3, 0), x("x", 3, 0);
  expect_success([&] { botrys::tridiagonal_solve(Exec{}, none, none, none, none, x, info); });
  expect_success([&] {
    botrys::banded_lu_solve(Exec{}, 1, 2, View<float***>("lu", 3, 5, 0),
                            View<int**>("pivots", 3, 0), none, x, info);
  });
  const View<float****> blocks("blocks", 3, 0, 2, 2);
  expect_success([&] {
    botrys::block_tridiagonal_factor(Exec{}, blocks, blocks, blocks,
                                     View<int***>("pivots", 3, 0, 2), info);
  });
}

TEST(BandShapes, NoBatchAxisOrTwo) {
  const auto lower = filled<View<double***>>(1, 6, 11),
             diagonal = filled<View<double***>>(5, 1, 11), b = filled<View<double***>>(5, 6, 11);
  const View<double***> x("x", 5, 6, 11);
  botrys::tridiagonal_solve(Exec{}, lower, diagonal, lower, b, x);
  const View<double*> one("one", 11);
  const auto beside = Kokkos::subview(lower, 0, 4, ALL);
  botrys::tridiagonal_solve(Exec{}, beside, Kokkos::subview(diagonal, 3, 0, ALL), beside,
                            Kokkos::subview(b, 3, 4, ALL), one);
  const auto all = on_host(x);
  for (int i = 0; i < 11; ++i) EXPECT_EQ(all(3, 4, i), elements(one)[i]);
}

TEST(BandShapes, SolidDiagonalsGiveTheBitsOfInterleavedOnes) {
  for (const int n : {2, 7, 8, 9, 17, 72}) {
    const auto solve = [&]<class Layout>(Layout /*type*/) {
      using Lines = View<double**, Layout>;
      const auto all = filled<View<double***, Kokkos::LayoutRight>>(4, 150, n);
      std::vector<Lines> lines;
      for (int i = 0; i < 4; ++i)
        Kokkos::deep_copy(lines.emplace_back("line", 150, n), Kokkos::subview(all, i, ALL, ALL));
      botrys::tridiagonal_solve(Exec{}, lines[0], lines[1], lines[2], lines[3], lines[3]);
      const View<double**, Kokkos::LayoutRight> x("x", 150, n);
      Kokkos::deep_copy(x, lines[3]);
      return elements(x);
    };
    EXPECT_TRUE(solve(Kokkos::LayoutRight{}) == solve(Kokkos::LayoutLeft{})) << "n " << n;
  }
}

TEST(BandShapes, WorkspaceDoesNotGrowWithTheBatch) {
  const View<double*> memory("memory", 2);
  for (const int n : {5, 512, 100'000}) {
    const auto needs = [&](std::size_t count) {
      // Planning follows no pointer, so the batch need not exist.
      const View<double**, Kokkos::LayoutRight> a(memory.data(), count, n),
          x(memory.data() + count * n, count, n);
      botrys::Plan plan;
      botrys::tridiagonal_solve(Exec{}, a, a, a, x, x, {.periodic = true, .dry_run = &plan});
      return plan.workspace_bytes;
    };
    EXPECT_EQ(needs(100'000'000), needs(1'000'000'000));
    EXPECT_LE(needs(1'000'000'000), 128 << 20);
  }
}

}  // namespace
}  // namespace test

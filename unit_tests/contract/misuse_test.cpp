// Misuse throws std::invalid_argument, names what is wrong, and writes nothing.
#include <random>
#include <set>

#include "runtime/overlap.hpp"
#include "views.hpp"

namespace test {
namespace {

class Misuse : public testing::Test {
 protected:
  void TearDown() override {
    EXPECT_THAT(elements(x), testing::Each(0));
    EXPECT_THAT(elements(f), testing::Each(0));
    EXPECT_EQ(elements(a), elements(filled<View<double***>>(6, 3, 3)));
  }

  const Exec exec{};
  const View<double***> a = filled<View<double***>>(6, 3, 3), f{"f", 6, 3, 3};
  const View<double**> b = filled<View<double**>>(6, 3), x{"x", 6, 3};
  const View<int*> info{"info", 6};
};

TEST_F(Misuse, Extents) {
  const View<double***> wide("wide", 6, 3, 4), few("few", 5, 3, 3), small("small", 6, 2, 2);
  EXPECT_THAT([&] { botrys::solve(exec, wide, b, x); },
              is_refused_with("botrys::solve", "A (6, 3, 4)", "square"));
  EXPECT_THAT([&] { botrys::solve(exec, small, b, x); },
              is_refused_with("A (6, 2, 2)", "B (6, 3)"));
  EXPECT_THAT([&] { botrys::solve(exec, few, b, x); }, is_refused_with("A (5, 3, 3)", "X (6, 3)"));
  EXPECT_THAT([&] { botrys::solve(exec, a, few, f); }, is_refused_with("B (5, 3, 3)"));
  EXPECT_THAT([&] { botrys::solve(exec, a, wide, f); },
              is_refused_with("B (6, 3, 4)", "X (6, 3, 3)"));
  EXPECT_THAT([&] { botrys::solve(exec, a, b, subview(x, std::pair(0, 1), ALL)); },
              is_refused_with("X (1, 3)"));
  EXPECT_THAT([&] { botrys::solve(exec, a, b, x, View<int*>("one", 1)); },
              is_refused_with("info (1)"));
  EXPECT_THAT([&] { botrys::expm(exec, small, f); },
              is_refused_with("botrys::expm", "F (6, 3, 3)"));
  EXPECT_THAT([&] { botrys::expm(exec, wide, wide); }, is_refused_with("square"));
  EXPECT_THAT([&] { botrys::expm(exec, a, f, View<int*>()); }, is_refused_with("info (0)"));
}

TEST_F(Misuse, ExtentsOfTheOtherCalls) {
  const View<double***> wide("wide", 6, 3, 4);
  const View<int**> pivots("pivots", 6, 2);
  const View<double*> few("few", 5);
  EXPECT_THAT([&] { botrys::lu_factor(exec, a, pivots); },
              is_refused_with("botrys::lu_factor", "pivots (6, 2)"));
  EXPECT_THAT([&] { botrys::lu_solve(exec, a, pivots, b, x); },
              is_refused_with("botrys::lu_solve", "pivots (6, 2)"));
  EXPECT_THAT([&] { botrys::inverse(exec, a, wide); },
              is_refused_with("botrys::inverse", "A_inverse (6, 3, 4)"));
  EXPECT_THAT([&] { botrys::determinant(exec, a, few); },
              is_refused_with("botrys::determinant", "det (5)"));
  EXPECT_THAT([&] { botrys::cholesky_factor(exec, wide); },
              is_refused_with("botrys::cholesky_factor", "square"));
  EXPECT_THAT([&] { botrys::triangular_solve(exec, a, wide, wide, {.side = botrys::Side::right}); },
              is_refused_with("B (6, 3, 4)"));
  EXPECT_THAT([&] { botrys::gemm(exec, 1, wide, a, 0, f); },
              is_refused_with("botrys::gemm", "A (6, 3, 4)", "B (6, 3, 3)"));
  EXPECT_THAT([&] { botrys::gemm(exec, 1, a, b, 0, x, {.op_b = botrys::Op::transpose}); },
              is_refused_with("op_b"));
  EXPECT_THAT([&] { botrys::gemm(exec, 1, a, f, 0, f); }, is_refused_with("overlaps B"));
  EXPECT_THAT([&] { botrys::transpose(exec, wide, f); },
              is_refused_with("botrys::transpose", "At (6, 3, 3)"));
  EXPECT_THAT([&] { botrys::qr(exec, a, f, wide); }, is_refused_with("botrys::qr", "R (6, 3, 4)"));
  EXPECT_THAT([&] { botrys::least_squares(exec, wide, b, x); },
              is_refused_with("botrys::least_squares", "X (6, 3)"));
}

TEST_F(Misuse, Options) {
  EXPECT_THAT([&] { botrys::solve(exec, a, b, x, {.gamma = View<double*>("few", 5)}); },
              is_refused_with(".gamma (5)"));
  EXPECT_THAT([&] { botrys::solve(exec, a, b, x, {.gamma = View<float*>("single", 6)}); },
              is_refused_with(".gamma", "scalar"));
  EXPECT_THAT([&] { botrys::least_squares(exec, a, b, x, {.tolerance = -1}); },
              is_refused_with(".tolerance"));
  EXPECT_THAT([&] { botrys::least_squares(exec, a, b, x, info, {.rank = info}); },
              is_refused_with(".rank (6) overlaps info"));
}

TEST_F(Misuse, NullData) {
  const View<double***> null(static_cast<double*>(nullptr), 6, 3, 3);
  EXPECT_THAT([&] { botrys::expm(exec, null, f); }, is_refused_with("A (6, 3, 3) has no data"));
}

TEST_F(Misuse, Aliasing) {
  const auto head = subview(a, std::pair(0, 5), ALL, ALL),
             tail = subview(a, std::pair(1, 6), ALL, ALL);
  const auto shared = subview(a, std::pair(0, 1), ALL, ALL);
  const View<double***, Kokkos::LayoutStride> transposed(
      a.data(), Kokkos::LayoutStride(6, a.stride(0), 3, a.stride(2), 3, a.stride(1)));
  const View<double**, Kokkos::LayoutStride> folded(x.data(), Kokkos::LayoutStride(6, 2, 3, 1));
  EXPECT_THAT([&] { botrys::solve(exec, a, f, a); }, is_refused_with("X (6, 3, 3) overlaps A"));
  EXPECT_THAT([&] { botrys::solve(exec, a, b, subview(a, ALL, ALL, 2)); },
              is_refused_with("overlaps A"));
  EXPECT_THAT([&] { botrys::solve(exec, f, shared, a); }, is_refused_with("overlaps B"));
  EXPECT_THAT([&] { botrys::solve(exec, a, b, folded); }, is_refused_with("strides of X"));
  EXPECT_THAT([&] { botrys::solve(exec, a, b, x, info, {.only = info}); },
              is_refused_with("overlaps .only"));
  EXPECT_THAT([&] { botrys::expm(exec, head, tail); }, is_refused_with("overlaps A"));
  EXPECT_THAT([&] { botrys::expm(exec, shared, a); }, is_refused_with("overlaps A"));
  EXPECT_THAT([&] { botrys::expm(exec, a, transposed); }, is_refused_with("overlaps A"));
}

TEST_F(Misuse, PathOfAnotherSpace) {
  botrys::Plan plan;
  botrys::expm(exec, a, f, {.dry_run = &plan});
  const auto other = plan.path == botrys::Path::cpu ? botrys::Path::gpu : botrys::Path::cpu;
  EXPECT_THAT([&] { botrys::expm(exec, a, f, {.path = other}); },
              is_refused_with("path does not serve"));
}

// On a GPU the next two throw only once the instance has been waited for.
TEST_F(Misuse, IndexOutOfRange) {
  for (const std::int64_t bad : {std::int64_t{6}, std::int64_t{-1}, std::int64_t{1} << 40}) {
    for (const auto path : {botrys::Path::automatic, botrys::Path::team}) {
      const auto only = on_device<std::int64_t>({bad});
      const auto refused = is_refused_with(".only", std::to_string(bad), "6 members");
      EXPECT_THAT(([&] {
                    botrys::solve(exec, a, b, x, info, {.only = only, .path = path});
                    botrys::throw_if_failed(exec, info);
                  }),
                  refused);
      EXPECT_THAT(([&] {
                    botrys::expm(exec, a, f, info, {.only = only, .path = path});
                    botrys::throw_if_failed(exec, info);
                  }),
                  refused);
    }
  }
  EXPECT_NO_THROW(botrys::throw_if_failed(exec, info));
}

TEST_F(Misuse, RepeatedIndexInPlace) {
  const auto twice = on_device<int>({4, 1, 4});
  EXPECT_THAT(([&] {
                botrys::solve(exec, a, b, b, info, {.only = twice});
                botrys::throw_if_failed(exec, info);
              }),
              is_refused_with("index 4 twice"));
  botrys::solve(exec, a, b, b, info, {.only = on_device<int>({4, 1})});
  botrys::solve(exec, a, b, View<double**>("apart", 6, 3), info, {.only = twice});
  EXPECT_NO_THROW(botrys::throw_if_failed(exec, info));
}

TEST(Overlap, AgreesWithListingEveryByte) {
  using botrys::detail::Operand;
  std::mt19937 random(7);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  std::vector<char> memory(1 << 14);
  const auto make = [&](std::multiset<std::int64_t>& bytes) {
    const int start = (1 << 13) + 4 * between(0, 40);
    Operand array{"array", &memory[start], 4 << between(0, 1), 2, 2};
    for (int axis = 0; axis < 4; ++axis) {
      array.extent[axis] = between(1, 3);
      array.stride[axis] = between(-30, 30);
    }
    const auto [e0, e1, e2, e3] = array.extent;
    for (std::int64_t i = 0; i < e0 * e1 * e2 * e3; ++i) {
      const auto& s = array.stride;
      const auto element =
          i % e0 * s[0] + i / e0 % e1 * s[1] + i / e0 / e1 % e2 * s[2] + i / e0 / e1 / e2 * s[3];
      for (int byte = 0; byte < array.element_bytes; ++byte)
        bytes.insert(start + element * array.element_bytes + byte);
    }
    return array;
  };
  int overlapping = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::multiset<std::int64_t> first, second;
    const Operand a = make(first), b = make(second);
    const bool expected =
        std::any_of(first.begin(), first.end(), [&](auto byte) { return second.contains(byte); });
    ASSERT_EQ(overlap(a, b), expected) << trial;
    ASSERT_EQ(overlaps_itself(a), std::adjacent_find(first.begin(), first.end()) != first.end())
        << trial;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_THAT(overlapping, testing::AllOf(testing::Gt(300), testing::Lt(2700)));
}

}  // namespace
}  // namespace test

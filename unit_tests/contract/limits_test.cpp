// Batches beyond 32-bit offsets, and memory that runs out.

#include <unistd.h>

#include "views.hpp"

namespace test {
namespace {

/// Fills a member with twice a permutation, or counts it if it holds the inverse of that.
template <class Batch>
struct Shifts {
  Batch a;

  KOKKOS_FUNCTION int column(std::int64_t m, int i) const {
    return static_cast<int>((m + i) % a.extent(1));
  }

  KOKKOS_FUNCTION void operator()(std::int64_t m) const {
    for (int i = 0; i < a.extent_int(1); ++i) {
      for (int j = 0; j < a.extent_int(1); ++j) a(m, i, j) = j == column(m, i) ? 2 : 0;
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t m, std::int64_t& right) const {
    bool all = true;
    for (int i = 0; i < a.extent_int(1); ++i) {
      for (int j = 0; j < a.extent_int(1); ++j)
        all = all && a(m, j, i) == (j == column(m, i) ? 0.5F : 0);
    }
    right += all;
  }
};

template <class Layout>
void invert_beyond_32_bits(int n) {
  const std::int64_t count = (std::int64_t{1} << 31) / (n * n) + 100;
  const View<float***, Layout> a(Kokkos::view_alloc(Kokkos::WithoutInitializing, "a"), count, n, n);
  const botrys::detail::Range<Exec> members(0, count);
  const Shifts<View<float***, Layout>> shifts{a};
  Kokkos::parallel_for(members, shifts);
  botrys::inverse(Exec{}, a, a);
  std::int64_t right = 0;
  Kokkos::parallel_reduce(members, shifts, Kokkos::Sum<std::int64_t>(right));
  EXPECT_EQ(right, count) << "n " << n;
}

TEST(Limits, MoreThanTwoToThe31Elements) {
  if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE) < 12L << 30)
    GTEST_SKIP() << "it takes 8 GiB of memory";
  invert_beyond_32_bits<Kokkos::LayoutRight>(4);
  invert_beyond_32_bits<Kokkos::LayoutRight>(35);
  invert_beyond_32_bits<Kokkos::LayoutLeft>(5);
}

TEST(Limits, AFailedAllocationThrowsAndDoesNoHarm) {
  const auto a = filled<View<double***>>(3, 40, 40);
  const View<double***> f("f", 3, 40, 40);
  botrys::expm(Exec{}, a, f);
  const auto expected = elements(f);

  // The workspace is taken before any entry is read, so the matrix need not exist.
  const View<double**> vast(f.data(), 1 << 23, 1 << 23);
  EXPECT_ANY_THROW(botrys::expm(Exec{}, vast, vast, {.path = botrys::Path::team}));
  EXPECT_ANY_THROW(botrys::reserve_workspace(Exec{}, std::size_t{1} << 52));

  Kokkos::deep_copy(f, 0);
  botrys::expm(Exec{}, a, f);
  EXPECT_EQ(elements(f), expected);
}

}  // namespace
}  // namespace test

// stream.
#include "ranks.hpp"

namespace test {
namespace {

const auto arrays = std::tuple(mpi::each<double>(3, 3), mpi::each<double>(3, 3), mpi::each<int>());

TEST(Stream, PassesEachMemberOnceAndInOrder) {
  for (const Index total : {0, 3, 200}) {
    const auto exact = members<double>(Layout::rows, 0, total, 3, 3);
    botrys::inverse(Exec{}, exact, exact);
    for (const Shards& shards : ways_to_hold(total)) {
      Index next = shards.begin();
      std::vector<Index> told;
      const auto progress = [&](Index done, Index all) {
        told.push_back(done);
        EXPECT_EQ(all, total);
      };
      mpi::stream(
          shards, Exec{}, arrays,
          [](Index first, auto a, auto, auto) {
            Kokkos::deep_copy(a, members<double>(Layout::rows, first, a.extent(0), 3, 3));
          },
          [](const auto&... arguments) { botrys::inverse(arguments...); },
          [&](Index first, auto, const Strided<double>& inverses, auto info) {
            EXPECT_EQ(first, std::exchange(next, next + info.size()));
            EXPECT_LE(info.size(), 7);
            EXPECT_TRUE(entries(inverses) == entries(exact, first, info.size()));
          },
          {.progress = progress, .chunk = 7});
      EXPECT_EQ(next, shards.end());
      EXPECT_TRUE(std::is_sorted(told.begin(), told.end()) && !told.empty() &&
                  told.back() == total);
    }
  }
}

TEST(Stream, AnExceptionStopsAllRanksOfAnEndlessBatch) {
  const Shards shards(MPI_COMM_WORLD, Index{1} << 60);
  botrys::release_workspace(Exec{});
  for (int stage = 0; stage < 4; ++stage) {
    const auto step = [&](int own) {
      return [&, own](const auto&...) {
        if (own == stage && is_last()) throw std::range_error("stage " + std::to_string(own));
      };
    };
    EXPECT_THAT(
        [&] {
          mpi::stream(shards, Exec{}, arrays, step(0), step(1), step(2), {.progress = step(3)});
        },
        testing::ThrowsMessage<std::runtime_error>(
            testing::HasSubstr("stage " + std::to_string(stage))));
  }
  EXPECT_LE(botrys::workspace_size(Exec{}), 64 << 20);
  const auto nothing = [](const auto&...) {};
  EXPECT_THAT(
      [&] {
        mpi::stream(shards, Exec{}, std::tuple(mpi::each<float>(is_last() ? -1 : 1)), nothing,
                    nothing, nothing);
      },
      is_refused_with("negative"));
}

}  // namespace
}  // namespace test

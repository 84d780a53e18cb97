// Shards, and the verdict on a batch that stays in place.
#include "ranks.hpp"

namespace test {
namespace {

TEST(Shards, CoverTheBatchInOrder) {
  for (const Index total : {Index{0}, Index{3}, Index{1000}, (Index{1} << 62) + 5}) {
    for (const Shards& shards : ways_to_hold(total)) {
      EXPECT_EQ(shards.total(), total);
      EXPECT_EQ(shards.begin(), shards.begin(rank()));
      Index next = 0;
      for (int r = 0; r < ranks(); next += shards.size(r++)) {
        EXPECT_EQ(shards.begin(r), next);
        EXPECT_GE(shards.size(r), 0);
        if (shards.size(r) == 0) continue;
        EXPECT_EQ(shards.owner(next), r);
        EXPECT_EQ(shards.owner(next + shards.size(r) - 1), r);
      }
      EXPECT_EQ(next, total);
    }
    EXPECT_EQ(Shards(MPI_COMM_WORLD, total).size(),
              total / ranks() + (rank() < total % ranks() ? 1 : 0));
  }
  EXPECT_EQ(
      Shards::by_weight(MPI_COMM_WORLD, 5 * ranks() * (ranks() + 1), 0.1 * (rank() + 1)).size(),
      10 * (rank() + 1));
}

TEST(Shards, MisuseOnOneRankThrowsOnAll) {
  EXPECT_THAT([] { Shards(MPI_COMM_WORLD, is_last() ? -1 : 5); }, is_refused_with("the total"));
  EXPECT_THAT([] { Shards::from_local(MPI_COMM_WORLD, is_last() ? -2 : 5); },
              is_refused_with("the count -2"));
  EXPECT_THAT([] { Shards::by_weight(MPI_COMM_WORLD, 5, is_last() ? NAN : 1); },
              is_refused_with("the weight nan"));
  EXPECT_THAT([] { Shards::by_weight(MPI_COMM_WORLD, 5, 0); }, is_refused_with("the weight 0"));
  EXPECT_THAT([] { Shards(MPI_COMM_NULL, 5); }, is_refused_with("MPI_COMM_NULL"));
  EXPECT_THAT([] { Shards(MPI_COMM_WORLD, 5).owner(5); }, is_refused_with("no member 5"));
}

TEST(Shards, KeepToTheCallersCommunicator) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank() % 2, 0, &half);
  const Shards shards = Shards::from_local(half, 1 + rank() % 2);
  MPI_Comm_free(&half);
  const View<int*> info("info", shards.size());
  Kokkos::deep_copy(info, rank() % 2);
  EXPECT_EQ(mpi::summarize(shards, Exec{}, info).failed, rank() % 2 == 0 ? 0 : ranks() / 2 * 2);
}

TEST(Status, AllRanksGetOneVerdict) {
  for (const Shards& shards : ways_to_hold(3)) {
    const View<double***, Kokkos::LayoutRight> a("a", shards.size(), 1, 1);
    const View<int*> info("info", shards.size());
    const double values[] = {2, NAN, 0};
    Kokkos::deep_copy(a, View<const double***, Kokkos::LayoutRight, Kokkos::HostSpace>(
                             values + shards.begin(), a.layout()));
    EXPECT_NO_THROW(mpi::throw_if_failed(shards, Exec{}, info));
    botrys::inverse(Exec{}, a, a, info);
    const botrys::Summary summary = mpi::summarize(shards, Exec{}, info);
    EXPECT_EQ(std::tuple(summary.failed, summary.first, summary.code),
              std::tuple(2, 1, botrys::status::not_finite));
    EXPECT_THAT([&] { mpi::throw_if_failed(shards, Exec{}, info); },
                testing::ThrowsMessage<botrys::Failure>(testing::HasSubstr("matrix 1 failed")));
  }
}

TEST(Status, CountsAlongTwoBatchAxes) {
  const Shards shards(MPI_COMM_WORLD, 9);
  const View<int**> info("info", shards.size(), 4);
  if (shards.owner(7) == rank()) Kokkos::deep_copy(Kokkos::subview(info, 7 - shards.begin(), 2), 5);
  EXPECT_EQ(mpi::summarize(shards, Exec{}, info).first, 7 * 4 + 2);
  const View<int*> wrong("info", shards.size() + (is_last() ? 1 : 0));
  EXPECT_THAT([&] { mpi::summarize(shards, Exec{}, wrong); }, is_refused_with("info (", "members"));
}

}  // namespace
}  // namespace test

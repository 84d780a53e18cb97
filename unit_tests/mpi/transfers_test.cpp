// scatter, gather and broadcast.
#include "ranks.hpp"

namespace test {
namespace {

using Host = Kokkos::HostSpace;
using Device = Exec::memory_space;

template <class T, class WholeSpace, class PartSpace>
void expect_round_trip(const Shards& shards, int root, Layout layout, Layout own_layout, int rows,
                       int columns) {
  const auto whole = [&](Index first) {
    return rank() == root ? members<T, WholeSpace>(layout, first, shards.total(), rows, columns)
                          : Strided<T, WholeSpace>();
  };
  const auto source = whole(0), target = whole(1);
  const auto part = members<T, PartSpace>(own_layout, 77, shards.size(), rows, columns);
  mpi::scatter(shards, Exec{}, root, source, part);
  EXPECT_TRUE(entries(part) == entries(members<T, Host>(Layout::rows, shards.begin(), shards.size(),
                                                        rows, columns)));
  mpi::gather(shards, Exec{}, root, part, target);
  EXPECT_TRUE(entries(target) == entries(source));
}

TEST(Transfers, AnyLayoutOnEachRank) {
  int turn = 0;
  for (const Index total : {0, 3, 41}) {
    for (const Shards& shards : ways_to_hold(total)) {
      for (const Layout layout : layouts) {
        const int root = ++turn % ranks();
        const Layout own = layouts[(turn / 5 + rank()) % 5];
        expect_round_trip<double, Device, Device>(shards, root, layout, own, 3, 5);
        expect_round_trip<float, Host, Device>(shards, root, layout, own, 2, 1);
        expect_round_trip<Kokkos::complex<double>, Device, Host>(shards, root, layout, own, 1, 3);
      }
    }
  }
}

TEST(Transfers, PiecesMayEndInsideAMember) {
  const Shards shards = Shards::by_weight(MPI_COMM_WORLD, 30'011, is_last() ? 20 * ranks() : 1);
  expect_round_trip<double, Device, Device>(shards, 0, Layout::padded, Layout::left, 9, 11);
  expect_round_trip<double, Device, Device>(shards, 0, Layout::left, Layout::left, 9, 11);
}

TEST(Transfers, MoreThanTwoBillionElements) {
  if (ranks() != 2) GTEST_SKIP() << "once is enough";
  const Index total = (Index{1} << 31) + 11;
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, is_last() ? total : 0);
  const View<unsigned char*, Host> bytes("bytes", total), none;
  const auto each_mark = [&](auto f) {
    for (Index i = total - 1; i >= 0; i -= 1'000'003) f(bytes(i), 1 + i % 250);
  };
  if (rank() == 0) each_mark([](unsigned char& byte, Index mark) { byte = mark; });
  mpi::scatter(shards, Exec{}, 0, bytes, is_last() ? bytes : none);
  if (is_last()) each_mark([](unsigned char& byte, Index) { ++byte; });
  mpi::gather(shards, Exec{}, 0, is_last() ? bytes : none, bytes);
  each_mark([](unsigned char& byte, Index mark) { EXPECT_EQ(byte, mark + 1); });
}

TEST(Transfers, TheRootsPartMayBeItsSliceOfTheWhole) {
  const Shards shards(MPI_COMM_WORLD, 100);
  const auto whole = members<double>(Layout::left, rank(), 100, 2, 2);
  const Strided<double> part =
      Kokkos::subview(whole, std::pair(shards.begin(), shards.end()), ALL, ALL);
  mpi::scatter(shards, Exec{}, 0, whole, part);
  EXPECT_TRUE(entries(part) ==
              entries(members<double>(Layout::rows, shards.begin(), shards.size(), 2, 2)));
}

TEST(Transfers, Broadcast) {
  for (int root = 0; root < std::min(ranks(), 5); ++root) {
    const int n = root == 0 && ranks() < 8 ? 800 : 4;
    const auto matrix = members<double>(layouts[rank() % 5], rank(), 1, n, n);
    mpi::broadcast(Shards(MPI_COMM_WORLD, 0), Exec{}, root, matrix);
    EXPECT_TRUE(entries(matrix) == entries(members<double>(Layout::rows, root, 1, n, n)));
  }
}

TEST(Transfers, MisuseOnOneRankThrowsOnAllAndWritesNothing) {
  const Shards shards(MPI_COMM_WORLD, 10 * ranks());
  const auto whole = members<double>(Layout::rows, 0, shards.total(), 2, 2);
  const auto part = [&](int more_members, int more_rows) {
    return members<double>(Layout::rows, 5, 10 + (is_last() ? more_members : 0),
                           2 + (is_last() ? more_rows : 0), 2);
  };
  const auto too_long = part(1, 0);
  const std::string culprit = "on rank " + std::to_string(ranks() - 1);
  EXPECT_THAT([&] { mpi::scatter(shards, Exec{}, 0, whole, too_long); },
              is_refused_with("part (11, 2, 2)", culprit));
  EXPECT_TRUE(entries(too_long) == entries(part(1, 0)));
  EXPECT_THAT([&] { mpi::gather(shards, Exec{}, 0, part(0, 1), whole); },
              is_refused_with("part (10, 3, 2)", culprit));
  EXPECT_TRUE(entries(whole) == entries(members<double>(Layout::rows, 0, shards.total(), 2, 2)));
  EXPECT_THAT([&] { mpi::scatter(shards, Exec{}, 0, Strided<double>(), part(0, 0)); },
              is_refused_with("whole (0,"));
  EXPECT_THAT([&] { mpi::scatter(shards, Exec{}, is_last() ? ranks() : 0, whole, part(0, 0)); },
              is_refused_with("the root"));
  const Strided<double> turned(whole.data(), Kokkos::LayoutStride(10, 4, 2, 1, 2, 2));
  EXPECT_THAT([&] { mpi::scatter(shards, Exec{}, 0, whole, turned); }, is_refused_with("overlaps"));
  if (ranks() == 1) return;
  EXPECT_THAT([&] { mpi::broadcast(shards, Exec{}, 0, too_long); },
              is_refused_with("10 members", culprit));
  EXPECT_THAT(
      [&] {
        is_last() ? mpi::broadcast(shards, Exec{}, 0, View<int*>("ints", 2))
                  : mpi::broadcast(shards, Exec{}, 0, View<float*>("floats", 2));
      },
      is_refused_with("the type"));
}

TEST(Transfers, NeverMeetTheCallersMessages) {
  int received = -1, done = 0;
  MPI_Request wildcard = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &wildcard);
  expect_round_trip<float, Device, Device>(Shards(MPI_COMM_WORLD, ranks()), 0, Layout::rows,
                                           Layout::rows, 1, 1);
  MPI_Test(&wildcard, &done, MPI_STATUS_IGNORE);
  EXPECT_EQ(done, 0);
  const int own = rank();
  MPI_Send(&own, 1, MPI_INT, own, 0, MPI_COMM_WORLD);
  MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, own);
}

}  // namespace
}  // namespace test

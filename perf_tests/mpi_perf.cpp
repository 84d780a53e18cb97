// Times botrys::mpi, each part beside what it is held to. Run it on two or more ranks.
// Its one argument is the number of 4 x 4 systems to stream.
#include <sys/resource.h>

#include <botrys/botrys.hpp>
#include <botrys/mpi.hpp>
#include <cstdio>

#include "inputs.hpp"

namespace perf {
namespace {

namespace mpi = botrys::mpi;
using mpi::Shards;

int rank = 0;

/// The best of a few runs, in seconds, until the slowest rank is done.
template <class F>
double seconds(F f, int runs = 6) {
  double best = INFINITY;
  for (int run = 0; run < runs; ++run) {
    Kokkos::fence();
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    f();
    Kokkos::fence();
    MPI_Barrier(MPI_COMM_WORLD);
    best = std::min(best, MPI_Wtime() - start);
  }
  return best;
}

template <class F>
double seconds_on_one_rank(F f) {
  return seconds([&] {
    if (rank == 0) f();
  });
}

void print(const std::string& what, double ours, const char* other, double theirs) {
  if (rank == 0)
    std::printf("| %s | %.4g | %s | %.4g | %.2f |\n", what.c_str(), ours * 1e3, other, theirs * 1e3,
                theirs / ours);
}

Index members_in(Index megabytes, int n) { return (megabytes << 20) / (Index{8} * n * n); }

void time_in_place(int n) {
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, members_in(256, n));
  const auto a = random_batch<double>(Layout::rows, shards.size(), n, n),
             b = random_batch<double>(Layout::rows, shards.size(), n, 1),
             x = allocate<double>(Layout::rows, shards.size(), n, 1);
  const Kokkos::View<int*> info("info", shards.size());
  const auto on_its_own = [&] {
    botrys::solve(Exec{}, a, b, x, info);
    botrys::throw_if_failed(Exec{}, info);
  };
  const double together = seconds([&] {
    botrys::solve(Exec{}, a, b, x, info);
    mpi::throw_if_failed(shards, Exec{}, info);
  });
  const std::string what = "solve in place, n = " + std::to_string(n);
  print(what, together, "one shard on one rank", seconds_on_one_rank(on_its_own));
  print(what, together, "independent processes", seconds(on_its_own));
}

void time_transfers(Index megabytes, Layout layout) {
  constexpr int n = 8;
  const Shards shards(MPI_COMM_WORLD, members_in(megabytes, n));
  const auto whole = random_batch<double>(layout, rank == 0 ? shards.total() : 0, n, n),
             part = allocate<double>(layout, shards.size(), n, n);
  std::vector<double> bare_whole(whole.size(), 1), bare_part(part.size(), 1);
  std::vector<int> counts, starts;
  for (int r = 0; r < shards.ranks(); ++r) {
    counts.push_back(static_cast<int>(shards.size(r) * n * n));
    starts.push_back(static_cast<int>(shards.begin(r) * n * n));
  }
  const std::string what = " of " + std::to_string(megabytes) + " MiB, " + name(layout);
  const double scatter = seconds([&] { mpi::scatter(shards, Exec{}, 0, whole, part); });
  print("scatter" + what, scatter, "MPI_Scatterv", seconds([&] {
          MPI_Scatterv(bare_whole.data(), counts.data(), starts.data(), MPI_DOUBLE,
                       bare_part.data(), counts[rank], MPI_DOUBLE, 0, MPI_COMM_WORLD);
        }));
  const double gather = seconds([&] { mpi::gather(shards, Exec{}, 0, part, whole); });
  print("gather" + what, gather, "MPI_Gatherv", seconds([&] {
          MPI_Gatherv(bare_part.data(), counts[rank], MPI_DOUBLE, bare_whole.data(), counts.data(),
                      starts.data(), MPI_DOUBLE, 0, MPI_COMM_WORLD);
        }));
}

template <class Call>
void time_map(const std::string& name, int n, Call call) {
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, rank == 0 ? members_in(128, n) : 0);
  const auto a = random_batch<double>(Layout::rows, shards.size(), n, n, Kind::exponent);
  const auto result = random_batch<double>(Layout::rows, shards.size(), n, n);
  const double mapped =
      seconds([&] { mpi::map(shards, Exec{}, std::tuple(mpi::in(a), mpi::out(result)), call); });
  print("map of " + std::to_string(shards.total()) + ' ' + name + ", n = " + std::to_string(n),
        mapped, "one rank", seconds_on_one_rank([&] { call(Exec{}, a, result); }));
}

/// Each system has a dominant antidiagonal, and a solution of ones.
struct MakeSystems {
  template <class A, class B, class X>
  void operator()(Index first, A a, B b, X /*x*/) const {
    Kokkos::parallel_for(
        "produce", a.extent(0), KOKKOS_LAMBDA(int m) {
          const double small = static_cast<double>((first + m) & 1023) / 1024;
          for (int i = 0; i < 4; ++i) {
            for (int j = 0; j < 4; ++j) a(m, i, j) = i + j == 3 ? 4 : small;
            b(m, i) = 4 + 3 * small;
          }
        });
  }
};

struct CountWrong {
  Index& wrong;

  template <class A, class B, class X>
  void operator()(Index /*first*/, A /*a*/, B /*b*/, X x) const {
    Index count = 0;
    Kokkos::parallel_reduce(
        "consume", x.extent(0),
        KOKKOS_LAMBDA(int m, Index& sum) { sum += (x(m, 0) - 1) * (x(m, 0) - 1) < 1e-28 ? 0 : 1; },
        count);
    wrong += count;
  }
};

void time_stream(Index total) {
  Index wrong = 0;
  const double time = seconds(
      [&] {
        mpi::stream(
            Shards(MPI_COMM_WORLD, total), Exec{},
            std::tuple(mpi::each<double>(4, 4), mpi::each<double>(4), mpi::each<double>(4)),
            MakeSystems{}, [](const auto&... arguments) { botrys::solve(arguments...); },
            CountWrong{wrong});
      },
      1);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf(
      "Rank %d streamed its part of %.3g systems in %.3g s, %lld wrongly. Buffers: %.1f MiB. Peak "
      "resident: %ld MiB.\n",
      rank, static_cast<double>(total), time, static_cast<long long>(wrong),
      static_cast<double>(botrys::workspace_size(Exec{})) / (1 << 20), usage.ru_maxrss >> 10);
}

void time_all(Index streamed) {
  time_stream(streamed);
  if (rank == 0)
    std::printf("\n| botrys::mpi | ms | beside | ms | ratio |\n|---|--:|---|--:|--:|\n");
  for (const int n : {4, 22, 54}) time_in_place(n);
  for (const Index megabytes : {1, 16, 512}) time_transfers(megabytes, Layout::rows);
  time_transfers(512, Layout::left);
  for (const int n : {8, 22, 54, 89})
    time_map("expm", n, [](const auto&... arguments) { botrys::expm(arguments...); });
  for (const int n : {4, 22, 54})
    time_map("inverse", n, [](const auto&... arguments) { botrys::inverse(arguments...); });
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &perf::rank);
  Kokkos::initialize(argc, argv);
  perf::time_all(argc > 1 ? std::stoll(argv[1]) : 1'000'000'000);
  Kokkos::finalize();
  MPI_Finalize();
}

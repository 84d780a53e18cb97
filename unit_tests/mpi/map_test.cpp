// map, against the same calls on one rank.
#include <numeric>

#include "ranks.hpp"

namespace test {
namespace {

using testing::HasSubstr;

TEST(Map, GivesTheBitsOfOneRank) {
  int turn = 0;
  for (const auto& [total, n] : {std::pair{0, 2}, {3, 2}, {150, 5}, {29, 34}}) {
    const auto all = members<double>(Layout::rows, 0, total, n, n),
               exact = members<double>(Layout::rows, 0, total, n, n);
    botrys::expm(Exec{}, all, exact);
    for (const Shards& shards : ways_to_hold(total)) {
      for (const Index chunk : {0, 1, 4}) {
        const auto a =
            members<double>(layouts[(++turn + rank()) % 5], shards.begin(), shards.size(), n, n);
        const auto f = members<double>(layouts[turn / 2 % 5], 9, shards.size(), n, n);
        const View<int*> info("info", shards.size());
        Kokkos::deep_copy(info, 777);
        mpi::map(shards, Exec{}, std::tuple(mpi::in(a), mpi::out(f), mpi::out(info)),
                 [](const auto&... arguments) { botrys::expm(arguments...); }, {.chunk = chunk});
        EXPECT_TRUE(entries(f) == entries(exact, shards.begin(), shards.size())) << "turn " << turn;
        EXPECT_TRUE(entries(a) == entries(all, shards.begin(), shards.size()));
        EXPECT_THAT(elements(info), testing::Each(0));
      }
    }
  }
}

TEST(Map, WorksInPlaceAndTakesAnyEmptyView) {
  using T = Kokkos::complex<float>;
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, is_last() ? 50 : 0);
  const auto factor = [&](auto call) {
    const auto lu = is_last() ? members<T>(Layout::left, 0, 50, 6, 6) : Strided<T>();
    const auto pivots = is_last() ? View<int**>("pivots", 50, 6) : View<int**>();
    call(lu, pivots);
    return std::pair(entries(lu), elements(pivots));
  };
  const auto lu_factor = [](const auto&... arguments) { botrys::lu_factor(arguments...); };
  const auto alone = factor([&](auto lu, auto pivots) { lu_factor(Exec{}, lu, pivots); });
  const auto together = factor([&](auto lu, auto pivots) {
    mpi::map(shards, Exec{}, std::tuple(mpi::in_out(lu), mpi::out(pivots)), lu_factor,
             {.chunk = 3});
  });
  EXPECT_TRUE(together == alone);
}

/// The sum of `values` over the members that this rank works on.
double share_of(const Shards& shards, const View<double*>& values, const mpi::MapOptions& options) {
  double sum = 0;
  mpi::map(
      shards, Exec{}, std::tuple(mpi::in(values)),
      [&](const Exec&, const auto& chunk) {
        const auto own = elements(View<const double*>(chunk.data(), chunk.size()));
        sum = std::accumulate(own.begin(), own.end(), sum);
      },
      options);
  return sum;
}

TEST(Map, EvensOutCountsOrCosts) {
  for (const Shards& shards : ways_to_hold(Index{70'000} + ranks())) {
    std::vector<double> costs;
    for (Index m = shards.begin(); m < shards.end(); ++m)
      costs.push_back(m < 1000 ? 100 : m < 2000 ? 1 : 0);
    const auto cost = on_device(costs);
    EXPECT_NEAR(share_of(shards, on_device(std::vector(costs.size(), 1.0)), {}),
                70'000.0 / ranks() + 1, 1 + ranks() / 2.0);
    EXPECT_NEAR(share_of(shards, cost, {.cost = cost}), 101'000.0 / ranks(), 150);
  }
}

TEST(Map, WhatTheCallableLeavesUnwrittenIsNoResult) {
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, rank() == 0 ? ranks() : 0);
  const View<double*> result("result", shards.size());
  mpi::map(shards, Exec{}, std::tuple(mpi::out(result)), [](const auto&...) {});
  const auto values = elements(result);
  for (std::size_t m = 1; m < values.size(); ++m) EXPECT_TRUE(std::isnan(values[m]));
  EXPECT_EQ(values.size(), shards.size());
}

TEST(Map, AnExceptionOnOneRankThrowsOnAll) {
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, rank() == 0 ? 40 * ranks() : 0);
  const auto a = members<double>(Layout::rows, 0, shards.size(), 30, 30),
             f = members<double>(Layout::rows, 0, shards.size(), 30, 30);
  const auto before = entries(a);
  for (const int culprit : {0, ranks() - 1}) {
    const auto throwing = [&](auto error) {
      return [&, error] {
        mpi::map(shards, Exec{}, std::tuple(mpi::in(a), mpi::out(f)),
                 [&](const auto&... arguments) {
                   if (rank() == culprit)
                     throw error;  // NOLINT(misc-throw-by-value-catch-by-reference)
                   botrys::transpose(arguments...);
                 },
                 {.chunk = 2});
      };
    };
    EXPECT_THAT(throwing(std::logic_error("no luck")),
                testing::ThrowsMessage<std::runtime_error>(
                    HasSubstr("no luck (on rank " + std::to_string(culprit))));
    EXPECT_THAT(throwing(std::invalid_argument("botrys::mine")), is_refused_with("mine"));
    EXPECT_THAT(throwing(7), testing::Throws<std::runtime_error>());
  }
  EXPECT_TRUE(entries(a) == before);
}

TEST(Map, AFailureNamesItsIndexInTheWholeBatch) {
  for (const Shards& shards : ways_to_hold(60)) {
    for (const Index bad : {5, 58}) {
      const View<int**> info("info", shards.size(), 3);
      if (shards.owner(bad) == rank())
        Kokkos::deep_copy(Kokkos::subview(info, bad - shards.begin(), 1), 4);
      const auto check = [](const Exec& exec, const auto& chunk) {
        botrys::throw_if_failed(exec, chunk);
      };
      const auto is_that = [&](const botrys::Failure& failure) {
        return failure.summary().first == 3 * bad + 1 && failure.summary().code == 4;
      };
      const auto work = [&] {
        mpi::map(shards, Exec{}, std::tuple(mpi::in(info)), check, {.chunk = 2});
      };
      EXPECT_THAT(work, testing::Throws<botrys::Failure>(testing::Truly(is_that)));
      EXPECT_THAT(work, testing::ThrowsMessage<std::runtime_error>(
                            HasSubstr("matrix " + std::to_string(3 * bad + 1) + " failed")));
    }
  }
}

TEST(Map, RanksThatMakeDifferentCallsAllThrow) {
  const Shards shards(MPI_COMM_WORLD, 2 * Index{ranks()});
  const View<int*> whole("whole", shards.total()), part("part", 2);
  const auto nothing = [](const auto&...) {};
  const std::vector<std::pair<std::string, std::function<void()>>> calls{
      {"scatter", [&] { mpi::scatter(shards, Exec{}, 0, whole, part); }},
      {"gather", [&] { mpi::gather(shards, Exec{}, 0, part, whole); }},
      {"broadcast", [&] { mpi::broadcast(shards, Exec{}, 0, part); }},
      {"summarize", [&] { mpi::summarize(shards, Exec{}, part); }},
      {"throw_if_failed", [&] { mpi::throw_if_failed(shards, Exec{}, part); }},
      {"map", [&] { mpi::map(shards, Exec{}, std::tuple(mpi::in(part)), nothing); }},
      {"stream", [&] {
         mpi::stream(shards, Exec{}, std::tuple(mpi::each<int>()), nothing, nothing, nothing);
       }}};
  for (const auto& usual : calls) {
    for (const auto& other : calls) {
      if (ranks() == 1 || &usual == &other) continue;
      EXPECT_THAT((is_last() ? other : usual).second,
                  is_refused_with("same call", usual.first, other.first));
    }
    usual.second();  // the ranks are still in step
  }
  if (ranks() == 1) return;
  EXPECT_THAT([] { is_last() ? Shards::from_local(MPI_COMM_WORLD, 4) : Shards(MPI_COMM_WORLD, 4); },
              is_refused_with("same call", "from_local"));
}

TEST(Map, MisuseOnOneRankThrowsOnAll) {
  const Shards shards = Shards::from_local(MPI_COMM_WORLD, 4);
  const View<double**> a("a", 4, 2), wrong("wrong", is_last() ? 5 : 4, 2);
  const auto never = [](const auto&...) { ADD_FAILURE() << "the callable ran"; };
  EXPECT_THAT([&] { mpi::map(shards, Exec{}, std::tuple(mpi::in(a), mpi::out(wrong)), never); },
              is_refused_with("out (5, 2)"));
  EXPECT_THAT([&] { mpi::map(shards, Exec{}, std::tuple(mpi::in(a), mpi::out(a)), never); },
              is_refused_with("overlaps"));
  const auto with_costs = [&](const std::vector<double>& last) {
    return [&, last] {
      mpi::map(shards, Exec{}, std::tuple(mpi::in(a)), never,
               {.cost = on_device(is_last() ? last : std::vector(4, 1.0))});
    };
  };
  EXPECT_THAT(with_costs({1, 1, -1, 1}), is_refused_with(".cost(2)"));
  EXPECT_THAT(with_costs({1, NAN, 1, 1}), is_refused_with(".cost(1)"));
  EXPECT_THAT(with_costs({1, 1}), is_refused_with(".cost (2)"));
}

}  // namespace
}  // namespace test

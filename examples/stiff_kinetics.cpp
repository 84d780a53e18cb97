// Robertson's stiff kinetics, integrated for many cells wholly inside one team kernel. Each step is
// a two-stage Rosenbrock method (Verwer and others 1999), which factors I - gamma h J once and
// solves twice.
#include <botrys/in_kernel.hpp>
#include <cstdio>

namespace {

using Member = Kokkos::TeamPolicy<>::member_type;
template <class Shape>
using Scratch = Kokkos::View<Shape, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                             Kokkos::MemoryUnmanaged>;

constexpr int species = 3, steps = 4000;
constexpr double end_time = 40;

struct Cell {
  double y[species];

  KOKKOS_FUNCTION double rate(int i) const {
    const double slow = 0.04 * y[0] - 1e4 * y[1] * y[2], fast = 3e7 * y[1] * y[1];
    return i == 0 ? -slow : i == 1 ? slow - fast : fast;
  }

  KOKKOS_FUNCTION double jacobian(int i, int j) const {
    const double slow = j == 0 ? 0.04 : -1e4 * y[3 - j], fast = j == 1 ? 6e7 * y[1] : 0;
    return i == 0 ? -slow : i == 1 ? slow - fast : fast;
  }
};

struct Integrate {
  Kokkos::View<double* [species]> results;
  Kokkos::View<int*> info;

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    constexpr double gamma = 1.7071067811865475;
    const Scratch<double**> newton(team.team_scratch(0), species, species);
    const Scratch<double*> first(team.team_scratch(0), species),
        second(team.team_scratch(0), species);
    const Scratch<int*> pivots(team.team_scratch(0), species);
    const auto each_species = Kokkos::TeamVectorRange(team, species);
    Cell cell{{1, 0, 0}};
    int status = 0;
    double time = 0;
    for (int step = 1; step <= steps && status == 0; ++step) {
      const double part = 1.0 * step / steps, h = end_time * part * part * part - time;
      time += h;
      Kokkos::parallel_for(each_species, [&](int i) {
        for (int j = 0; j < species; ++j)
          newton(i, j) = (i == j ? 1 : 0) - gamma * h * cell.jacobian(i, j);
        first(i) = cell.rate(i);
      });
      botrys::team::lu_factor(team, newton, pivots);  // if it fails, so do the solves
      botrys::team::lu_solve(team, newton, pivots, first);
      Cell trial = cell;
      for (int i = 0; i < species; ++i) trial.y[i] += h * first(i);
      Kokkos::parallel_for(each_species, [&](int i) { second(i) = trial.rate(i) - 2 * first(i); });
      status = botrys::team::lu_solve(team, newton, pivots, second);
      for (int i = 0; i < species; ++i) cell.y[i] += h * (1.5 * first(i) + 0.5 * second(i));
      team.team_barrier();
    }
    Kokkos::parallel_for(each_species, [&](int i) { results(team.league_rank(), i) = cell.y[i]; });
    Kokkos::single(Kokkos::PerTeam(team), [&] { info(team.league_rank()) = status; });
  }
};

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int cells = 16;
  const Integrate kernel{decltype(kernel.results)("y", cells), Kokkos::View<int*>("info", cells)};
  const std::size_t bytes = Scratch<double**>::shmem_size(species, species) +
                            3 * Scratch<double*>::shmem_size(species) +
                            std::max(botrys::team::lu_factor_scratch<double>(species),
                                     botrys::team::lu_solve_scratch<double>(species));
  Kokkos::parallel_for(
      "robertson",
      Kokkos::TeamPolicy<>(cells, Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(bytes)),
      kernel);

  // The reference solution of Robertson's problem (1966) at t = 40, as the stiff test literature
  // gives it.
  constexpr double published[species] = {0.7158270687, 9.185534764e-6, 0.2841637457};
  const auto y = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, kernel.results);
  const auto info = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, kernel.info);
  bool agrees = true;
  for (int i = 0; i < species; ++i) {
    std::printf("y%d(40) = %.6e, published %.6e\n", i + 1, y(0, i), published[i]);
    for (int m = 0; m < cells; ++m)
      agrees &= info(m) == 0 && std::abs(y(m, i) / published[i] - 1) < 1e-5;
  }
  return agrees ? 0 : 1;
}

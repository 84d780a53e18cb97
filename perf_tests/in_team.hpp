// The kernel around a team's solve, the same for every contender.
#pragma once

#include "inputs.hpp"

namespace perf {

/// A has the layout of the scratch, and the solutions go to `other`.
template <class ScratchLayout, class Solve>
struct InTeam {
  template <class Shape>
  using Scratch =
      Kokkos::View<Shape, ScratchLayout, Exec::scratch_memory_space, Kokkos::MemoryUnmanaged>;

  Buffers d;

  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& member) const {
    const int n = d.n;
    const Index first = Index{member.league_rank()} * n;
    const Scratch<double**> a(member.team_scratch(0), n, n);
    const Scratch<double*> b(member.team_scratch(0), n);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, n * n), [&](int e) {
      a.data()[e] = static_cast<const double*>(d.a)[first * n + e];
    });
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, n),
                         [&](int i) { b(i) = static_cast<const double*>(d.b)[first + i]; });
    member.team_barrier();
    Solve{}(member, a, b);
    member.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, n),
                         [&](int i) { static_cast<double*>(d.other)[first + i] = b(i); });
  }

  void run(int threads) const {
    const std::size_t bytes = Scratch<double**>::shmem_size(d.n, d.n) +
                              Scratch<double*>::shmem_size(d.n) + Solve::scratch(d.n);
    Kokkos::parallel_for("perf",
                         Kokkos::TeamPolicy<>(static_cast<int>(d.count), threads)
                             .set_scratch_size(0, Kokkos::PerTeam(bytes)),
                         *this);
  }
};

template <class ScratchLayout, class Solve>
Run in_best_teams(Buffers d) {
  const InTeam<ScratchLayout, Solve> kernel{d};
  const auto with = [=](int threads) -> Run { return [=] { kernel.run(threads); }; };
  if (std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>) return with(1);
  std::pair<double, int> best{INFINITY, 0};
  for (const int threads : {32, 64, 128, 256})
    best = std::min(best, {best_time({d.count, with(threads), {}}), threads});
  return with(best.second);
}

}  // namespace perf

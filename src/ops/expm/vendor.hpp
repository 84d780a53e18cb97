// The exponential family on a vendor's GEMM; see rounds.hpp.
#pragma once

#include <botrys/detail/expm/team_engine.hpp>
#include "ops/expm/algorithms.hpp"

#include "backends/vendor/by_vendor.hpp"
#include "ops/expm/problem.hpp"
#include "ops/expm/team.hpp"

namespace botrys::detail::vendor {

template <class T, ExpmKind Kind>
struct Driver<FunctionProblem<T, Kind>> {
  FunctionProblem<T, Kind> problem;
  Index chunk;
  team::Round<T> room;

  template <class Exec>
  static Driver lay_out(const FunctionProblem<T, Kind>& problem, Arena& arena) {
    const Index entries = team_engine_entries(problem.n, Algorithm<Kind>::slots);
    const Index chunk = chunk_size<Exec>(
        problem.batch, entries * sizeof(T) + sizeof(team::Progress<T>) + 3 * sizeof(T*));
    return {problem,
            chunk,
            {.memory = arena.take<T>(chunk * entries),
             .progress = arena.take<team::Progress<T>>(chunk),
             .operands = arena.take<T*>(3 * chunk),
             .asked = arena.take<int>(1)}};
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    team::Round<T> round = room;
    round.first = steps.first;
    round.count = steps.count;
    for (;; round.begins = false) {
      steps.clear(round.asked, 1);
      team::run_round(steps.exec, steps.label, problem, round);
      const int products = steps.read(round.asked);
      if (products == 0) return;
      const int ld = static_cast<int>(round_up<Index>(problem.n, team_tile));
      Library<Exec, T>{steps.exec, products}.gemm(problem.n, ld, round.operands,
                                                  round.operands + round.count,
                                                  round.operands + 2 * round.count);
    }
  }
};

}  // namespace botrys::detail::vendor

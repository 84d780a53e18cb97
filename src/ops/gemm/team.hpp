// gemm and transpose for a team, at any size.
#pragma once

#include <botrys/detail/gemm/gemm.hpp>
#include <botrys/detail/teams/matrices.hpp>

#include "backends/team/by_team.hpp"
#include "ops/gemm/problem.hpp"

namespace botrys::detail::team {

template <class T>
struct Work<GemmProblem<T>> {
  GemmProblem<T> problem;

  Index size() const { return larger(problem.rows, problem.columns); }
  std::size_t bytes() const { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* /*memory*/) const {
    for_each_member(problem.batch, item, [&](Member member) {
      team.each(tile_count(problem), [&](Index tile) { do_tile(problem, member, tile); });
    });
  }
};

}  // namespace botrys::detail::team

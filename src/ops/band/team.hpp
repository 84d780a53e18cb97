// The banded calls (gbtrf, gbsv, gbtrs) for a team, at any size.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include "ops/band/members.hpp"

#include "backends/team/by_team.hpp"
#include "ops/band/problem.hpp"

namespace botrys::detail::team {

template <class T>
struct Work<BandLuProblem<T>> {
  BandLuProblem<T> problem;

  Index size() const { return problem.shape.below / 2; }
  std::size_t bytes() const {
    return problem.in_place ? sizeof(T) * problem.shape.rows() * problem.shape.n : 0;
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    for_each_member(problem.batch, item, [&](Member member) {
      factor_band_member(team, problem, member, static_cast<T*>(memory));
    });
  }
};

template <class T>
struct Work<BandSolveProblem<T>> {
  BandSolveProblem<T> problem;

  Index size() const { return problem.shape.below / 2; }

  std::size_t bytes() const {
    Arena arena;
    lay_out(arena);
    return arena.used();
  }

  struct Scratch {
    Matrix<T> factors;
    Matrix<int> pivots;
    Index width;
    Matrix<T> y;  ///< X may be B, so a solution waits here until it is known to be finite.
  };

  KOKKOS_FUNCTION Scratch lay_out(Arena& arena) const {
    const Index n = problem.shape.n, own = problem.prefactored() ? 0 : n;
    const Index width =
        larger<Index>(1, smaller<Index>(problem.columns, smaller<Index>(32, (1 << 20) / (n + 1))));
    return {{arena.take<T>(own * problem.shape.rows()), 1, problem.shape.rows()},
            {arena.take<int>(own), 1, 0},
            width,
            {arena.take<T>(n * width), width, 1}};
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    Arena arena(memory);
    const Scratch own = lay_out(arena);
    const BandShape shape = problem.shape;
    const Member source = problem.batch.source(item);
    const bool prefactored = problem.prefactored();
    const Matrix<const T> factors = prefactored ? problem.lu[source] : own.factors.read_only();
    const Matrix<const int> pivots = prefactored ? problem.pivots[source] : own.pivots.read_only();

    if (!prefactored) spread_band(team, problem.a, source, shape, own.factors);
    const bool sound =
        prefactored ? check_band_factors(team, shape, factors, pivots, status::not_finite) ==
                          status::success
                    : factor_band_soundly(team, shape, own.factors, own.pivots, problem.pivoting);
    if (!sound) return once(team, [&] { problem.doubts.raise(problem.batch, item); });

    for_each_member(problem.batch, item, [&](Member member) {
      team.each(own.width, [&](Index first) {
        const Matrix<T> y = own.y.from(0, first);
        for (Index j = first; j < problem.columns; j += own.width) {
          for (int i = 0; i < shape.n; ++i) y(i, 0) = problem.b[member](i, j);
          solve_band_column(problem, factors, pivots, y, TrueDivision{});
          const bool finite = all_finite(SerialTeam{}, y, shape.n, 1);
          for (int i = 0; finite && i < shape.n; ++i) problem.x[member](i, j) = y(i, 0);
          if (!finite) problem.doubts.raise(member, j);
        }
        if (first == 0) report(problem.info, member, status::success);
      });
    });
  }
};

}  // namespace botrys::detail::team

// The three GPU kernels of the solves. In each, a block stages its matrices, and one lane takes
// over any job that is out of the ordinary.
#pragma once

#include <botrys/algorithms/solo.hpp>

#include "gpu/register_lu.hpp"
#include "gpu/tile_factors.hpp"

namespace botrys::detail::gpu {

/// Stores the one column of a job, whose entry in row_of(i) is value(r, i).
template <class SomeGroup, class T, class RowOf, class Value>
BOTRYS_DEVICE void store_column(const SomeGroup& group, const SolveProblem<T>& problem, bool finite,
                                RowOf row_of, Value value) {
  const Member member = problem.batch.member(group.job, 0);
  if (!group.has_job || !member) return;
  const Matrix<T> x = problem.x[member];
  group.each_row([&](int r, int i) BOTRYS_LAMBDA {
    if (finite && group.within(i)) x(row_of(i), 0) = value(r, i);
  });
  if (group.lane == 0) conclude(problem, member, finite, 0);
}

template <class SomeGroup, class T>
BOTRYS_DEVICE void take_over_unless(bool ordinary, const SomeGroup& group,
                                    const SolveProblem<T>& problem) {
  sync_warp();
  if (group.has_job && !ordinary && group.lane == 0)
    solve_job(Solo{}, problem, group.job, group.scratch());
}

/// One column of B rides along with the elimination.
template <class T, tuning::GpuSolveClass Class>
struct FusedSolve : Group<T, Class> {
  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    const Group<T, Class> group(block, problem.n);
    group.start_load(problem.a, problem.batch);
    group.start_load_column(problem.b[problem.batch.source(group.job)]);
    finish_copies();
    group.transform(problem.a, problem.batch);
    RegisterLu<Group<T, Class>, Goal::one_column> lu(group);
    const bool ordinary = lu.factor();
    const bool finite = lu.back_substitute();
    if (ordinary) {
      store_column(
          group, problem, finite, [](int i) { return i; },
          [&](int, int i) BOTRYS_LAMBDA { return lu.unknown(i); });
    }
    take_over_unless(ordinary, group, problem);
  }
};

/// One column of B, by factors that are given.
template <class T, tuning::GpuSolveClass Class>
struct GivenSolve : Group<T, Class> {
  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    const Group<T, Class> group(block, problem.n);
    const Member source = problem.batch.source(group.job);
    group.stage.start_load(problem.a.stored, problem.batch, problem.n, problem.n,
                           problem.factors.shape());
    finish_copies();
    group.transform(problem.a, problem.batch);
    const TileFactors<Group<T, Class>> factors{group, problem.factors};
    const bool ordinary = factors.take_given(problem.pivots[source]);
    T x[Group<T, Class>::rows];
    group.each_row([&](int r, int i) BOTRYS_LAMBDA {
      x[r] = group.within(i) ? problem.b[source](factors.source_row(i), 0) : T{};
    });
    const bool finite = factors.solve_together(x);
    sync_warp();
    if (ordinary) {
      store_column(
          group, problem, finite, [&](int i) BOTRYS_LAMBDA { return factors.target_row(i); },
          [&](int r, int) BOTRYS_LAMBDA { return x[r]; });
    }
    take_over_unless(ordinary, group, problem);
  }
};

/// Any number of columns, and of members that share the matrix. Each lane takes whole columns. As
/// many lanes as have work share a member; the others move on to the job's next members.
template <class T, tuning::GpuSolveClass Class>
struct ManySolves : Group<T, Class> {
  using Own = Group<T, Class>;

  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    const Own group(block, problem.n);
    group.start_load(problem.a, problem.batch, problem.factors.shape());
    finish_copies();
    group.transform(problem.a, problem.batch);
    const TileFactors<Own> factors{group, problem.factors};
    bool ordinary = false;
    if (problem.factors.given) {
      ordinary = factors.take_given(problem.pivots[problem.batch.source(group.job)]);
    } else {
      RegisterLu<Own, Goal::columns> lu(group);
      ordinary = lu.factor();
      lu.publish_factors();
    }

    int sharing = 1;
    while (sharing < Own::G && sharing < problem.columns) sharing *= 2;
    const Index turns = problem.batch.turns();
    BOTRYS_ROLLED for (Index first = 0; first < turns; first += Own::G / sharing) {
      const Index turn = first + group.lane / sharing;
      const bool active = group.has_job && ordinary && turn < turns;
      solve_member(problem, factors, active ? problem.batch.member(group.job, turn) : Member{},
                   sharing);
    }
    take_over_unless(ordinary, group, problem);
  }

  static BOTRYS_DEVICE void solve_member(const SolveProblem<T>& problem,
                                         const TileFactors<Own>& factors, Member member,
                                         int sharing) {
    const int rank = factors.group.lane & (sharing - 1);
    const auto each_entry = [&](auto f) BOTRYS_LAMBDA {
      BOTRYS_UNROLL for (int i = 0; i < Own::N; ++i) {
        if (factors.group.within(i)) f(i);
      }
    };
    BOTRYS_ROLLED for (Index first = 0; first < problem.columns; first += sharing) {
      const Index column = first + rank;
      const bool active = member && column < problem.columns;
      T x[Own::N] = {};
      int finite = 1;
      if (active) {
        const Matrix<const T> b = problem.b.from_column(column)[member];
        each_entry([&](int i) BOTRYS_LAMBDA {
          const int row = factors.source_row(i);
          x[i] = problem.inverts ? from_real<T>(row == column ? 1 : 0) : b(row, 0);
        });
        finite = factors.solve_alone(x);
      }
      for (int bits = 1; bits < sharing; bits *= 2) finite &= exchange(finite, bits);
      sync_warp();
      if (active && finite) {
        const Matrix<T> out = problem.x.from_column(column)[member];
        each_entry([&](int i) BOTRYS_LAMBDA { out(factors.target_row(i), 0) = x[i]; });
      }
      if (!finite || first + sharing >= problem.columns) {
        if (member && rank == 0) conclude(problem, member, finite, first);
        member = {};
      }
    }
  }
};

}  // namespace botrys::detail::gpu

// The tridiagonal systems of a call, in which every column of every member is one, and how they get
// their statuses. The team algorithm solves again those that a kernel finds out of the ordinary.
#pragma once

#include <botrys/algorithms/team_band.hpp>

#include "gpu/lane_team.hpp"
#include "gpu/partition.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// What a system's flag says. A member has a flag too, which is set if any of its systems' is.
enum Flag : int { solved, to_be_redone, overflowed };

/// The systems of the members at some positions of the batch.
template <class T>
struct Systems {
  static constexpr int rows_per_leaf = tuning::gpu_tridiagonal_rows,
                       threads = tuning::gpu_tridiagonal_threads(sizeof(T));

  BandSolveProblem<T> problem;
  Index first = 0, members = 0;
  int leaves = 0, stretches = 0;  ///< Of each system.
  int share = 0, longer = 0;      ///< Each leaf has `share` rows, and the first `longer` one more.
  int per_block = 1;
  int* member_flags = nullptr;
  int* flags = nullptr;
  Segment<T>* segments = nullptr;  ///< Of the stretches.
  Joint<T>* joints = nullptr;

  BOTRYS_FUNCTION Index count() const { return members * problem.columns; }
  /// Whether one kernel does all, and needs no flags.
  BOTRYS_FUNCTION bool conclude_at_once() const {
    return problem.columns == 1 && !problem.shape.folded &&
           problem.shape.n <= tuning::gpu_redone_tridiagonal;
  }
  /// Where one block decides for a whole member, no kernel need clear the flags first.
  BOTRYS_FUNCTION bool sets_every_flag() const { return stretches == 1 && problem.columns == 1; }
  BOTRYS_FUNCTION Index segments_apart() const { return SegmentTree<T>::spread(stretches); }

  BOTRYS_DEVICE Index position_of(Index system) const {
    return problem.columns == 1 ? system : system / problem.columns;
  }
  BOTRYS_DEVICE Member member_of(Index system) const {
    return problem.batch.at(first + position_of(system));
  }
  BOTRYS_DEVICE Index column_of(Index system) const {
    return system - position_of(system) * problem.columns;
  }

  BOTRYS_DEVICE void flag(Index system, Flag value) const {
    flags[system] = value;
    member_flags[position_of(system)] = to_be_redone;
  }
};

/// Reports a run of members, and solves again those with a flag.
template <class T>
struct ConcludeSystems {
  static constexpr Index members = 256;

  Systems<T> all;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    const BandSolveProblem<T>& problem = all.problem;
    const Index first = job * members, count = smaller(members, all.members - first);
    const bool any_flag = team.max(count, [&](Index m) {
      if (const Member member = problem.batch.at(all.first + first + m))
        report(problem.info, member, status::success);
      return all.member_flags[first + m];
    }) != solved;
    for (Index m = first; any_flag && m < first + count; ++m) {
      const Member member = problem.batch.at(all.first + m);
      if (all.member_flags[m] == solved || !member) continue;
      Arena arena(memory);
      BandSolver<T> solver(problem, arena);
      solver.prepare(team, member);
      solver.solve(team, member, [&](Index column) {
        return all.flags[m * problem.columns + column] == to_be_redone;
      });
    }
  }
};

/// The same by a warp of the kernel itself, for systems of up to N rows that conclude_at_once().
/// It is shared memory, for the solution and a BandSolver.
template <class T, int N>
struct alignas(16) ConcludeInWarp {
  T x[N];
  std::byte solver_memory[N * (4 * sizeof(T) + sizeof(int)) + 2 * Arena::alignment];

  /// Each lane has a member, or none.
  BOTRYS_DEVICE void operator()(const BandSolveProblem<T>& problem, Member member, bool suspect) {
    if (member && !suspect) report(problem.info, member, status::success);
    BOTRYS_ROLLED for (unsigned due = lanes_where(member && suspect); due != 0; due &= due - 1) {
      const int lane = __ffs(due) - 1;
      redo(problem,
           {shuffle<warp_size>(member.outer, lane), shuffle<warp_size>(member.inner, lane)});
    }
  }

 private:
  BOTRYS_DEVICE void redo(const BandSolveProblem<T>& problem, Member member) {
    const auto team = LaneTeam<warp_size>::in_step(threadIdx.x);
    const int n = problem.shape.n;
    const Band<T>& a = problem.a;
    // With all that is known spelt out, the compiler drops most of the algorithm.
    const Band<T> band{a.upper,   a.diagonal, a.lower,      n,           1, 1,
                       a.by_rows, false,      a.transposed, a.conjugated};
    const BandSolveProblem<T> own{
        {},           band, {n, 1, 1, false}, {}, {}, problem.b, {x, 0, 0, 1, 0},
        problem.info, 1,    problem.pivoting};
    Arena arena(solver_memory);
    BandSolver<T>(own, arena).redo(team, member, 0);
    team.each(n, [&](int i) { problem.x[member](i, 0) = x[i]; });
  }
};

}  // namespace botrys::detail::gpu

// The tridiagonal and banded calls on a GPU. A tridiagonal solve has a kernel of its own. Any other
// band is factored by a few lanes, through a window of shared memory, and then solved by a thread
// for each column.
#include "ops/band/members.hpp"

#include "backends/gpu/gpu.hpp"
#include "backends/gpu/lane_team.hpp"
#include "backends/gpu/slots.hpp"
#include "backends/second_look/gpu.hpp"
#include "ops/band/gpu_gbtrs.hpp"
#include "ops/band/gpu_gtsv.hpp"
#include "ops/band/second_look.hpp"

namespace botrys::detail::gpu {

/// Calls f(team, work item, window), with G lanes and a window of `Size` entries for each work
/// item.
template <class T, int G, int Size>
struct WithWindow {
  static constexpr int threads = warp_size, slots = threads / G, blocks = 16;

  template <class F>
  static BOTRYS_DEVICE void run(const F& f, Block block) {
    __shared__ T windows[slots][Size + 4];
    const int slot = static_cast<unsigned>(block.thread) / G;
    if (slot < block.items)
      f(LaneTeam<G>::apart(block.thread), block.first_item + slot,
        BandWindow<T>{windows[slot], Size});
  }
};

/// Factors the members from `first` on.
template <class T>
struct FactorMembers {
  BandLuProblem<T> problem;
  Index first;
  T* spares;
  Index spare_entries;

  template <class Team>
  BOTRYS_DEVICE void operator()(const Team& team, Index m, BandWindow<T> window) const {
    if (const Member member = problem.batch.at(first + m))
      factor_band_member(team, problem, member, spares + m * spare_entries, window);
  }
};

/// Factors the matrices from `first` on into the workspace.
template <class T>
struct FactorMatrices {
  Batch batch;
  Band<T> a;
  BandShape shape;
  bool pivoting;
  Index first;
  Matrices<T> lu;
  Matrices<int> pivots;
  bool* sound;

  template <class Team>
  BOTRYS_DEVICE void operator()(const Team& team, Index m, BandWindow<T> window) const {
    const Member member = batch.at((first + m) * batch.per_matrix);
    spread_band(team, a, member ? member : Member{0, 0}, shape, lu[{0, m}]);
    const bool trusted =
        factor_band_soundly(team, shape, lu[{0, m}], pivots[{0, m}], pivoting, window);
    once(team, [&] { sound[m] = trusted; });
  }
};

/// Reports a run of members, and finalizes those that failed in place.
template <class T>
struct FinalizeInPlace {
  static constexpr Index members = 256;
  static constexpr int threads = warp_size, blocks = 16;

  RightHandSides<T> all;
  Statuses info;

  static BOTRYS_DEVICE void run(const FinalizeInPlace& self, Index block) {
    self.finalize(LaneTeam<warp_size>::in_step(threadIdx.x), block);
  }

  template <class Team>
  BOTRYS_DEVICE void finalize(const Team& team, Index item) const {
    const Index first = item * members, count = smaller(members, all.members - first);
    const bool any_failed = team.max(count, [&](Index m) {
      if (const Member member = all.batch.at(all.first + first + m))
        report(info, member, status::success);
      return all.in_place() ? all.failures[first + m] : 0;
    }) != 0;
    for (Index m = first; any_failed && m < first + count; ++m) {
      const int failure = all.failures[m];
      if (failure == 0) continue;
      const Member member = all.batch.at(all.first + m);
      int outcome = all.first_matrix >= 0
                        ? status::success
                        : check_band_factors(team, all.shape, all.lu[member], all.pivots[member],
                                             status::not_finite);
      if ((failure & all.bad_x) != 0) outcome = merge_status(outcome, status::overflow);
      if (outcome == status::success) {
        spoil_bad_columns(team, all.x[member], all.shape.n, all.columns);
      } else {
        fill_with_nan(team, all.x[member].transposed(), all.columns, all.shape.n);
      }
      once(team, [&] {
        report(info, member, (failure & all.bad_b) != 0 ? status::not_finite : outcome);
      });
    }
  }
};

namespace {

using T = BOTRYS_SCALAR;

template <class F>
void factor_each(const Target& target, BandShape shape, Index count, F f) {
  const auto with = [&]<class Kernel>(Kernel /*type*/) {
    launch_in_slots<Kernel>(target, f, count);
  };
  shape.rows() <= 8 && count > tuning::gpu_few_bands ? with(WithWindow<T, 8, 256>{})
                                                     : with(WithWindow<T, 32, 1024>{});
}

template <int K = 1>
void substitute(const Target& target, const RightHandSides<T>& all) {
  if constexpr (K < tuning::gpu_band_limit) {
    if (all.shape.below > K || all.shape.reach() > 2 * K) return substitute<2 * K>(target, all);
  }
  const Index blocks = ceil_div<Index>(all.count(), GbtrsKernel<T, K, true>::threads);
  if (all.batch.per_matrix == all.batch.size() && !all.batch.only) {
    launch<GbtrsKernel<T, K, true>>(target, all, {blocks});
  } else {
    launch<GbtrsKernel<T, K, false>>(target, all, {blocks});
  }
}

std::size_t gbsv(const Target& target, const BandSolveProblem<T>& problem) {
  const Batch& batch = problem.batch;
  const BandShape shape = problem.shape;
  const Index matrices = batch.size() / batch.per_matrix, entries = Index{shape.rows()} * shape.n;
  const Index chunk =
      problem.prefactored()
          ? matrices
          : tuning::chunk_size(matrices, entries * sizeof(T) + (shape.n + 1) * sizeof(int),
                               tuning::workspace_budget / 4 * 3);
  const Index held = problem.prefactored() ? 0 : chunk;
  const Index most_members =
      tuning::chunk_size(chunk * batch.per_matrix, sizeof(int), tuning::workspace_budget / 8);
  Arena arena(target.workspace);
  FactorMatrices<T> factor{batch,
                           problem.a,
                           shape,
                           problem.pivoting,
                           0,
                           {arena.take<T>(held * entries), 0, entries, 1, shape.rows()},
                           {arena.take<int>(held * shape.n), 0, shape.n, 1, 0},
                           arena.take<bool>(held)};
  RightHandSides<T> all{batch,
                        shape,
                        problem.prefactored() ? problem.lu : factor.lu.read_only(),
                        problem.prefactored() ? problem.pivots : factor.pivots.read_only(),
                        problem.b,
                        problem.x,
                        problem.columns,
                        0,
                        0,
                        -1,
                        factor.sound,
                        arena.take<int>(most_members),
                        problem.doubts};
  for (; !arena.measuring() && factor.first < matrices; factor.first += chunk) {
    const Index count = smaller(chunk, matrices - factor.first),
                end = (factor.first + count) * batch.per_matrix;
    if (!problem.prefactored()) {
      all.first_matrix = factor.first;
      factor_each(target, shape, count, factor);
    }
    for (all.first = factor.first * batch.per_matrix; all.first < end; all.first += most_members) {
      all.members = smaller(most_members, end - all.first);
      if (all.in_place()) clear(target, all.failures, all.members * sizeof(int));
      substitute(target, all);
      launch<FinalizeInPlace<T>>(target, FinalizeInPlace<T>{all, problem.info},
                                 {ceil_div(all.members, FinalizeInPlace<T>::members)});
    }
  }
  return arena.used();
}

}  // namespace

template <>
std::size_t run<"lane groups">(const Target& target, const BandLuProblem<T>& problem) {
  const Index size = problem.batch.size(),
              entries = problem.in_place ? Index{problem.shape.rows()} * problem.shape.n : 0;
  const Index chunk = problem.in_place ? tuning::chunk_size(size, entries * sizeof(T),
                                                            tuning::workspace_budget / 4 * 3)
                                       : size;
  FactorMembers<T> factor{problem, 0, reinterpret_cast<T*>(target.workspace), entries};
  for (; !target.measuring() && factor.first < size; factor.first += chunk)
    factor_each(target, problem.shape, smaller(chunk, size - factor.first), factor);
  return chunk * entries * sizeof(T);
}

template <>
std::size_t run<"gtsv">(const Target& target, const BandSolveProblem<T>& problem) {
  return solve_tridiagonal(target, problem);
}

template <>
std::size_t run<"lane groups">(const Target& target, const BandSolveProblem<T>& problem) {
  return gbsv(target, problem);
}

BOTRYS_GPU_SECOND_LOOK(BandLuProblem<T>)
BOTRYS_GPU_SECOND_LOOK(BandSolveProblem<T>)

}  // namespace botrys::detail::gpu

// The tridiagonal and banded calls on a GPU. A tridiagonal solve has a kernel of its own. Any other
// band is factored by a few lanes, through a window of shared memory, and then swept by a thread
// for each column.
#include <botrys/algorithms/team_band.hpp>

#include "gpu/band_sweeps.hpp"
#include "gpu/gpu.hpp"
#include "gpu/lane_team.hpp"
#include "gpu/slots.hpp"
#include "gpu/tridiagonal.hpp"

namespace botrys::detail::gpu {

/// Calls f(team, job, window), with G lanes and a window of `Size` entries for each job.
template <class T, int G, int Size>
struct WithWindow {
  static constexpr int threads = warp_size, slots = threads / G, blocks = 16;

  template <class F>
  static BOTRYS_DEVICE void run(const F& f, Block block) {
    __shared__ T windows[slots][Size + 4];
    const int slot = static_cast<unsigned>(block.thread) / G;
    if (slot < block.jobs)
      f(LaneTeam<G>::apart(block.thread), block.first_job + slot,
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
    const Member member = batch.at((first + m) * batch.span);
    spread_band(team, a, member ? member : Member{0, 0}, shape, lu[{0, m}]);
    const bool trusted =
        factor_band_soundly(team, shape, lu[{0, m}], pivots[{0, m}], pivoting, window);
    once(team, [&] { sound[m] = trusted; });
  }
};

/// Reports a run of members, and concludes those that failed in place.
template <class T>
struct ConcludeSides {
  static constexpr Index members = 256;

  Sides<T> all;
  Statuses info;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job) const {
    const Index first = job * members, count = smaller(members, all.members - first);
    const bool any_failed = team.max(count, [&](Index m) {
      if (const Member member = all.batch.at(all.first + first + m))
        report(info, member, status::success);
      return all.in_place() ? all.failures[first + m] : 0;
    }) != 0;
    for (Index m = first; any_failed && m < first + count; ++m) {
      const int failure = all.failures[m];
      if (failure == 0) continue;
      const Member member = all.batch.at(all.first + m);
      int outcome = all.first_matrix >= 0 ? status::success
                                          : judge_band(team, all.shape, all.lu[member],
                                                       all.pivots[member], status::not_finite);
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
void factor_each(const GpuSpace& exec, const std::string& label, BandShape shape, Index count,
                 F f) {
  const auto with = [&]<class Kernel>(Kernel /*type*/) {
    launch_in_slots<Kernel>(exec, label, f, count);
  };
  shape.rows() <= 8 && count > tuning::gpu_few_bands ? with(WithWindow<T, 8, 256>{})
                                                     : with(WithWindow<T, 32, 1024>{});
}

template <int K = 1>
void sweep(const GpuSpace& exec, const std::string& label, const Sides<T>& all) {
  if constexpr (K < tuning::gpu_band_limit) {
    if (all.shape.below > K || all.shape.reach() > 2 * K) return sweep<2 * K>(exec, label, all);
  }
  const Index blocks = ceil_div<Index>(all.count(), BandSweepKernel<T, K, true>::threads);
  if (all.batch.span == all.batch.size() && !all.batch.only) {
    launch<BandSweepKernel<T, K, true>>(exec, label, all, {blocks});
  } else {
    launch<BandSweepKernel<T, K, false>>(exec, label, all, {blocks});
  }
}

std::size_t factor_and_sweep(const GpuSpace& exec, const std::string& label,
                             const BandSolveProblem<T>& problem, std::byte* workspace) {
  const Batch& batch = problem.batch;
  const BandShape shape = problem.shape;
  const Index matrices = batch.size() / batch.span, entries = Index{shape.rows()} * shape.n;
  const Index chunk =
      problem.given()
          ? matrices
          : team::chunk_size(matrices, entries * sizeof(T) + (shape.n + 1) * sizeof(int),
                             tuning::workspace_budget / 4 * 3);
  const Index held = problem.given() ? 0 : chunk;
  const Index most_members =
      team::chunk_size(chunk * batch.span, sizeof(int), tuning::workspace_budget / 8);
  Arena arena(workspace);
  FactorMatrices<T> factor{batch,
                           problem.a,
                           shape,
                           problem.pivoting,
                           0,
                           {arena.take<T>(held * entries), 0, entries, 1, shape.rows()},
                           {arena.take<int>(held * shape.n), 0, shape.n, 1, 0},
                           arena.take<bool>(held)};
  Sides<T> all{batch,
               shape,
               problem.given() ? problem.lu : factor.lu.read_only(),
               problem.given() ? problem.pivots : factor.pivots.read_only(),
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
                end = (factor.first + count) * batch.span;
    if (!problem.given()) {
      all.first_matrix = factor.first;
      factor_each(exec, label, shape, count, factor);
    }
    for (all.first = factor.first * batch.span; all.first < end; all.first += most_members) {
      all.members = smaller(most_members, end - all.first);
      const team::Kernels<GpuSpace> runs{exec, label, 0,
                                         ceil_div(all.members, ConcludeSides<T>::members)};
      if (all.in_place()) runs.clear(all.failures, all.members);
      sweep(exec, label, all);
      runs.teams(0, ConcludeSides<T>{all, problem.info});
    }
  }
  return arena.used();
}

}  // namespace

template <>
std::size_t run(const GpuSpace& exec, const std::string& label, const BandLuProblem<T>& problem,
                std::byte* workspace) {
  const Index size = problem.batch.size(),
              entries = problem.in_place ? Index{problem.shape.rows()} * problem.shape.n : 0;
  const Index chunk = problem.in_place ? team::chunk_size(size, entries * sizeof(T),
                                                          tuning::workspace_budget / 4 * 3)
                                       : size;
  FactorMembers<T> factor{problem, 0, reinterpret_cast<T*>(workspace), entries};
  for (; workspace != nullptr && factor.first < size; factor.first += chunk)
    factor_each(exec, label, problem.shape, smaller(chunk, size - factor.first), factor);
  return larger(Arena::alignment, chunk * entries * sizeof(T));
}

template <>
std::size_t run(const GpuSpace& exec, const std::string& label, const BandSolveProblem<T>& problem,
                std::byte* workspace) {
  const bool partitions = !problem.given() && problem.a.is_tridiagonal() && problem.shape.n > 1;
  return partitions ? solve_tridiagonal(exec, label, problem, workspace)
                    : factor_and_sweep(exec, label, problem, workspace);
}

}  // namespace botrys::detail::gpu

// The tridiagonal and banded calls on a GPU. A tridiagonal solve has a kernel of its own. Any other
// band is factored in memory, by a thread or a warp, and then swept by a thread for each column.
#include "gpu/band_sweeps.hpp"
#include "gpu/gpu.hpp"
#include "gpu/tridiagonal.hpp"

namespace botrys::detail::gpu {

template <class F>
struct OnOneThread {
  F f;

  KOKKOS_FUNCTION void operator()(Index job) const { f(Solo{}, job); }
};

template <class T>
struct FactorMembers {
  BandLuProblem<T> problem;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
    if (const Member member = problem.batch.at(position)) factor_band_member(team, problem, member);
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
  int* verdicts;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index m) const {
    const Member member = batch.at((first + m) * batch.span);
    spread_band(team, a, member ? member : Member{0, 0}, shape, lu[{0, m}]);
    const int verdict = factor_and_judge(team, shape, lu[{0, m}], pivots[{0, m}], pivoting);
    once(team, [&] { verdicts[m] = verdict; });
  }
};

/// Reports a run of members, and fills those that failed with NaN.
template <class T>
struct ConcludeSides {
  static constexpr Index members = 256;

  Sides<T> all;
  Statuses info;
  const int* verdicts;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job) const {
    const Index first = job * members, count = smaller(members, all.members - first);
    const bool any_failed = team.max(count, [&](Index m) {
      if (const Member member = all.batch.at(all.first + first + m))
        report(info, member, status::success);
      return all.outcomes[first + m];
    }) != 0;
    for (Index m = first; any_failed && m < first + count; ++m) {
      if (all.outcomes[m] == 0) continue;
      const Member member = all.batch.at(all.first + m), holder = all.holder(all.first + m, member);
      const int of_factors =
          all.first_matrix >= 0
              ? verdicts[holder.inner]
              : judge_band(team, all.shape, all.lu[holder], all.pivots[holder], status::not_finite);
      fill_with_nan(team, all.x[member].transposed(), all.columns, all.shape.n);
      once(team, [&] {
        report(
            info, member,
            merge_status(of_factors, all.outcomes[m] == 2 ? status::not_finite : status::overflow));
      });
    }
  }
};

namespace {

using T = BOTRYS_SCALAR;

/// The bits are the same either way.
template <class F>
void on_threads_or_warps(const GpuSpace& exec, const std::string& label, Index count, F f) {
  if (count < tuning::gpu_band_threads_from)
    return team::Kernels<GpuSpace>{exec, label, 0, count}.teams(0, f);
  Kokkos::parallel_for(label, without_waiting(Range<GpuSpace>(exec, 0, count)), OnOneThread<F>{f});
}

template <int K = 1>
void sweep(const GpuSpace& exec, const std::string& label, const Sides<T>& all) {
  if constexpr (K < tuning::gpu_band_limit) {
    if (all.shape.below > K || all.shape.reach() > 2 * K) return sweep<2 * K>(exec, label, all);
  }
  launch_blocks<BandSweepKernel<T, K>>(
      exec, label, all, ceil_div<Index>(all.count(), BandSweepKernel<T, K>::threads));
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
  // Interleaved, since neighbouring threads have neighbouring matrices.
  FactorMatrices<T> factor{batch,
                           problem.a,
                           shape,
                           problem.pivoting,
                           0,
                           {arena.take<T>(held * entries), 0, 1, held, held * shape.rows()},
                           {arena.take<int>(held * shape.n), 0, 1, held, 0},
                           arena.take<int>(held)};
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
               arena.take<int>(most_members)};
  for (; !arena.measuring() && factor.first < matrices; factor.first += chunk) {
    const Index count = smaller(chunk, matrices - factor.first),
                end = (factor.first + count) * batch.span;
    if (!problem.given()) {
      all.first_matrix = factor.first;
      on_threads_or_warps(exec, label, count, factor);
    }
    for (all.first = factor.first * batch.span; all.first < end; all.first += most_members) {
      all.members = smaller(most_members, end - all.first);
      const team::Kernels<GpuSpace> runs{exec, label, 0,
                                         ceil_div(all.members, ConcludeSides<T>::members)};
      runs.clear(all.outcomes, all.members);
      sweep(exec, label, all);
      runs.teams(0, ConcludeSides<T>{all, problem.info, factor.verdicts});
    }
  }
  return arena.used();
}

}  // namespace

template <>
std::size_t run(const GpuSpace& exec, const std::string& label, const BandLuProblem<T>& problem,
                std::byte* workspace) {
  if (workspace != nullptr)
    on_threads_or_warps(exec, label, problem.batch.size(), FactorMembers<T>{problem});
  return Arena::alignment;
}

template <>
std::size_t run(const GpuSpace& exec, const std::string& label, const BandSolveProblem<T>& problem,
                std::byte* workspace) {
  const bool partitions = !problem.given() && problem.a.is_tridiagonal() && problem.shape.n > 1;
  return partitions ? solve_tridiagonal(exec, label, problem, workspace)
                    : factor_and_sweep(exec, label, problem, workspace);
}

}  // namespace botrys::detail::gpu

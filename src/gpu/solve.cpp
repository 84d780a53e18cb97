// solve on a GPU: a block stages its matrices, and each group of lanes factors one in registers.
#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_lu.hpp>

#include "gpu/gpu.hpp"
#include "gpu/launch.hpp"
#include "gpu/register_lu.hpp"
#include "gpu/stage.hpp"

namespace botrys::detail::gpu {
namespace {

/// One column of B rides along with the elimination. For `Many`, the factors are kept instead.
template <class T, tuning::GpuSolveClass Class, bool Many>
struct SolveKernel {
  static constexpr int N = Class.size, G = Class.lanes;
  using Lu = RegisterLu<T, Class.least, N, G, Many>;

  static constexpr int threads = Class.threads, slots = threads / G, blocks = Class.blocks;
  static constexpr int slot_stride = (N * Lu::pitch) | 1;

  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    __shared__ T tiles[slots * slot_stride];
    __shared__ int orders[slots][N | 1];
    const Stage<T, Class.least, N, Lu::pitch, slot_stride, slots, threads> stage{
        tiles, block.thread, block.first_job, block.jobs};
    stage.start_load(problem.a, problem.batch, problem.n);

    // A group without a job still keeps its warp whole, and works on whatever its tile holds.
    const int slot = static_cast<unsigned>(block.thread) / G,
              lane = static_cast<unsigned>(block.thread) % G;
    const bool has_job = slot < block.jobs;
    const Index job = block.first_job + (has_job ? slot : 0);
    Lu lu(stage.tile(slot), orders[slot], lane, problem.n);
    if constexpr (!Many) lu.stage_right_side(problem.b[problem.batch.source(job)]);
    finish_copies();
    lu.load(problem.conjugate);
    const bool ordinary = lu.factor();

    if constexpr (!Many) {
      const bool finite = lu.back_substitute();
      const Member member = problem.batch.member(job, 0);
      if (has_job && ordinary && member) {
        if (finite) lu.store_solution(problem.x[member]);
        if (lane == 0) conclude(problem, member, finite, 0);
      }
    } else {
      solve_columns(problem, lu, job, lane, has_job && ordinary);
    }

    sync_warp();
    if (has_job && !ordinary && lane == 0) {
      solve_job(Solo{}, problem, job, {stage.tile(slot), orders[slot], Lu::pitch});
    }
  }

  /// Each lane takes whole columns. As many lanes as have work share a member; the others move on
  /// to the job's next members.
  static BOTRYS_DEVICE void solve_columns(const SolveProblem<T>& problem, const Lu& lu, Index job,
                                          int lane, bool usable) {
    int sharing = 1;
    while (sharing < G && sharing < problem.columns) sharing *= 2;
    const int rank = lane & (sharing - 1);
    const Index turns = problem.batch.turns();
    BOTRYS_ROLLED for (Index turn = 0; turn < turns; turn += G / sharing) {
      const Index own_turn = turn + lane / sharing;
      Member member = usable && own_turn < turns ? problem.batch.member(job, own_turn) : Member{};
      BOTRYS_ROLLED for (Index first = 0; first < problem.columns; first += sharing) {
        const bool active = member && first + rank < problem.columns;
        T x[N] = {};
        if (active) lu.solve_column(problem.b.from_column(first + rank)[member], x);
        int finite = is_finite(x[0]);
        for (int bits = 1; bits < sharing; bits *= 2) finite &= exchange(finite, bits);
        sync_warp();
        if (active && finite) {
          const Matrix<T> out = problem.x.from_column(first + rank)[member];
          BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
            if (lu.within(i)) out(i, 0) = x[i];
          }
        }
        if (!finite || first + sharing >= problem.columns) {
          if (member && rank == 0) conclude(problem, member, finite, first);
          member = {};
        }
      }
    }
  }

  static BOTRYS_DEVICE void conclude(const SolveProblem<T>& problem, Member member, bool finite,
                                     Index first_column) {
    if (finite) {
      report(problem.info, member, status::success);
    } else {
      fail_solve(Solo{}, problem, member, first_column);
    }
  }
};

template <int Size>
using ForOneColumn =
    SolveKernel<BOTRYS_SCALAR, tuning::gpu_solve_class<BOTRYS_SCALAR>(Size, false), false>;
template <int Size>
using ForManyColumns =
    SolveKernel<BOTRYS_SCALAR, tuning::gpu_solve_class<BOTRYS_SCALAR>(Size, true), true>;

}  // namespace

template <class T>
void run(const GpuSpace& exec, const std::string& label, const SolveProblem<T>& problem) {
  if (problem.columns == 1 && problem.batch.span == 1) {
    launch_by_size<ForOneColumn>(exec, label, problem);
  } else {
    launch_by_size<ForManyColumns>(exec, label, problem);
  }
}

template void run(const GpuSpace&, const std::string&, const SolveProblem<BOTRYS_SCALAR>&);

}  // namespace botrys::detail::gpu

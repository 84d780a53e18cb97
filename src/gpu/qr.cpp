// qr and least_squares on a GPU: the team algorithms, by a few lanes, in shared memory.
#include <botrys/algorithms/team_least_squares.hpp>

#include "gpu/blocked/blocked.hpp"
#include "gpu/lane_team.hpp"
#include "gpu/slots.hpp"
#include "gpu/stage.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

/// For extents up to N, and jobs that take `Bytes` of shared memory.
template <int N, int Bytes, bool Alone = false>
struct Frame {
  static constexpr int G = Alone ? 1 : tuning::gpu_householder_lanes(N);
  static constexpr int threads =
      Bytes * (2 * warp_size / G) <= 12 * 1024 ? 2 * warp_size : warp_size;
  static constexpr int slots = threads / G, blocks = 512 / threads;
};

template <int N>
struct QrKernel : Frame<N, (2 * N + 1) * (N | 1) * sizeof(T), N <= tuning::gpu_solo_qr> {
  static BOTRYS_DEVICE void run(const QrProblem<T>& problem, Block block) {
    constexpr int G = QrKernel::G, slots = QrKernel::slots, pitch = N | 1,
                  stride = (2 * N + 1) * pitch;
    __shared__ T tiles[slots * stride];  // each has Q, R and a row of taus
    using BlockStage = Stage<T, 1, N, pitch, stride, slots, QrKernel::threads>;
    const BlockStage q{tiles, block.thread, block.first_job, block.jobs};
    const BlockStage r{tiles + N * pitch, block.thread, block.first_job, block.jobs};
    q.start_load(problem.a, problem.batch, problem.rows, problem.columns);
    finish_copies();
    const int slot = static_cast<unsigned>(block.thread) / G;
    const Matrix<T> own_q{q.tile(slot), pitch, 1}, own_r{r.tile(slot), pitch, 1};
    if (G == 1 && problem.rows == N && problem.columns == N) {
      in_registers(own_q, own_r);
    } else {
      qr_in_place(LaneTeam<G>::in_step(block.thread), own_q, own_r, problem.rows, problem.columns,
                  problem.inner, &own_r(N, 0));
    }
    __syncthreads();
    BOTRYS_ROLLED for (Index turn = 0, turns = problem.batch.turns(); turn < turns; ++turn) {
      q.store(problem.q, problem.batch, turn, problem.rows, problem.inner);
      r.store(problem.r, problem.batch, turn, problem.inner, problem.columns);
    }
  }

  static BOTRYS_DEVICE void in_registers(Matrix<T> q, Matrix<T> r) {
    if constexpr (QrKernel::G == 1) {
      const OneThread<true> thread;
      T entries[N * N], taus[N];
      const Matrix<T> a{entries, N, 1};
      copy_matrix(thread, q, a, N, N, a);
      qr_in_place(thread, a, r, N, N, N, taus);
      copy_matrix(thread, a, q, N, N, a);
    }
  }
};

constexpr int widest_block(int n) { return smaller(n, 4); }

template <int N>
constexpr int least_squares_bytes = LeastSquares<T>::bytes(N, N, widest_block(N)) +
                                    sizeof(T);  // to spread over banks

template <int N>
struct LeastSquaresKernel : Frame<N, least_squares_bytes<N>> {
  static constexpr int widest = widest_block(N);

  static BOTRYS_DEVICE void run(const LeastSquaresProblem<T>& problem, Block block) {
    constexpr int G = LeastSquaresKernel::G;
    __shared__ T memory[LeastSquaresKernel::slots][least_squares_bytes<N> / sizeof(T)];
    const int slot = static_cast<unsigned>(block.thread) / G;
    if (slot >= block.jobs) return;
    least_squares_job(LaneTeam<G>::apart(block.thread), problem, block.first_job + slot,
                      static_cast<int>(smaller<Index>(problem.columns, widest)), memory[slot]);
  }
};

template <int Size>
using QrFor = QrKernel<tuning::gpu_householder_size(Size)>;
template <int Size>
using LeastSquaresFor = LeastSquaresKernel<tuning::gpu_householder_size(Size)>;

}  // namespace

template <>
void run(const GpuSpace& exec, const std::string& label, const QrProblem<T>& problem) {
  launch_by_size<QrFor>(exec, label, problem, largest_extent(problem));
}

template <>
void run(const GpuSpace& exec, const std::string& label, const LeastSquaresProblem<T>& problem) {
  launch_by_size<LeastSquaresFor>(exec, label, problem, larger(problem.rows, problem.unknowns));
}

}  // namespace botrys::detail::gpu

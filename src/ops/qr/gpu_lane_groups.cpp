// geqrf and gelsy on a GPU: the team algorithms, by a few lanes, in shared memory.
#include <botrys/detail/qr/gelsy.hpp>

#include "backends/gpu/lane_team.hpp"
#include "backends/gpu/slots.hpp"
#include "backends/gpu/stage.hpp"
#include "ops/qr/problem.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

/// For extents up to N, and work items that take `Bytes` of shared memory.
template <int N, int Bytes, bool IsSerial = false>
struct Frame {
  static constexpr int G = IsSerial ? 1 : tuning::gpu_householder_lanes(N);
  static constexpr int threads =
      Bytes * (2 * warp_size / G) <= 12 * 1024 ? 2 * warp_size : warp_size;
  static constexpr int slots = threads / G, blocks = 512 / threads;
};

template <int N>
struct QrKernel : Frame<N, (2 * N + 1) * (N | 1) * sizeof(T), N <= tuning::gpu_serial_qr> {
  static BOTRYS_DEVICE void run(const QrProblem<T>& problem, Block block) {
    constexpr int G = QrKernel::G, slots = QrKernel::slots, ld = N | 1, stride = (2 * N + 1) * ld;
    __shared__ T tiles[slots * stride];  // each has Q, R and a row of taus
    using BlockStage = Stage<T, 1, N, ld, stride, slots, QrKernel::threads>;
    const BlockStage q{tiles, block.thread, block.first_item, block.items};
    const BlockStage r{tiles + N * ld, block.thread, block.first_item, block.items};
    q.start_load(problem.a, problem.batch, problem.rows, problem.columns);
    finish_copies();
    const int slot = static_cast<unsigned>(block.thread) / G;
    const Matrix<T> own_q{q.tile(slot), ld, 1}, own_r{r.tile(slot), ld, 1};
    if (G == 1 && problem.rows == N && problem.columns == N) {
      in_registers(own_q, own_r);
    } else {
      qr_in_place(LaneTeam<G>::in_step(block.thread), own_q, own_r, problem.rows, problem.columns,
                  problem.inner, &own_r(N, 0));
    }
    __syncthreads();
    BOTRYS_ROLLED for (Index sharer = 0, sharers = problem.batch.sharers(); sharer < sharers;
                       ++sharer) {
      q.store(problem.q, problem.batch, sharer, problem.rows, problem.inner);
      r.store(problem.r, problem.batch, sharer, problem.inner, problem.columns);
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
    if (slot >= block.items) return;
    least_squares_item(LaneTeam<G>::apart(block.thread), problem, block.first_item + slot,
                       static_cast<int>(smaller<Index>(problem.columns, widest)), memory[slot]);
  }
};

template <int Size>
using QrFor = QrKernel<tuning::gpu_householder_size(Size)>;
template <int Size>
using LeastSquaresFor = LeastSquaresKernel<tuning::gpu_householder_size(Size)>;

}  // namespace

template <>
std::size_t run<"lane groups">(const Target& target, const QrProblem<T>& problem) {
  return launch_by_size<QrFor>(target, problem, largest_extent(problem));
}

template <>
std::size_t run<"lane groups">(const Target& target, const LeastSquaresProblem<T>& problem) {
  return launch_by_size<LeastSquaresFor>(target, problem, larger(problem.rows, problem.unknowns));
}

}  // namespace botrys::detail::gpu

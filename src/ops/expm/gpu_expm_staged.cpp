// expm on a GPU: a block stages its matrices, exponentiates each where it lies, and stores them.
#include <botrys/detail/expm/expm.hpp>
#include <botrys/detail/expm/interleaved_engine.hpp>
#include "ops/expm/problem.hpp"

#include "backends/gpu/gpu.hpp"
#include "backends/gpu/slots.hpp"
#include "backends/gpu/stage.hpp"
#include "backends/second_look/gpu.hpp"
#include "ops/expm/gpu_tile_engine.hpp"
#include "ops/expm/second_look.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

/// One thread has a whole matrix in its registers. Each worker returns whether it doubts the
/// result.
template <class T, int N>
struct ThreadWorker {
  static constexpr int threads = 1, ld = N, slot_stride = (N * N) | 1;

  template <int Workers>
  static BOTRYS_DEVICE bool exponentiate_slot(T* slot, int /*worker*/, int /*thread*/, int /*n*/) {
    T entries[N * N], matrices[engine_matrices * N * N];
    RealOf<T> vectors[engine_vectors * N];
    InterleavedEngine<T, FixedSize<N>> engine{{}, matrices, vectors};
    StoredMatrix<T> a{entries};
    engine.each([&](auto at) BOTRYS_INLINED { a[at] = slot[at.index]; });
    const bool doubtful = scale_and_square(engine, a).faults.failed();
    engine.each([&](auto at) BOTRYS_INLINED { slot[at.index] = a[at]; });
    return doubtful;
  }
};

/// One or more warps share a matrix on the tensor cores.
template <class T, tuning::GpuTiling Tiling>
struct TileWorker {
  using Engine = TileEngine<T, Tiling>;
  static constexpr int threads = Tiling.warps() * warp_size, ld = Tiling.size + 2;
  static constexpr int slot_stride = Engine::slot_bytes / sizeof(T);

  /// The staged matrix and the operands of products take turns in the slot.
  template <int Workers>
  static BOTRYS_DEVICE bool exponentiate_slot(T* slot, int worker, int thread, int n) {
    static_assert(Tiling.warps() == 1 || Workers == 1,
                  "Several warps can only meet at the block's barrier.");
    __shared__ typename Engine::Shared shared[Workers];
    const auto staged = [slot](int i, int j) BOTRYS_INLINED -> T& { return slot[i * ld + j]; };
    Engine engine(shared[worker], slot, thread, n);
    auto a = engine.matrix(engine_matrices);
    engine.load(staged, a);
    const bool doubtful = scale_and_square(engine, a).faults.failed();
    engine.store(a, staged);
    return doubtful;
  }
};

template <class T, tuning::GpuExpmClass Class>
struct ExpmKernel {
  static constexpr int least = Class.tiling.least, size = Class.tiling.size;
  using Worker = std::conditional_t<Class.tiling.down == 0, ThreadWorker<T, size>,
                                    TileWorker<T, Class.tiling>>;
  static constexpr int threads = Class.threads, slots = Class.slots, blocks = Class.tiling.blocks;
  static constexpr int workers = threads / Worker::threads;

  static BOTRYS_DEVICE void run(const ExpmProblem<T>& problem, Block block) {
    __shared__ __align__(16) T tiles[slots * Worker::slot_stride];
    __shared__ bool doubtful[slots];
    const Stage<T, least, size, Worker::ld, Worker::slot_stride, slots, threads> stage{
        tiles, block.thread, block.first_item, block.items};
    stage.start_load(problem.a, problem.batch, problem.n, problem.n);
    finish_copies();

    const int worker = workers == 1 ? 0 : static_cast<unsigned>(block.thread) / Worker::threads;
    const int thread = static_cast<unsigned>(block.thread) % Worker::threads;
    bool any_doubt = false;
    BOTRYS_ROLLED for (int slot = worker; slot < block.items; slot += workers) {
      const bool doubt =
          Worker::template exponentiate_slot<workers>(stage.tile(slot), worker, thread, problem.n);
      if (thread == 0) doubtful[slot] = doubt;
      any_doubt |= doubt;
    }
    const bool* withheld = __syncthreads_or(any_doubt) != 0 ? doubtful : nullptr;

    const Index sharers = problem.batch.sharers();
    BOTRYS_ROLLED for (Index sharer = 0; sharer < sharers; ++sharer) {
      stage.store(problem.f, problem.batch, sharer, problem.n, problem.n, {}, withheld);
      if (block.thread >= block.items) continue;
      const Member member = problem.batch.member(block.first_item + block.thread, sharer);
      if (!member) continue;
      report(problem.info, member, status::success);
      if (doubtful[block.thread]) problem.doubts.raise(member);
    }
  }
};

template <int Size>
using KernelFor = ExpmKernel<T, tuning::gpu_expm_class<T>(Size)>;

}  // namespace

template <>
std::size_t run<"staged">(const Target& target, const ExpmProblem<T>& problem) {
  return launch_by_size<KernelFor>(target, problem, problem.n);
}

BOTRYS_GPU_SECOND_LOOK(FunctionOperands<T>)

}  // namespace botrys::detail::gpu

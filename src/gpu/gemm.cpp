// gemm and transpose on a GPU. A block stages A and B, and each thread forms a few entries of C,
// which then leaves through A's place. Memory is the limit, so this needs no tensor cores.
#include <botrys/algorithms/gemm.hpp>

#include "gpu/gpu.hpp"
#include "gpu/launch.hpp"
#include "gpu/stage.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuProductClass Class>
struct GemmKernel {
  static constexpr int N = Class.size, tile = Class.tile, side = N / tile;
  static constexpr int slots = Class.slots, threads = round_up(slots * side * side, warp_size);
  static constexpr int blocks = 512 / threads;
  static constexpr int pitch = N | 1, slot_stride = (N * pitch) | 1;
  using BlockStage = Stage<T, 1, N, pitch, slot_stride, slots, threads, false>;

  static BOTRYS_DEVICE void run(const GemmProblem<T>& problem, Block block) {
    __shared__ T tiles[2][slots * slot_stride];
    const BlockStage left{tiles[0], block.thread, block.first_job, block.jobs};
    const BlockStage right{tiles[1], block.thread, block.first_job, block.jobs};
    const int rows = static_cast<int>(problem.rows), columns = static_cast<int>(problem.columns),
              depth = static_cast<int>(problem.depth);
    left.start_load(problem.a, problem.batch, rows, depth);
    if (!problem.copies) right.start_load(problem.b, problem.batch, depth, columns);
    finish_copies();

    // A thread's entries are `side` apart, so that its neighbours read neighbouring ones.
    const unsigned thread = block.thread;
    const int slot = thread / (side * side), row = thread / side % side, column = thread % side;
    const bool active = slot < block.jobs;
    const auto each_entry = [&](auto f) BOTRYS_LAMBDA {
      BOTRYS_UNROLL for (int e = 0; e < tile * tile; ++e) {
        f(e, row + e / tile * side, column + e % tile * side);
      }
    };
    T* const a = left.tile(slot);
    const T* const b = right.tile(slot);

    if (problem.copies) {
      if (active && is_complex<T> && problem.conjugate_a) {
        each_entry([&](int, int i, int j)
                       BOTRYS_LAMBDA { a[i * pitch + j] = conjugate(a[i * pitch + j]); });
      }
    } else {
      T sums[tile * tile] = {};
      BOTRYS_UNROLL_BY_4 for (int k = 0; k < (active ? depth : 0); ++k) {
        each_entry([&](int e, int i, int j) BOTRYS_LAMBDA {
          sums[e] = add_product(sums[e], conjugate_if(problem.conjugate_a, a[i * pitch + k]),
                                conjugate_if(problem.conjugate_b, b[k * pitch + j]));
        });
      }
      __syncthreads();
      if (problem.reads_c()) {
        left.start_load(problem.c.read_only(), problem.batch, rows, columns);
        finish_copies();
      }
      each_entry([&](int e, int i, int j) BOTRYS_LAMBDA {
        if (active)
          a[i * pitch + j] =
              problem.combine(sums[e], [&]() BOTRYS_LAMBDA { return a[i * pitch + j]; });
      });
    }
    __syncthreads();
    left.store(problem.c, problem.batch, 0, rows, columns);
  }
};

/// In LayoutLeft, shared memory holds too few large matrices to use whole sectors of memory. Here
/// neighbouring threads read neighbouring members instead, through the cache.
struct InterleavedGemm {
  static constexpr int slots = 128 / sizeof(T), threads = 256, blocks = 2;

  static BOTRYS_DEVICE void run(const GemmProblem<T>& problem, Block block) {
    const unsigned thread = block.thread, tiles = tile_count(problem);
    const int slot = thread % slots;
    const Member member =
        slot < block.jobs ? problem.batch.member(block.first_job + slot, 0) : Member{};
    BOTRYS_ROLLED for (unsigned tile = thread / slots; member && tile < tiles;
                       tile += threads / slots) {
      do_tile(problem, member, tile);
    }
  }
};

template <int Size>
using KernelFor = GemmKernel<tuning::gpu_product_class<T>(Size)>;

}  // namespace

template <>
void run(const GpuSpace& exec, const std::string& label, const GemmProblem<T>& problem) {
  const int n = static_cast<int>(std::max({problem.rows, problem.columns, problem.depth}));
  const bool interleaved =
      problem.a.interleaved() && problem.c.interleaved() &&
      (problem.copies || problem.b.interleaved() || problem.b.inner_stride == 0);
  if (interleaved && n >= tuning::gpu_interleaved_gemm_from) {
    launch<InterleavedGemm>(exec, label, problem);
  } else {
    launch_by_size<KernelFor>(exec, label, problem, n);
  }
}

}  // namespace botrys::detail::gpu

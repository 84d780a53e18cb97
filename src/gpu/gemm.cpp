// gemm and transpose on a GPU. A block stages A and B, and each thread forms a few entries of C,
// which then leaves through A's place. Memory is the limit, so this needs no tensor cores.
#include "gpu/gpu.hpp"
#include "gpu/slots.hpp"
#include "gpu/stage.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuProductClass Class>
struct GemmKernel {
  static constexpr int N = Class.size, tile = Class.tile, side = N / tile;
  static constexpr int slots = Class.slots, threads = round_up(slots * side * side, warp_size);
  static constexpr int blocks = larger(1, 512 / threads);
  static constexpr int pitch = N | 1, slot_stride = (N * pitch) | 1;
  static constexpr std::size_t bytes = 2 * sizeof(T) * slots * slot_stride;
  using BlockStage = Stage<T, 1, N, pitch, slot_stride, slots, threads, false>;

  static BOTRYS_DEVICE void run(const GemmProblem<T>& problem, Block block) {
    T* const tiles = reinterpret_cast<T*>(shared_memory());
    const BlockStage left{tiles, block.thread, block.first_job, block.jobs};
    const BlockStage right{tiles + slots * slot_stride, block.thread, block.first_job, block.jobs};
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

template <int Size>
using Solid = GemmKernel<tuning::gpu_product_class<T>(Size, 1)>;
template <int Size>
using Interleaved =
    GemmKernel<tuning::gpu_product_class<T>(Size, tuning::gpu_interleaved_bytes / sizeof(T))>;

}  // namespace

template <>
void run(const GpuSpace& exec, const std::string& label, const GemmProblem<T>& problem) {
  const int n = static_cast<int>(std::max({problem.rows, problem.columns, problem.depth}));
  bool has_room = false;
  with_size<tuning::gpu_limit>(n, [&]<int N>(Constant<N> /*size*/) {
    has_room = Interleaved<N>::bytes <= device_of(exec).shared_bytes;
  });
  if (has_room && (problem.a.interleaved() || problem.c.interleaved())) {
    launch_by_size<Interleaved>(exec, label, problem, n);
  } else {
    launch_by_size<Solid>(exec, label, problem, n);
  }
}

}  // namespace botrys::detail::gpu

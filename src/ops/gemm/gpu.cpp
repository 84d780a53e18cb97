// gemm and transpose on a GPU. A block stages A and B, and each thread forms a few entries of C,
// which then leaves through A's place. Memory is the limit, so this needs no tensor cores.
#include "backends/gpu/gpu.hpp"
#include <algorithm>
#include "backends/gpu/slots.hpp"
#include "backends/gpu/stage.hpp"
#include "ops/gemm/problem.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

template <tuning::GpuProductClass Class>
struct GemmKernel {
  static constexpr int N = Class.size, tile = Class.tile, side = N / tile;
  static constexpr int slots = Class.slots, threads = round_up(slots * side * side, warp_size);
  static constexpr int blocks = larger(1, 512 / threads);
  static constexpr int ld = N | 1, slot_stride = (N * ld) | 1;
  static constexpr std::size_t bytes = 2 * sizeof(T) * slots * slot_stride;
  using BlockStage = Stage<T, 1, N, ld, slot_stride, slots, threads, false>;

  static BOTRYS_DEVICE void run(const GemmProblem<T>& problem, Block block) {
    T* const tiles = reinterpret_cast<T*>(shared_memory());
    const BlockStage left{tiles, block.thread, block.first_item, block.items};
    const BlockStage right{tiles + slots * slot_stride, block.thread, block.first_item,
                           block.items};
    const int rows = static_cast<int>(problem.rows), columns = static_cast<int>(problem.columns),
              depth = static_cast<int>(problem.depth);
    left.start_load(problem.a, problem.batch, rows, depth);
    if (!problem.copies) right.start_load(problem.b, problem.batch, depth, columns);
    finish_copies();

    // A thread's entries are `side` apart, so that its neighbours read neighbouring ones.
    const unsigned thread = block.thread;
    const int slot = thread / (side * side), row = thread / side % side, column = thread % side;
    const bool active = slot < block.items;
    const auto each_entry = [&](auto f) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int e = 0; e < tile * tile; ++e) {
        f(e, row + e / tile * side, column + e % tile * side);
      }
    };
    T* const a = left.tile(slot);
    const T* const b = right.tile(slot);

    if (problem.copies) {
      if (active && is_complex<T> && problem.conjugate_a) {
        each_entry([&](int, int i, int j)
                       BOTRYS_INLINED { a[i * ld + j] = conjugate(a[i * ld + j]); });
      }
    } else {
      T sums[tile * tile] = {};
      BOTRYS_UNROLL_BY_4 for (int k = 0; k < (active ? depth : 0); ++k) {
        each_entry([&](int e, int i, int j) BOTRYS_INLINED {
          sums[e] = add_product(sums[e], conjugate_if(problem.conjugate_a, a[i * ld + k]),
                                conjugate_if(problem.conjugate_b, b[k * ld + j]));
        });
      }
      __syncthreads();
      if (problem.reads_c()) {
        left.start_load(problem.c.read_only(), problem.batch, rows, columns);
        finish_copies();
      }
      each_entry([&](int e, int i, int j) BOTRYS_INLINED {
        if (active)
          a[i * ld + j] = problem.combine(sums[e], [&]() BOTRYS_INLINED { return a[i * ld + j]; });
      });
    }
    __syncthreads();
    left.store(problem.c, problem.batch, 0, rows, columns);
  }
};

template <int Size>
using Contiguous = GemmKernel<tuning::gpu_product_class<T>(Size, 1)>;
template <int Size>
using Interleaved =
    GemmKernel<tuning::gpu_product_class<T>(Size, tuning::gpu_interleaved_bytes / sizeof(T))>;

}  // namespace

template <>
std::size_t run<"shared memory">(const Target& target, const GemmProblem<T>& problem) {
  const int n = static_cast<int>(std::max({problem.rows, problem.columns, problem.depth}));
  bool has_room = false;
  with_size<tuning::gpu_limit>(n, [&]<int N>(Constant<N> /*size*/) {
    has_room = Interleaved<N>::bytes <= target.device.shared_bytes;
  });
  if (has_room && (problem.a.interleaved() || problem.c.interleaved())) {
    return launch_by_size<Interleaved>(target, problem, n);
  } else {
    return launch_by_size<Contiguous>(target, problem, n);
  }
}

}  // namespace botrys::detail::gpu

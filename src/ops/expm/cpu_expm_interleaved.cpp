// expm with one matrix in each SIMD lane. It does so little for each byte that it takes whole
// packs.
#include <botrys/detail/expm/expm.hpp>

#include "backends/cpu/interleaved_loader.hpp"
#include "backends/second_look/cpu.hpp"
#include "ops/expm/cpu_interleaved_engines.hpp"
#include "ops/expm/cpu_kernel.hpp"
#include "ops/expm/second_look.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

static int expm_interleaved(const ExpmProblem<T>& problem, ItemRange items, Arena& arena) {
  constexpr int w = width<T>;
  const int n = problem.n;
  const int size =
      pack_size<T>(sizeof(T) * n * n, problem.a.interleaved() || problem.f.interleaved());
  const InterleavedLoader<T> a(arena, problem.a, n, n, {n, 1, n * n}),
      f(arena, problem.f, n, n, {n, 1, n * n});
  auto* lanes = arena.take<Wide<T>>(size / w * n * n);
  const auto product = Product<T>::in_lanes(n, n, n);
  Prefetcher prefetcher;
  const AnySizeEngine<T> general{{n, product, prefetcher},
                                 arena.take<Wide<T>>(engine_matrices * n * n),
                                 arena.take<Vector<T>>(engine_vectors * n)};
  const auto queue = [&](Member next) {
    a.prefetch(prefetcher, problem.a[next].data, size);
    f.prefetch(prefetcher, problem.f[next].data, size);
  };
  for_each_pack(problem.batch, items, size, prefetcher, queue, [&](Index first, int count) {
    a.load(problem.a, Pack(problem.batch, first, count, 0), lanes);
    Slots failed = 0;

    for (int slot = 0; slot < count; slot += w) {
      const auto doubtful = with_interleaved_engine<engine_matrices, T, 1>(
          general, [entries = lanes + slot / w * n * n](auto& engine) BOTRYS_INLINED {
            StoredMatrix<Wide<T>> group{entries};
            return scale_and_square(engine, group).faults.failed();
          });
      failed |= Slots{lane_bits(doubtful)} << slot;
    }
    for_each_sharer(problem.batch, first, count, [&](Pack& pack) {
      pack.doubt(problem.doubts, failed);
      f.store(lanes, pack, problem.f);
      pack.report_success(problem.info);
    });
  });
  return size;
}

BOTRYS_CPU_KERNEL("interleaved", ExpmProblem<T>,
                  FunctionKernel<expm_interleaved, width<T>, ExpmProblem<T>>)
BOTRYS_CPU_SECOND_LOOK(FunctionOperands<T>)

}  // namespace botrys::detail::cpu

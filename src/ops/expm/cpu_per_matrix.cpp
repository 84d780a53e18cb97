// The exponential family one matrix at a time, with SIMD along its rows.
#include "ops/expm/team_accessor.hpp"

#include "backends/cpu/row_copies.hpp"
#include "ops/expm/cpu_kernel.hpp"
#include "ops/expm/cpu_per_matrix_engine.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;

template <ExpmKind Kind>
[[gnu::noinline]] void do_item(const FunctionProblem<T, Kind>& problem, Index item,
                               const PerMatrixEngine<T>& engine) {
  run_algorithm<tuning::cpu_vector_cost>(problem, item, engine, SerialTeam{},
                                         round_up(problem.n, width<T>));
}

}  // namespace

/// Interleaved matrices cannot be read as vectors, and pass through copies, a pack at a time.
template <class Problem>
int run_per_matrix(const Problem& problem, ItemRange items, Arena& arena) {
  constexpr ExpmKind Kind = Problem::kind;
  const int n = problem.n,
            outputs = problem.f.data == nullptr ? 0 : problem.last - problem.first + 1;
  const bool paired = Kind == ExpmKind::frechet;
  Batch batch = problem.batch;
  const bool copied =
      !batch.only && batch.outer == 1 && (problem.a.interleaved() || problem.f.interleaved());
  const bool shared = batch.per_matrix > 1;
  if (copied && shared) {  // neighbours are stored together, so each pack becomes one work item
    items = {0, items.end * batch.inner};
    batch = {1, batch.inner};
  }
  const int size = copied ? pack_size<T>(2 * sizeof(T) * n * n, true) : 1;
  Prefetcher prefetcher;
  const PerMatrixEngine<T> engine(arena, n, Algorithm<Kind>::slots, prefetcher);
  // A turns into the first F, and B into G. Those of a doubtful member go back as they came.
  const RowCopies<T> main(arena, n, copied ? size * larger(outputs, 1) : 0),
      pair(arena, n, copied && paired ? size : 0);
  const auto queue = [&](Member next) {
    main.prefetch(prefetcher, problem.a, next, size);
    if (paired) main.prefetch(prefetcher, problem.b, next, size);
    for (int k = 0; k < outputs; ++k)
      main.prefetch(prefetcher, problem.f_at(k).read_only(), next, size);
    if (paired) main.prefetch(prefetcher, problem.g.read_only(), next, size);
  };
  for_each_pack(batch, items, size, prefetcher, queue, [&](Index first, int count) {
    if (!copied) return do_item(problem, first, engine);
    const Pack pack(batch, first, count, 0);
    Problem own = part_of(problem, first, count);
    if (!shared) {
      main.load({problem.a}, pack);
      own.a = main.all().read_only();
    }
    if (outputs > 0) own.f = main.all();
    own.f_step = size * main.all().inner_stride;
    if (paired) {
      pair.load({problem.b}, pack);
      own.b = (own.g = pair.all()).read_only();
    }
    for (Index item = 0; item < own.batch.items(); ++item) do_item(own, item, engine);
    for (int k = 0; k < outputs; ++k) main.from(k * size).store(pack, problem.f_at(k));
    if (paired) pair.store(pack, problem.g);
  });
  return shared ? 1 : size;
}

#define BOTRYS_INSTANTIATE(Problem)           \
  BOTRYS_CPU_KERNEL("per matrix", Problem<T>, \
                    FunctionKernel<run_per_matrix<Problem<T>>, 1, Problem<T>>)
BOTRYS_INSTANTIATE(ExpmProblem)
BOTRYS_FOR_EACH_RELATIVE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::cpu

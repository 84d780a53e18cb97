// The exponential family one matrix at a time, with SIMD along its rows.
#include <botrys/algorithms/team_port.hpp>

#include "cpu/function_kernels.hpp"
#include "cpu/row_copies.hpp"
#include "cpu/rows_engine.hpp"
#include "instantiate.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;

template <Function Kind>
[[gnu::noinline]] void do_job(const FunctionProblem<T, Kind>& problem, Index job,
                              const RowsEngine<T>& engine) {
  run_recipe<tuning::cpu_vector_cost>(problem, job, engine, Solo{}, round_up(problem.n, width<T>));
}

}  // namespace

/// Interleaved matrices cannot be read as vectors, and pass through copies, a pack at a time.
template <class Problem>
int run_by_rows(const Problem& problem, JobRange jobs, Arena& arena) {
  constexpr Function Kind = Problem::kind;
  const int n = problem.n,
            outputs = problem.f.data == nullptr ? 0 : problem.last - problem.first + 1;
  const bool paired = Kind == Function::frechet;
  Batch batch = problem.batch;
  const bool copied =
      !batch.only && batch.outer == 1 && (problem.a.interleaved() || problem.f.interleaved());
  const bool shared = batch.span > 1;
  if (copied && shared) {  // neighbours are stored together, so each pack becomes one job
    jobs = {0, jobs.end * batch.inner};
    batch = {1, batch.inner};
  }
  const int size = copied ? pack_size<T>(2 * sizeof(T) * n * n, true) : 1;
  Prefetcher prefetcher;
  const RowsEngine<T> engine(arena, n, Recipe<Kind>::slots, prefetcher);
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
  for_each_pack(batch, jobs, size, prefetcher, queue, [&](Index first, int count) {
    if (!copied) return do_job(problem, first, engine);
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
    for (Index job = 0; job < own.batch.jobs(); ++job) do_job(own, job, engine);
    for (int k = 0; k < outputs; ++k) main.from(k * size).store(pack, problem.f_at(k));
    if (paired) pair.store(pack, problem.g);
  });
  return shared ? 1 : size;
}

#define BOTRYS_INSTANTIATE(T, Problem) \
  template int run_by_rows(const Problem<T>&, JobRange, Arena&);
BOTRYS_FOR_EACH_FUNCTION(BOTRYS_INSTANTIATE, T)

}  // namespace botrys::detail::cpu

// expm one matrix at a time, with SIMD along its rows.
#include "cpu/expm_kernels.hpp"
#include "cpu/rows_engine.hpp"

#include <botrys/algorithms/expm.hpp>
#include <botrys/algorithms/team_matrices.hpp>

namespace botrys::detail::cpu {
namespace {

template <class T>
[[gnu::noinline]] int exponentiate_operand(const RowsEngine<T>& engine) {
  auto a = engine.operand();
  return exponentiate(engine, a);
}

/// For operands whose rows or columns can be read as vectors.
template <class T>
int run_directly(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena) {
  ExpmPacks<T> packs(problem, 1, arena);
  const RowsEngine<T> engine(arena, problem.n, packs.prefetcher());
  packs.for_each(jobs, [&](Index job, int /*count*/) {
    engine.load(problem.a[problem.batch.source(job)]);
    const int code = exponentiate_operand(engine);
    for_each_member(problem.batch, job, [&](Member member) {
      engine.store(problem.f[member]);
      report(problem.info, member, code);
    });
  });
  return 1;
}

/// Any other layout passes through lanes, a pack at a time, into a row-major copy and back.
template <class T>
int run_on_copies(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena) {
  const int n = problem.n;
  const int size = pack_size<T>(2 * sizeof(T) * n * n, true);
  ExpmPacks<T> packs(problem, size, arena);
  const RowsEngine<T> engine(arena, n, packs.prefetcher());
  auto* lanes = arena.take<Wide<T>>(size / width<T> * n * n);
  const Matrices<T> copies{arena.take<T>(size * n * n), 0, n * n, n, 1};
  const Matrices<const T> sources{copies.data, 0, n * n, n, 1};
  const LanesLoader<T> copier(arena, copies, n, n, packs.layout());
  packs.for_each(jobs, [&](Index first, int count) {
    packs.load(first, count, lanes);
    copier.store(lanes, Pack(count), copies);
    Slots failed = 0;
    int codes[max_pack];
    for (int slot = 0; slot < count; ++slot) {
      engine.load(sources[{0, slot}]);
      codes[slot] = exponentiate_operand(engine);
      failed |= Slots{codes[slot] != status::success} << slot;
      engine.store(copies[{0, slot}]);
    }
    copier.load(sources, Pack(count), lanes);
    packs.store(first, count, lanes, failed, codes);
  });
  return size;
}

}  // namespace

template <class T>
int expm_by_rows(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena) {
  return problem.a.has_solid_lines() && problem.f.has_solid_lines()
             ? run_directly(problem, jobs, arena)
             : run_on_copies(problem, jobs, arena);
}

template int expm_by_rows(const ExpmProblem<BOTRYS_SCALAR>&, JobRange, Arena&);

}  // namespace botrys::detail::cpu

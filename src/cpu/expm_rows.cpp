// expm one matrix at a time, with SIMD along its rows.
#include "cpu/expm_kernels.hpp"
#include "cpu/row_copies.hpp"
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

}  // namespace

/// Operands whose rows or columns cannot be read as vectors pass through copies, a pack at a time.
template <class T>
int expm_by_rows(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena) {
  const Batch& batch = problem.batch;
  const int n = problem.n;
  const bool direct = problem.a.has_solid_lines() && problem.f.has_solid_lines();
  const int size = direct ? 1 : pack_size<T>(2 * sizeof(T) * n * n, true);
  Prefetcher prefetcher;
  const RowsEngine<T> engine(arena, n, prefetcher);
  const RowCopies<T> copies(arena, n, direct ? 0 : size);
  const auto queue = [&](Member next) {
    copies.prefetch(prefetcher, problem.a, next, size);
    copies.prefetch(prefetcher, problem.f.read_only(), next, size);
  };
  for_each_pack(batch, jobs, size, prefetcher, queue, [&](Index first, int count) {
    const Pack sources(batch, first, count, 0);
    if (!direct) copies.load({problem.a}, sources);
    for (int slot = 0; slot < count; ++slot) {
      engine.load(direct ? problem.a[sources[slot]] : copies[slot].read_only());
      const int code = exponentiate_operand(engine);
      if (!direct) engine.store(copies[slot]);
      for_each_member(batch, first + slot, [&](Member member) {
        if (direct) engine.store(problem.f[member]);
        report(problem.info, member, code);
      });
    }
    if (!direct)
      for_each_turn(batch, first, count, 0,
                    [&](const Pack& pack) { copies.store(pack, problem.f); });
  });
  return size;
}

template int expm_by_rows(const ExpmProblem<BOTRYS_SCALAR>&, JobRange, Arena&);

}  // namespace botrys::detail::cpu

// The dense solves (gesv, getrs, potrs, trsm) up to n = 32 on a GPU. A block stages its matrices in
// shared memory, and a few lanes of a warp take each.

#include "ops/lu/gpu_getrf_registers.hpp"
#include "ops/solve/gpu_trsm_registers.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::gpu {
namespace {

/// Stores the one column of a work item if it is sound. Its entry in row_of(i) is x[r].
template <class SomeGroup, class T, class RowOf>
BOTRYS_DEVICE void store_column(const SomeGroup& group, const SolveProblem<T>& problem, bool sound,
                                RowOf row_of, const T (&x)[SomeGroup::rows]) {
  const Member member = problem.batch.member(group.item, 0);
  if (!group.has_item || !member) return;
  const Matrix<T> out = problem.x[member];
  group.each_row([&](int r, int i) BOTRYS_INLINED {
    if (sound && group.within(i)) out(row_of(i), 0) = x[r];
  });
  if (group.lane != 0) return;
  report(problem.info, member, status::success);
  if (!sound) problem.doubts.raise(member, 0);
}

/// One column of B is fused with the elimination.
template <class T, tuning::GpuSolveClass Class>
struct FusedSolve : Group<T, Class> {
  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    const Group<T, Class> group(block, problem.n);
    group.start_load(problem.a, problem.batch);
    group.start_load_column(problem.b[problem.batch.source(group.item)]);
    finish_copies();
    group.transform(problem.a, problem.batch);
    RegisterLu<Group<T, Class>, Goal::one_column> lu(group);
    lu.factor();
    const bool finite = lu.back_substitute();
    T x[Group<T, Class>::rows];
    group.each_row([&](int r, int i) BOTRYS_INLINED { x[r] = lu.unknown(group.clamped(r, i)); });
    store_column(
        group, problem, lu.finish() && finite, [](int i) { return i; }, x);
  }
};

/// One column of B, by precomputed factors.
template <class T, tuning::GpuSolveClass Class>
struct PrefactoredSolve : Group<T, Class> {
  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    const Group<T, Class> group(block, problem.n);
    const Member source = problem.batch.source(group.item);
    group.stage.start_load(problem.a.stored, problem.batch, problem.n, problem.n,
                           problem.factors.shape());
    finish_copies();
    group.transform(problem.a, problem.batch);
    const TileFactors<Group<T, Class>> factors{group, problem.factors};
    const bool in_range = factors.take_prefactored(problem.pivots[source]);
    T x[Group<T, Class>::rows];
    group.each_row([&](int r, int i) BOTRYS_INLINED {
      x[r] = group.within(i) ? problem.b[source](factors.source_row(i), 0) : T{};
    });
    const bool finite = factors.solve_together(x);
    sync_warp();
    store_column(
        group, problem, in_range && finite,
        [&](int i) BOTRYS_INLINED { return factors.target_row(i); }, x);
  }
};

/// Any number of columns, and of members that share the matrix. Each lane takes whole columns. As
/// many lanes as have work share a member; the others move on to the work item's next members.
template <class T, tuning::GpuSolveClass Class>
struct ManySolves : Group<T, Class> {
  using Own = Group<T, Class>;

  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Block block) {
    const Own group(block, problem.n);
    group.start_load(problem.a, problem.batch, problem.factors.shape());
    finish_copies();
    group.transform(problem.a, problem.batch);
    const TileFactors<Own> factors{group, problem.factors};
    bool sound = false;
    if (problem.factors.prefactored) {
      sound = factors.take_prefactored(problem.pivots[problem.batch.source(group.item)]);
    } else {
      RegisterLu<Own, Goal::columns> lu(group);
      lu.factor();
      sound = lu.finish();
    }
    if (group.has_item && !sound && group.lane == 0)
      problem.doubts.raise(problem.batch, group.item);

    int sharing = 1;
    while (sharing < Own::G && sharing < problem.columns) sharing *= 2;
    const Index sharers = problem.batch.sharers();
    BOTRYS_ROLLED for (Index first = 0; first < sharers; first += Own::G / sharing) {
      const Index sharer = first + group.lane / sharing;
      if (!group.has_item || !sound || sharer >= sharers) break;
      if (const Member member = problem.batch.member(group.item, sharer))
        solve_member(problem, factors, member, sharing);
    }
  }

  static BOTRYS_DEVICE void solve_member(const SolveProblem<T>& problem,
                                         const TileFactors<Own>& factors, Member member,
                                         int sharing) {
    const int rank = factors.group.lane & (sharing - 1);
    const auto each_entry = [&](auto f) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int i = 0; i < Own::N; ++i) {
        if (factors.group.within(i)) f(i);
      }
    };
    if (rank == 0) report(problem.info, member, status::success);
    BOTRYS_ROLLED for (Index column = rank; column < problem.columns; column += sharing) {
      T x[Own::N] = {};
      const Matrix<const T> b = problem.b.from_column(column)[member];
      each_entry([&](int i) BOTRYS_INLINED {
        const int row = factors.source_row(i);
        x[i] = problem.inverts ? from_real<T>(row == column ? 1 : 0) : b(row, 0);
      });
      if (factors.solve_alone(x)) {
        const Matrix<T> out = problem.x.from_column(column)[member];
        each_entry([&](int i) BOTRYS_INLINED { out(factors.target_row(i), 0) = x[i]; });
      } else {
        problem.doubts.raise(member, column);
      }
    }
  }
};

using T = BOTRYS_SCALAR;
using tuning::GpuWork;

template <int Size>
using Fused = FusedSolve<T, tuning::gpu_solve_class<T>(Size, GpuWork::fused_solve)>;
template <int Size>
using Prefactored =
    PrefactoredSolve<T, tuning::gpu_solve_class<T>(Size, GpuWork::prefactored_solve)>;
template <int Size>
using Many = ManySolves<T, tuning::gpu_solve_class<T>(Size, GpuWork::many_solves)>;

}  // namespace

template <>
std::size_t run<"registers">(const Target& target, const SolveProblem<T>& problem) {
  return launch_by_size<Fused>(target, problem, problem.n);
}

template <>
std::size_t run<"registers, prefactored">(const Target& target, const SolveProblem<T>& problem) {
  return launch_by_size<Prefactored>(target, problem, problem.n);
}

template <>
std::size_t run<"registers, many rhs">(const Target& target, const SolveProblem<T>& problem) {
  return launch_by_size<Many>(target, problem, problem.n);
}

}  // namespace botrys::detail::gpu

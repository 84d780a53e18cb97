// Block-tridiagonal calls as sequences of dense ones, each over the whole batch.
#pragma once

#include "ops/block_tridiagonal/statuses.hpp"

#include "backends/team/steps.hpp"
#include "ops/gemm/problem.hpp"
#include "ops/lu/problem.hpp"
#include "ops/solve/problem.hpp"
#include "runtime/call.hpp"

namespace botrys::detail {

/// The dense calls, which run or else only measure.
template <class Exec, class T>
struct DenseSteps {
  Target<Exec> target;
  Path path;
  Batch batch;
  int n;
  std::size_t bytes = 0;

  template <class Problem>
  void take(const Problem& problem) {
    bytes = std::max(bytes, launch(target, problem, path));
  }

  /// c -= a b
  void subtract(Matrices<const T> a, bool conjugated, Matrices<T> b, Matrices<T> c, Index columns) {
    const GemmProblem<T> product{{batch.outer, batch.inner, batch.only},
                                 a,
                                 b.read_only(),
                                 c,
                                 n,
                                 columns,
                                 n,
                                 from_real<T>(-1),
                                 from_real<T>(1),
                                 conjugated,
                                 false,
                                 false};
    take(product);
  }

  void factor(Matrices<T> a, Matrices<int> pivots) {
    take(LuProblem<T>{batch, {a.read_only()}, a, pivots, {}, {}, {}, n});
  }

  void solve(Matrices<const T> lu, Matrices<const int> pivots, Op op, Matrices<T> x,
             Index columns) {
    const auto [factors, turned, conjugated] = form_of(SolveKind::lu, {.op = op});
    take(SolveProblem<T>{batch,
                         {turned ? lu.transposed() : lu, {}, conjugated},
                         x.read_only(),
                         x,
                         {},
                         columns,
                         n,
                         factors,
                         pivots});
  }
};

/// The order of the dense calls for a problem. Its Before leaves its After a note for each member:
/// the binade of the largest entry of an input that is overwritten.
template <class Problem>
struct Sequence;

/// The back end that runs a Sequence, with the dense kernels of one path.
template <Path DensePath>
struct InDenseSteps {
  static constexpr const char* name = "dense steps";
  static constexpr Path path = DensePath;
  template <class Exec>
  static constexpr bool runs_on = path == Path::vendor
                                      ? has_vendor<Exec>
                                      : path == Path::team || (path == Path::gpu) == is_gpu<Exec>;

  template <class Exec, class Problem>
  static std::size_t run(const Target<Exec>& target, const Problem& whole) {
    return run_sequence(target, whole, path);
  }
};

template <class Exec, template <class> class Problem, class T>
std::size_t run_sequence(const Target<Exec>& target, const Problem<T>& whole, Path path) {
  using Own = Sequence<Problem<T>>;
  constexpr Index most_members = Index{1} << 21;
  const int n = whole.a.n,
            blocks = target.measuring() ? smaller(2, whole.a.blocks) : whole.a.blocks;
  Arena arena(target.workspace);
  auto* notes = arena.take<std::int16_t>(smaller(whole.batch.size(), most_members));
  const std::string label = target.measuring() ? "" : target.label();

  DenseSteps<Exec, T> dense{target.beyond(arena.used()), path, {}, n};
  Problem<T> part = whole;
  for (Index first = 0; first < whole.batch.size(); first += part.batch.size()) {
    dense.batch = part.batch = whole.batch.part(first, most_members);
    const team::Steps<Exec> steps{target.exec, label, 0, part.batch.size()};
    if (!target.measuring()) steps.teams(n, typename Own::Before{part, notes});
    Own::run(part, dense, blocks);
    if (!target.measuring()) steps.teams(n, typename Own::After{part, notes});
  }
  return arena.used() + dense.bytes;
}

/// Block LU without interchanges between block rows.
template <class T>
struct Sequence<BlockLuProblem<T>> {
  using Problem = BlockLuProblem<T>;

  struct Before {
    Problem p;
    std::int16_t* in_a;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = p.batch.at(position);
      if (!member) return;
      const int largest = largest_in_blocks(team, p.a, member);
      once(team, [&] { in_a[position] = static_cast<std::int16_t>(largest); });
    }
  };

  template <class Dense>
  static void run(const Problem& problem, Dense& dense, int blocks) {
    const auto& [batch, a, diagonal, upper, pivots, info] = problem;
    for (int k = 0; k < blocks; ++k) {
      if (k > 0) dense.subtract(a.lower[k], false, upper[k - 1], diagonal[k], a.n);
      dense.factor(diagonal[k], pivots[k]);
      if (k + 1 < blocks)
        dense.solve(diagonal[k].read_only(), pivots[k].read_only(), Op::none, upper[k], a.n);
    }
  }

  /// A failure stays in the factors, as a pivot that is zero or NaN, so that no solve uses them.
  struct After {
    Problem p;
    const std::int16_t* in_a;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = p.batch.at(position);
      if (!member) return;
      const int outcome = is_finite_binade<T>(in_a[position]) ? check(team, member, in_a[position])
                                                              : status::not_finite;
      once(team, [&] {
        report(p.info, member, outcome);
        const int n = p.a.n, step = outcome - 1;
        if (outcome > 0) p.diagonal[step / n][member](step % n, step % n) = T{};
        if (outcome == status::inaccurate) p.diagonal[0][member](0, 0) = not_a_number<T>();
      });
    }

    template <class Team>
    KOKKOS_FUNCTION int check(const Team& team, Member member, int largest) const {
      const int of_pivots = check_pivots(team, p.a, member, status::overflow);
      if (of_pivots != status::success) return of_pivots;
      if (blocks_have_grown(team, p.a, member, largest)) return status::inaccurate;
      const int step = first_noisy_pivot(team, p.a, {p.pivots.first.read_only(), p.pivots.stride},
                                         member, largest);
      return step < p.a.blocks * p.a.n ? step + 1 : status::success;
    }
  };
};

template <class T>
struct Sequence<BlockSolveProblem<T>> {
  struct Before {
    BlockSolveProblem<T> p;
    std::int16_t* in_b;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = p.batch.at(position);
      if (!member) return;
      const int largest = largest_in_blocks(team, p.b, member, 0, p.a.blocks, p.a.n, p.columns);
      once(team, [&] {
        in_b[position] = static_cast<std::int16_t>(largest);
        report(p.info, member, status::success);
      });
      team.each(p.a.blocks, p.a.n, [&](Index k, Index i) {
        for (Index j = 0; j < p.columns; ++j) p.x[k][member](i, j) = p.b[k][member](i, j);
      });
    }
  };

  template <class Dense>
  static void run(const BlockSolveProblem<T>& problem, Dense& dense, int blocks) {
    const Op op = problem.op;
    const BlockRows<T>& a = problem.a;
    const bool turned = op != Op::none;
    // In the transpose, U comes first.
    const auto pass_on = [&](int from, int to) {
      const Blocks<const T>& side = (to > from) != turned ? a.lower : a.upper;
      dense.subtract(turned ? side[from].transposed() : side[to], op == Op::adjoint,
                     problem.x[from], problem.x[to], problem.columns);
    };
    const auto divide = [&](int k) {
      dense.solve(a.diagonal[k], problem.pivots[k], op, problem.x[k], problem.columns);
    };
    for (int k = 0; k < blocks; ++k) {
      if (k > 0) pass_on(k - 1, k);
      if (!turned) divide(k);
    }
    for (int k = blocks - 1; k >= 0; --k) {
      if (k + 1 < blocks) pass_on(k + 1, k);
      if (turned) divide(k);
    }
  }

  struct After {
    BlockSolveProblem<T> p;
    const std::int16_t* in_b;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = p.batch.at(position);
      if (!member) return;
      const int in_x = largest_in_blocks(team, p.x, member, 0, p.a.blocks, p.a.n, p.columns);
      if (!is_finite_binade<T>(in_x))
        fail_block_solve(team, p, member, is_finite_binade<T>(in_b[position]));
    }
  };
};

}  // namespace botrys::detail

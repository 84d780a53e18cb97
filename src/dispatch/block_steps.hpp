// Block-tridiagonal calls as sequences of dense ones, each over the whole batch.
#pragma once

#include <botrys/algorithms/block_tridiagonal.hpp>

#include "dispatch/launch.hpp"
#include "team/kernels.hpp"

namespace botrys::detail {

/// The dense steps. Each is handed to `take`, which measures it or runs it.
template <class Exec, class T, class Take>
struct Steps {
  const Exec& exec;
  Path path;
  Batch batch;
  int n;
  Take take;

  /// c -= a b
  void subtract(Matrices<const T> a, bool conjugated, Matrices<T> b, Matrices<T> c,
                Index columns) const {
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
    take(Launch(exec, product, product_path<Exec>(path, larger<Index>(n, columns))));
  }

  void factor(Matrices<T> a, Matrices<int> pivots) const {
    take(Launch(exec, LuProblem<T>{batch, {a.read_only()}, a, pivots, {}, {}, {}, n}, path));
  }

  void solve(Matrices<const T> lu, Matrices<const int> pivots, Op op, Matrices<T> x,
             Index columns) const {
    const auto [factors, turned, conjugated] = form_of(SolveKind::lu, {.op = op});
    take(Launch(exec,
                SolveProblem<T>{batch,
                                {turned ? lu.transposed() : lu, {}, conjugated},
                                x.read_only(),
                                x,
                                {},
                                columns,
                                n,
                                factors,
                                pivots},
                path));
  }
};

/// Runs Sequence::steps(steps) between its before() and after().
template <class Exec, class T, class Sequence>
struct InSteps {
  const Exec& exec;
  Path path;
  Sequence sequence;

  template <class Take>
  void each_step(int blocks, Take take) const {
    sequence.steps(
        Steps<Exec, T, Take>{exec, path, sequence.problem.batch, sequence.problem.a.n, take},
        blocks);
  }

  std::size_t workspace_bytes() const {
    std::size_t bytes = 0;
    each_step(smaller(2, sequence.problem.a.blocks),
              [&](const auto& launch) { bytes = std::max(bytes, launch.workspace_bytes()); });
    return bytes;
  }

  void run(const char* call, std::byte* workspace) const {
    const std::string label = label_of(call, path);
    const team::Kernels<Exec> kernels{exec, label, 0, sequence.problem.batch.size()};
    kernels.teams(sequence.problem.a.n, typename Sequence::Before{sequence.problem});
    each_step(sequence.problem.a.blocks, [&](const auto& launch) { launch.run(call, workspace); });
    kernels.teams(sequence.problem.a.n, typename Sequence::After{sequence.problem});
  }
};

template <class T>
struct Factoring {
  struct Problem {
    Batch batch;
    BlockRows<T> a;
    Statuses info;
  } problem;
  Blocks<T> diagonal, upper;
  Blocks<int> pivots;

  struct Before : Problem {
    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = this->batch.at(position);
      if (!member || this->info.data == nullptr) return;
      const bool finite = all_finite(team, this->a, member);
      once(team,
           [&] { report(this->info, member, finite ? status::success : status::not_finite); });
    }
  };

  template <class SomeSteps>
  void steps(const SomeSteps& dense, int blocks) const {
    for (int k = 0; k < blocks; ++k) {
      if (k > 0) dense.subtract(problem.a.lower[k], false, upper[k - 1], diagonal[k], problem.a.n);
      dense.factor(diagonal[k], pivots[k]);
      if (k + 1 < blocks)
        dense.solve(diagonal[k].read_only(), pivots[k].read_only(), Op::none, upper[k],
                    problem.a.n);
    }
  }

  /// Whatever fails leaves NaN in all later pivot blocks.
  struct After : Problem {
    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = this->batch.at(position);
      if (!member || this->info.data == nullptr) return;
      const int verdict = judge_pivots(team, this->a, member, status::overflow);
      once(team,
           [&] { report(this->info, member, merge_status(*this->info[member].data, verdict)); });
    }
  };
};

template <class T>
struct Solving {
  BlockSolveProblem<T> problem;
  Op op;

  struct Before {
    BlockSolveProblem<T> p;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = p.batch.at(position);
      if (!member) return;
      const bool finite = blocks_are_finite(team, p.b, member, 0, p.a.blocks, p.a.n, p.columns);
      once(team, [&] { report(p.info, member, finite ? status::success : status::not_finite); });
      team.each(p.a.blocks, p.a.n, [&](Index k, Index i) {
        for (Index j = 0; j < p.columns; ++j) p.x[k][member](i, j) = p.b[k][member](i, j);
      });
    }
  };

  template <class SomeSteps>
  void steps(const SomeSteps& dense, int blocks) const {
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

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team, Index position) const {
      const Member member = p.batch.at(position);
      if (!member || blocks_are_finite(team, p.x, member, 0, p.a.blocks, p.a.n, p.columns)) return;
      fail_block_solve(team, p, member,
                       p.info.data == nullptr || *p.info[member].data == status::success);
    }
  };
};

}  // namespace botrys::detail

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

/// Runs Sequence::steps(steps) between its Before and After. The one leaves the other a note for
/// each member: the binade of the largest entry of an input that is overwritten.
template <class Exec, class T, class Sequence>
struct InSteps {
  using Note = std::int16_t;

  const Exec& exec;
  Path path;
  Sequence whole;

  std::size_t workspace_bytes() const {
    std::size_t bytes = 0;
    for_each_part([&](const Sequence& part) {
      each_step(part, smaller(2, part.problem.a.blocks),
                [&](const auto& launch) { bytes = std::max(bytes, launch.workspace_bytes()); });
    });
    return note_bytes() + bytes;
  }

  void run(const char* call, std::byte* workspace) const {
    const std::string label = label_of(call, path);
    auto* notes = reinterpret_cast<Note*>(workspace);
    for_each_part([&](const Sequence& part) {
      const team::Kernels<Exec> kernels{exec, label, 0, part.problem.batch.size()};
      kernels.teams(part.problem.a.n, typename Sequence::Before{part.problem, notes});
      each_step(part, part.problem.a.blocks,
                [&](const auto& launch) { launch.run(call, workspace + note_bytes()); });
      kernels.teams(part.problem.a.n, typename Sequence::After{part.problem, notes});
    });
  }

 private:
  static constexpr Index most_members = Index{1} << 21;

  std::size_t note_bytes() const {
    return round_up(smaller(whole.problem.batch.size(), most_members) * sizeof(Note),
                    Arena::alignment);
  }

  template <class F>
  void for_each_part(F f) const {
    Sequence part = whole;
    for (Index first = 0; first < whole.problem.batch.size(); first += part.problem.batch.size()) {
      part.problem.batch = whole.problem.batch.part(first, most_members);
      f(part);
    }
  }

  template <class Take>
  void each_step(const Sequence& part, int blocks, Take take) const {
    part.steps(Steps<Exec, T, Take>{exec, path, part.problem.batch, part.problem.a.n, take},
               blocks);
  }
};

template <class T>
struct Factoring {
  struct Problem {
    Batch batch;
    BlockRows<T> a;
    Blocks<T> diagonal, upper;  ///< Those of `a`, to be written.
    Blocks<int> pivots;
    Statuses info;
  } problem;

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

  template <class SomeSteps>
  void steps(const SomeSteps& dense, int blocks) const {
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
      const int outcome = is_finite_binade<T>(in_a[position]) ? judge(team, member, in_a[position])
                                                              : status::not_finite;
      once(team, [&] {
        report(p.info, member, outcome);
        const int n = p.a.n, step = outcome - 1;
        if (outcome > 0) p.diagonal[step / n][member](step % n, step % n) = T{};
        if (outcome == status::inaccurate) p.diagonal[0][member](0, 0) = not_a_number<T>();
      });
    }

    template <class Team>
    KOKKOS_FUNCTION int judge(const Team& team, Member member, int largest) const {
      const int of_pivots = judge_pivots(team, p.a, member, status::overflow);
      if (of_pivots != status::success) return of_pivots;
      if (blocks_have_grown(team, p.a, member, largest)) return status::inaccurate;
      const int step = first_noisy_pivot(team, p.a, {p.pivots.first.read_only(), p.pivots.stride},
                                         member, largest);
      return step < p.a.blocks * p.a.n ? step + 1 : status::success;
    }
  };
};

template <class T>
struct Solving {
  BlockSolveProblem<T> problem;
  Op op;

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

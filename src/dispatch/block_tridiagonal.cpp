// Block-tridiagonal calls as sequences of dense ones, each over the whole batch. Solves with small
// blocks have a kernel of their own, since they do little for each byte.
#include <botrys/algorithms/block_tridiagonal.hpp>
#include <botrys/block_tridiagonal.hpp>

#include "dispatch/call.hpp"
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
    const bool turned = op != Op::none;
    const Factors factors =
        turned ? Factors{true, Sweep::stored, Sweep::unit, false, true} : Factors{true};
    take(Launch(exec,
                SolveProblem<T>{batch,
                                {turned ? lu.transposed() : lu, {}, op == Op::adjoint},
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

namespace {

template <class T>
Blocks<T> blocks_of(const BlockOperand& operand) {
  return {operand.as<T>(), operand.block_stride};
}

/// For the checks of overlap: all blocks, if there is an axis to spare for them.
Operand with_all_blocks(const BlockOperand& operand) {
  Operand all = operand;
  if (!operand || operand.batch_axes == 2) return all;
  all.extent[Operand::outer] = std::exchange(all.extent[Operand::inner], operand.blocks);
  all.stride[Operand::outer] =
      std::exchange(all.stride[Operand::inner], operand.blocks == 1 ? 0 : operand.block_stride);
  ++all.batch_axes;
  return all;
}

/// Returns the size of a block.
int check_blocks(const Checks& checks, const BlockArguments& arguments) {
  const BlockOperand &diagonal = arguments.diagonal, &b = arguments.b;
  const int n = checks.square(diagonal);
  if (diagonal.blocks > INT_MAX / std::max(n, 1)) checks.fail("the systems are too long");
  for (const BlockOperand* operand :
       {&arguments.lower, &arguments.upper, &arguments.pivots, &b, &arguments.x}) {
    if (*operand && operand->blocks != diagonal.blocks)
      checks.fail(operand->name + (" has " + std::to_string(operand->blocks)) +
                  " block rows, and diagonal has " + std::to_string(diagonal.blocks));
  }
  Operand lower = with_all_blocks(arguments.lower), middle = with_all_blocks(diagonal),
          upper = with_all_blocks(arguments.upper);
  Operand pivots = with_all_blocks(arguments.pivots), sides = with_all_blocks(b),
          x = with_all_blocks(arguments.x), info = arguments.info;
  for (const Operand* operand : {&lower, &upper}) checks.shape(*operand, n, n, middle);
  checks.shape(pivots, n, 1, middle);
  for (const Operand* operand : {&sides, &x}) checks.shape(*operand, n, b.columns(), middle);
  if (x) {
    checks.apart({&lower, &middle, &upper, &pivots, &sides}, {{&x, &sides}, {&info}}, {});
  } else {
    checks.apart({&lower}, {{&middle}, {&upper}, {&pivots}, {&info}}, {});
  }
  return n;
}

}  // namespace

template <class Exec>
void dispatch(const Exec& exec, BlockArguments arguments, const Options& options) {
  BlockOperand &lower = arguments.lower, &diagonal = arguments.diagonal, &upper = arguments.upper;
  BlockOperand &pivots = arguments.pivots, &b = arguments.b, &x = arguments.x;
  Operand& info = arguments.info;
  Call call(exec, x ? "botrys::block_tridiagonal_lu_solve" : "botrys::block_tridiagonal_factor",
            options);
  const int n = check_blocks(call, arguments), blocks = static_cast<int>(diagonal.blocks);
  for (BlockOperand* operand : {&lower, &diagonal, &upper, &pivots, &b, &x}) {
    if (blocks == 0) operand->extent[Operand::row] = 0;  // there is no first block
  }
  if (x) {
    call.take({&lower, &diagonal, &upper, &pivots, &b}, {{&x, &b}, {&info}});
  } else {
    call.take({&lower}, {{&diagonal}, {&upper}, {&pivots}, {&info}}, &diagonal);
  }
  call.choose_path({n, std::min<Index>({x.columns(), blocks, 1})}, tuning::solve);
  const Batch& batch = call.arrange({&diagonal, &pivots}, tuning::least_columns(n));
  const auto rows_of = [&]<class T>(T /*type*/) {
    return BlockRows<T>{blocks_of<const T>(lower), blocks_of<const T>(diagonal),
                        blocks_of<const T>(upper), blocks, n};
  };
  const auto solve_of = [&]<class T>(T type) {
    return BlockSolveProblem<T>{batch,
                                rows_of(type),
                                blocks_of<const int>(pivots),
                                blocks_of<const T>(b),
                                blocks_of<T>(x),
                                info.as<int>(),
                                x.columns()};
  };
  const Path path = call.path();
  if (!x) {
    call.run(arguments.scalar, [&]<class T>(T type) {
      return InSteps<Exec, T, Factoring<T>>{exec,
                                            path,
                                            {{batch, rows_of(type), info.as<int>()},
                                             blocks_of<T>(diagonal),
                                             blocks_of<T>(upper),
                                             blocks_of<int>(pivots)}};
    });
  } else if ((path == Path::gpu || (path == Path::cpu && diagonal.stride[Operand::inner] != 1)) &&
             arguments.op == Op::none && n <= tuning::fused_block_solve && x.columns() == 1 &&
             blocks <= tuning::fused_block_rows) {
    call.run(arguments.scalar, [&]<class T>(T type) {
      BlockSolveProblem<T> problem = solve_of(type);
      problem.batch.span = problem.batch.copies = 1;
      return TunedLaunch(exec, problem);
    });
  } else {
    call.run(arguments.scalar, [&]<class T>(T type) {
      return InSteps<Exec, T, Solving<T>>{exec, path, {solve_of(type), arguments.op}};
    });
  }
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, BlockArguments, const Options&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

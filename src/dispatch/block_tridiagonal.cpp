// Checks a block-tridiagonal call, and runs it in dense steps or as a band. Solves with small
// blocks have a kernel of their own, since they do little for each byte.
#include <botrys/block_tridiagonal.hpp>

#include "dispatch/band.hpp"
#include "dispatch/block_band.hpp"
#include "dispatch/block_steps.hpp"
#include "dispatch/call.hpp"

namespace botrys::detail {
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
  if (diagonal.blocks > INT_MAX / 8 / std::max(n, 1)) checks.fail("the systems are too long");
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
  Call call(exec,
            !x       ? "botrys::block_tridiagonal_factor"
            : pivots ? "botrys::block_tridiagonal_lu_solve"
                     : "botrys::block_tridiagonal_solve",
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
  if (pivots) {
    call.choose_path({n, std::min<Index>({x.columns(), blocks, 1})}, tuning::solve);
  } else {
    const int width = block_bandwidth(blocks, n);
    choose_band_path(call, {blocks * n, width, width, false}, x.columns(), false);
  }
  const Batch& batch = pivots ? call.arrange({&diagonal, &pivots}, tuning::least_columns(n))
                              : call.arrange({&lower, &diagonal, &upper}, 1);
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
      return InSteps<Exec, T, Factoring<T>>{
          exec,
          path,
          {{batch, rows_of(type), blocks_of<T>(diagonal), blocks_of<T>(upper),
            blocks_of<int>(pivots), info.as<int>()}}};
    });
  } else if (!pivots) {
    call.run(arguments.scalar, [&]<class T>(T type) {
      return BlockBandLaunch(exec, solve_of(type), arguments.op, path);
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
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

// The block-tridiagonal calls: their kernels and their checks. Factors, and solves by them, are
// sequences of dense calls. block_tridiagonal_solve runs on the kernels of a band.
#include <botrys/block_tridiagonal.hpp>

#include "backends/backends.hpp"
#include "ops/block_tridiagonal/as_band.hpp"
#include "ops/block_tridiagonal/dense_steps.hpp"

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
  Operand pivots = with_all_blocks(arguments.pivots), rhs = with_all_blocks(b),
          x = with_all_blocks(arguments.x), info = arguments.info;
  for (const Operand* operand : {&lower, &upper}) checks.shape(*operand, n, n, middle);
  checks.shape(pivots, n, 1, middle);
  for (const Operand* operand : {&rhs, &x}) checks.shape(*operand, n, b.columns(), middle);
  if (x) {
    checks.apart({&lower, &middle, &upper, &pivots, &rhs}, {{&x, &rhs}, {&info}}, {});
  } else {
    checks.apart({&lower}, {{&middle}, {&upper}, {&pivots}, {&info}}, {});
  }
  return n;
}

}  // namespace

template <class T>
Table<BlockLuProblem<T>> table_of(const BlockLuProblem<T>& /*problem*/) {
  using Problem = BlockLuProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {{InDenseSteps<Path::cpu>{}, 256},
                                                {InDenseSteps<Path::gpu>{}, 256, beats_gpu_vendor},
                                                {InDenseSteps<Path::vendor>{}},
                                                {InDenseSteps<Path::team>{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(BlockLuProblem)

/// Solves with small blocks do so little for each byte that one kernel should do all steps.
template <class T>
bool can_be_fused(const BlockSolveProblem<T>& p, const Context& /*context*/) {
  return p.op == Op::none && p.columns == 1 && p.a.blocks <= 4096;
}

template <class T>
Table<BlockSolveProblem<T>> table_of(const BlockSolveProblem<T>& /*problem*/) {
  using Problem = BlockSolveProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      // About 3 times as fast as dense steps, at every size that it has.
      {Unshared<OnCpu<"fused">>{}, tuning::fused_block_solve,
       [](const Problem& p, const Context& context) {
         return can_be_fused(p, context) && !p.a.diagonal.first.interleaved();
       }},
      {Unshared<OnGpu<"fused">>{}, tuning::fused_block_solve, can_be_fused},
      {InDenseSteps<Path::cpu>{}, 256},
      {InDenseSteps<Path::gpu>{}, 256, beats_gpu_vendor},
      {InDenseSteps<Path::vendor>{}},
      {InDenseSteps<Path::team>{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(BlockSolveProblem)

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
                                x.columns(),
                                arguments.op};
  };
  if (!x) {
    call.run(arguments.scalar, [&]<class T>(T type) {
      return BlockLuProblem<T>{batch,
                               rows_of(type),
                               blocks_of<T>(diagonal),
                               blocks_of<T>(upper),
                               blocks_of<int>(pivots),
                               info.as<int>()};
    });
  } else if (pivots) {
    call.run(arguments.scalar, solve_of);
  } else {
    call.run(
        arguments.scalar, [&](auto type) { return band_of_blocks(solve_of(type)); },
        [&]<class T>(const Target<Exec>& target, const BandSolveProblem<T>& /*band*/,
                     const auto& kernel) {
          return solve_as_band(target, solve_of(T{}), kernel.path);
        });
  }
}

BOTRYS_INSTANTIATE_DISPATCH(BlockArguments)

}  // namespace botrys::detail

// gemm and transpose: their kernels and their checks.
#include <botrys/gemm.hpp>

#include "backends/backends.hpp"
#include "ops/gemm/team.hpp"
#include "ops/gemm/vendor.hpp"

namespace botrys::detail {
namespace {

Operand applied(Op op, Operand operand) {
  if (op != Op::none) operand.transpose();
  return operand;
}

}  // namespace

/// Whether a batch of small squares has contiguous rows, and needs no scaling or conjugation.
template <class T>
bool suits_fixed_size(const GemmProblem<T>& problem, const Context& /*context*/) {
  if (problem.rows > simd_width<T>() || problem.columns != problem.rows || !problem.batch.plain())
    return false;
  const GemmProblem<T> p = oriented(problem);
  return p.c.column_stride == 1 &&
         (p.copies
              ? p.a.row_stride == 1
              : p.a.column_stride == 1 && p.b.column_stride == 1 && p.depth == p.rows &&
                    p.is_plain_product() && !(is_complex<T> && (p.conjugate_a || p.conjugate_b)));
}

template <class T>
Table<GemmProblem<T>> table_of(const GemmProblem<T>& /*problem*/) {
  using Problem = GemmProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      // 1.2 to 4 times as fast as the per-matrix kernels, but for products in double from n = 3.
      {OnCpu<"fixed size">{}, tuning::cpu_fixed_gemm, suits_fixed_size},
      // Each of the next three is 1.2 to 3 times as fast as interleaving; products from n = 9.
      {OnCpu<"LayoutLeft transpose">{}, 256,
       [](const Problem& p, const Context&) {
         return p.copies && p.batch.plain() && p.a.interleaved() && p.c.interleaved();
       }},
      {OnCpu<"per-matrix transpose">{}, 256,
       [](const Problem& p, const Context&) {
         return p.copies && p.a.has_contiguous_lines() && p.c.has_contiguous_lines();
       }},
      {OnCpu<"per matrix">{}, 256,
       [](const Problem& p, const Context&) {
         return !p.copies && p.c.has_contiguous_lines() && oriented(p).b.has_contiguous_lines();
       }},
      {OnCpu<"interleaved">{}, 256},
      {OnGpu<"shared memory">{}, tuning::gpu_limit},
      {ByVendor{}, INT_MAX, [](const Problem& p, const Context&) { return !p.copies; }},
      {ByTeam{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(GemmProblem)

template <class Exec>
void dispatch(const Exec& exec, const GemmArguments& arguments, const Options& options) {
  const bool copies = !arguments.b;
  Call call(exec, copies ? "botrys::transpose" : "botrys::gemm", options);
  Operand a = applied(arguments.op_a, arguments.a), b = applied(arguments.op_b, arguments.b),
          c = arguments.c;
  if (b.matrix_axes == 1 && arguments.op_b != Op::none)
    call.fail("B holds vectors, to which no op_b applies");
  const Index rows = a.rows(), columns = copies ? a.columns() : b.columns();
  const bool b_transposed = arguments.op_b != Op::none;
  call.shape(arguments.b, b_transposed ? columns : a.columns(),
             b_transposed ? a.columns() : columns, arguments.a);
  call.shape(c, rows, columns, arguments.a);
  Operand old_c = arguments.beta != 0.0 ? c : Operand{};
  call.take({&a, &b, &old_c}, {{&c, &old_c}});

  const Index depth = arguments.alpha == 0.0 ? 0 : a.columns();
  const Batch& batch = call.arrange();
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return GemmProblem<T>{batch,
                          a.as<const T>(),
                          b.as<const T>(),
                          c.as<T>(),
                          rows,
                          columns,
                          depth,
                          from_kokkos<T>(arguments.alpha),
                          from_kokkos<T>(arguments.beta),
                          arguments.op_a == Op::adjoint,
                          arguments.op_b == Op::adjoint,
                          copies};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(const GemmArguments&)

}  // namespace botrys::detail

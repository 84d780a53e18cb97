#include <botrys/gemm.hpp>

#include "dispatch/call.hpp"

namespace botrys::detail {
namespace {

Operand applied(Op op, Operand operand) {
  if (op != Op::none) operand.transpose();
  return operand;
}

}  // namespace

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
  call.choose_path({rows, columns, depth}, copies ? tuning::transpose : tuning::gemm);
  const Batch& batch = call.arrange({}, 1);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const GemmProblem<T> problem{batch,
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
    return Launch(exec, problem, call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, const GemmArguments&, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

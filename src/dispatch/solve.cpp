// Reduces every kind of solve to one problem: a lower and an upper sweep from the left.
#include <botrys/core/solve_arguments.hpp>

#include "dispatch/call.hpp"
#include "dispatch/solve_slices.hpp"

namespace botrys::detail {
namespace {

const char* call_name(SolveKind kind) {
  constexpr const char* names[] = {"botrys::solve", "botrys::inverse", "botrys::lu_solve",
                                   "botrys::triangular_solve", "botrys::cholesky_solve"};
  return names[static_cast<int>(kind)];
}

}  // namespace

template <class Exec>
void dispatch(const Exec& exec, SolveArguments arguments, const Options& options) {
  Operand &a = arguments.a, &b = arguments.b, &x = arguments.x;
  Operand &pivots = arguments.pivots, &info = arguments.info;
  const PatternInfo* pattern = arguments.pattern;
  Call call(exec, pattern != nullptr ? "botrys::sparse::solve" : call_name(arguments.kind),
            options);
  Operand gamma = call.held(arguments.gamma, arguments.scalar);
  const int n = call.square(a, pattern);
  const bool by_rows = arguments.side == Side::right && x.matrix_axes == 2;
  const Operand& like_x = b ? b : a;
  call.shape(b, by_rows ? b.rows() : n, by_rows ? n : b.columns(), a);
  call.shape(x, like_x.rows(), like_x.columns(), like_x);
  call.shape(pivots, n, 1, a);
  call.take({&a, &b, &pivots, &gamma}, {{&x, &like_x}, {&info}});

  const SolveForm form = form_of(
      arguments.kind, {arguments.triangle, arguments.op, arguments.unit_diagonal, arguments.side});
  const Sparsity sparsity = pattern == nullptr ? Sparsity{}
                            : form.transposed  ? pattern->transposed
                                               : pattern->plain;
  if (form.transposed && !sparsity) a.transpose();
  if (by_rows) {
    b.transpose();
    x.transpose();
  }
  const Index columns = x.columns();
  call.choose_path({n, std::min<Index>(columns, 1)}, solve_crossovers(pattern));
  const Batch& batch = call.arrange({&a, &pivots, &gamma}, least_turns(n, columns));
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const SolveProblem<T> problem{batch,
                                  {a.as<const T>(), gamma.as<const T>(), form.conjugated, sparsity},
                                  b.as<const T>(),
                                  x.as<T>(),
                                  info.as<int>(),
                                  columns,
                                  n,
                                  form.factors,
                                  pivots.as<const int>(),
                                  !b};
    return Launch<Exec, SolveProblem<T>, SlicedSolve<Exec, T>>(exec, problem, call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, SolveArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

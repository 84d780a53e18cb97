#include <botrys/qr.hpp>

#include "dispatch/call.hpp"

namespace botrys::detail {

template <class Exec>
void dispatch(const Exec& exec, QrArguments arguments, const Options& options) {
  Operand &a = arguments.a, &q = arguments.q, &r = arguments.r;
  Call call(exec, "botrys::qr", options);
  const auto [rows, columns] = call.extents(a);
  const int inner = q.columns() == rows ? rows : std::min(rows, columns);
  call.shape(q, rows, inner, a);
  call.shape(r, inner, columns, a);
  call.take({&a}, {{&q}, {&r}});
  call.choose_path({rows, columns}, tuning::qr(rows, columns, gpu::device_of(exec).fast_tiles));
  const Batch& batch = call.arrange({&a}, tuning::copies_per_job);
  call.run(arguments.scalar, [&, m = rows, n = columns]<class T>(T /*type*/) {
    return Launch(exec, QrProblem<T>{batch, a.as<const T>(), q.as<T>(), r.as<T>(), m, n, inner},
                  call.path());
  });
}

template <class Exec>
void dispatch(const Exec& exec, LeastSquaresArguments arguments, const Options& options) {
  Operand &a = arguments.a, &b = arguments.b, &x = arguments.x, &info = arguments.info;
  Call call(exec, "botrys::least_squares", options);
  Operand rank = call.held(arguments.options->rank);
  const std::optional<double> tolerance = arguments.options->tolerance;
  if (tolerance && !(*tolerance >= 0 && *tolerance < 1))
    call.fail(".tolerance must be at least 0 and less than 1");
  const auto [rows, unknowns] = call.extents(a);
  const Index columns = b.columns();
  call.shape(b, rows, columns, a);
  call.shape(x, unknowns, columns, a);
  call.shape(arguments.residuals, columns, 1, b);
  call.take({&a, &b}, {{&x, &b}, {&info}, {&rank}, {&arguments.residuals}});
  call.choose_path({rows, unknowns, std::min<Index>(columns, 1)}, tuning::least_squares);
  const Batch& batch = call.arrange({&a}, least_turns(unknowns, columns));
  call.run(arguments.scalar, [&, m = rows, n = unknowns]<class T>(T /*type*/) {
    const auto cutoff = RankCutoff<RealOf<T>>::of(tolerance.value_or(-1), m, n);
    const LeastSquaresProblem<T> problem{batch,
                                         a.as<const T>(),
                                         b.as<const T>(),
                                         x.as<T>(),
                                         info.as<int>(),
                                         rank.as<int>(),
                                         m,
                                         n,
                                         columns,
                                         cutoff,
                                         arguments.residuals.as<RealOf<T>>()};
    return Launch(exec, problem, call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec)                                    \
  template void dispatch(const Exec&, QrArguments, const Options&); \
  template void dispatch(const Exec&, LeastSquaresArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

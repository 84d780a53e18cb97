// qr (geqrf, orgqr) and least_squares (gelsy): their kernels and their checks.
#include <botrys/qr.hpp>

#include "backends/backends.hpp"
#include "ops/qr/team.hpp"
#include "ops/qr/vendor.hpp"

namespace botrys::detail {

template <class T>
Table<QrProblem<T>> table_of(const QrProblem<T>& /*problem*/) {
  using Problem = QrProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      {OnCpu<"interleaved", "per matrix">{}, 256,
       [](const Problem& p, const Context&) { return p.columns < 160 && fills_lanes(p); }},
      {OnCpu<"per matrix">{}, 256},
      // It has room for a square, which a thin matrix would waste.
      {OnGpu<"shared memory">{}, 256,
       [](const Problem& p, const Context& context) {
         const auto [least, most] = std::minmax(p.rows, p.columns);
         return context.device.fast_tiles && most > tuning::gpu_lanes_qr &&
                (most <= tuning::gpu_limit || 16 * least >= most);
       }},
      {OnGpu<"lane groups">{}, tuning::gpu_limit},
      // A GPU's library takes one matrix at a time.
      {ByVendor{}, any_size,
       [](const Problem& p, const Context& context) {
         return !context.vendor_competes || larger(p.rows, p.columns) >= 256;
       }},
      {ByTeam{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(QrProblem)

/// No GPU's library reveals rank.
struct ByLapack : ByVendor {
  template <class Exec>
  static constexpr bool runs_on = !is_gpu<Exec> && has_vendor<Exec>;
};

template <class T>
Table<LeastSquaresProblem<T>> table_of(const LeastSquaresProblem<T>& /*problem*/) {
  using Problem = LeastSquaresProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      {OnCpu<"interleaved", "per matrix">{}, 256,
       [](const Problem& p, const Context&) { return p.unknowns < 160 && fills_lanes(p); }},
      {OnCpu<"per matrix">{}, 256},
      {OnGpu<"lane groups">{}, tuning::gpu_limit},
      {ByLapack{}},
      {ByTeam{}}};
  return {kernels};
}

BOTRYS_INSTANTIATE_TABLE(LeastSquaresProblem)

template <class Exec>
void dispatch(const Exec& exec, QrArguments arguments, const Options& options) {
  Operand &a = arguments.a, &q = arguments.q, &r = arguments.r;
  Call call(exec, "botrys::qr", options);
  const auto [rows, columns] = call.extents(a);
  const int inner = q.columns() == rows ? rows : std::min(rows, columns);
  call.shape(q, rows, inner, a);
  call.shape(r, inner, columns, a);
  call.take({&a}, {{&q}, {&r}});
  const Batch& batch = call.arrange({&a}, tuning::copies_per_item);
  call.run(arguments.scalar, [&, m = rows, n = columns]<class T>(T /*type*/) {
    return QrProblem<T>{batch, a.as<const T>(), q.as<T>(), r.as<T>(), m, n, inner};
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
  const Batch& batch = call.arrange({&a}, least_sharers(unknowns, columns));
  call.run(arguments.scalar, [&, m = rows, n = unknowns]<class T>(T /*type*/) {
    const auto cutoff = RankCutoff<RealOf<T>>::of(tolerance.value_or(-1), m, n);
    return LeastSquaresProblem<T>{batch,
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
  });
}

BOTRYS_INSTANTIATE_DISPATCH(QrArguments)
BOTRYS_INSTANTIATE_DISPATCH(LeastSquaresArguments)

}  // namespace botrys::detail

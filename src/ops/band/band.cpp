// The tridiagonal and banded calls (gtsv, gbtrf, gbsv, gbtrs): their kernels and their checks.
#include "backends/backends.hpp"
#include "ops/band/arguments.hpp"
#include "ops/band/team.hpp"

namespace botrys::detail {

BandShape check_band(const Checks& checks, const BandArguments& arguments) {
  const int below = arguments.below, above = arguments.above;
  if (std::min(below, above) < 0 || std::max(below, above) > INT_MAX / 8)
    checks.fail("the bandwidths " + std::to_string(below) + " and " + std::to_string(above) +
                " are out of range");
  const Operand& a = arguments.diagonal ? arguments.diagonal
                     : arguments.band   ? arguments.band
                                        : arguments.lu;
  const auto [rows, columns] = checks.extents(a);
  const int n = arguments.diagonal ? rows : columns;
  if (n > INT_MAX / 2) checks.fail("the systems are too long");
  const bool transposes = arguments.op != Op::none && !arguments.lu;
  const BandShape shape =
      BandShape::of(n, transposes ? above : below, transposes ? below : above, arguments.periodic);
  checks.shape(arguments.lower, n, 1, a);
  checks.shape(arguments.upper, n, 1, a);
  if (arguments.band.rows() != 2 * below + above + 1)
    checks.shape(arguments.band, below + above + 1, n, a);
  checks.shape(arguments.lu, shape.rows(), n, a);
  checks.shape(arguments.pivots, n, 1, a);
  checks.shape(arguments.b, n, arguments.b.columns(), a);
  checks.shape(arguments.x, n, arguments.b.columns(), arguments.b);
  return shape;
}

/// The CPU kernels are limited by the entries of the factors.
template <class Problem>
bool fits_cpu(const Problem& p, const Context& /*context*/) {
  return Index{p.shape.n} * p.shape.rows() <= 1 << 18;
}

/// The GPU kernels are limited by the width of the factors.
template <class Problem>
bool fits_gpu(const Problem& p, const Context& /*context*/) {
  return p.shape.below <= tuning::gpu_band_limit && p.shape.reach() <= 2 * tuning::gpu_band_limit;
}

template <class T>
Table<BandLuProblem<T>> table_of(const BandLuProblem<T>& /*problem*/) {
  using Problem = BandLuProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {{OnCpu<"interleaved">{}, any_size, fits_cpu},
                                                {OnGpu<"lane groups">{}, any_size, fits_gpu},
                                                {ByTeam{}}};
  return {kernels, TunedSecondLook<Problem>{}};
}

BOTRYS_INSTANTIATE_TABLE(BandLuProblem)

template <class T>
Table<BandSolveProblem<T>> table_of(const BandSolveProblem<T>& /*problem*/) {
  using Problem = BandSolveProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      // 2.4 to 5 times as fast as the general band kernel, from 8 to 512 rows.
      {OnCpu<"gtsv">{}, any_size,
       [](const Problem& p, const Context& context) {
         return fits_cpu(p, context) && p.is_gtsv() && !p.a.periodic && p.pivoting &&
                p.columns == 1 && p.batch.per_matrix == 1;
       }},
      // 1.4 to 5.7 times as fast as a copy of a shared band in each lane, from 16 to 512 rows.
      {OnCpu<"broadcast">{}, any_size,
       [](const Problem& p, const Context& context) {
         return fits_cpu(p, context) &&
                (p.columns >= tuning::cpu_band_groups<T> * simd_width<T>() ||
                 p.batch.items_per_matrix >= simd_width<T>());
       }},
      {OnCpu<"interleaved">{}, any_size, fits_cpu},
      {OnGpu<"gtsv">{}, any_size, [](const Problem& p, const Context&) { return p.is_gtsv(); }},
      {OnGpu<"lane groups">{}, any_size,
       [](const Problem& p, const Context& context) {
         return fits_gpu(p, context) && !p.transposed_factors();
       }},
      {ByTeam{}}};
  return {kernels, TunedSecondLook<Problem>{}};
}

BOTRYS_INSTANTIATE_TABLE(BandSolveProblem)

template <class Exec>
void dispatch(const Exec& exec, BandArguments arguments, const Options& options) {
  Operand &band = arguments.band, &lower = arguments.lower, &diagonal = arguments.diagonal,
          &upper = arguments.upper;
  Operand &lu = arguments.lu, &pivots = arguments.pivots, &info = arguments.info;
  Call call(exec, arguments.call, options);
  const BandShape shape = check_band(call, arguments);
  if (arguments.x) {
    call.take({&band, &lower, &diagonal, &upper, &lu, &pivots, &arguments.b},
              {{&arguments.x, &arguments.b}, {&info}});
  } else {
    call.take({&band, &lower, &diagonal, &upper},
              {{&lu, arguments.periodic ? nullptr : &band}, {&pivots}, {&info}});
  }
  const Batch& batch = arrange_bands(call, arguments, shape);
  if (arguments.x) {
    return call.run(arguments.scalar,
                    [&]<class T>(T /*type*/) { return solve_problem<T>(arguments, batch, shape); });
  }
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return BandLuProblem<T>{batch,
                            band_of<T>(arguments, shape.n),
                            shape,
                            lu.as<T>(),
                            pivots.as<int>(),
                            info.as<int>(),
                            arguments.pivot,
                            band && band.data == lu.data};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(BandArguments)

}  // namespace botrys::detail

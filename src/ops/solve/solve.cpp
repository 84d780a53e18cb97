// The dense solves (gesv, getrs, potrs, trsm): their kernels and their checks.
#include <botrys/detail/core/solve_arguments.hpp>

#include "backends/backends.hpp"
#include "ops/solve/slices.hpp"
#include "ops/solve/team.hpp"
#include "ops/solve/vendor.hpp"

namespace botrys::detail {
namespace {

const char* call_name(SolveKind kind) {
  constexpr const char* names[] = {"botrys::solve", "botrys::inverse", "botrys::lu_solve",
                                   "botrys::triangular_solve", "botrys::cholesky_solve"};
  return names[static_cast<int>(kind)];
}

}  // namespace

/// Whether the CPU should have right-hand sides in its SIMD lanes. Interleaved columns are too far
/// apart to be gathered, while the members fill lanes as they lie. Each matrix is then factored on
/// its own, which takes enough columns to pay for it.
template <class T>
bool has_rhs_for_lanes(const SolveProblem<T>& p) {
  return !p.inverts && (p.batch.items_per_matrix >= simd_width<T>() ||
                        (p.columns >= tuning::cpu_broadcast_columns && !p.b.interleaved() &&
                         (p.factors.prefactored || p.n * p.columns >= 256)));
}

/// Whether it should have matrices there instead.
template <class T>
bool interleaves_matrices(const SolveProblem<T>& p, const Context& /*context*/) {
  if (!fills_lanes(p) || has_rhs_for_lanes(p)) return false;
  if (!p.factors.prefactored) return p.n < tuning::cpu_per_matrix_lu_from;
  const int per_matrix_from = p.columns == 1 ? simd_width<T>() / 2 + 5 : 40;
  return !has_few_rhs(p) || p.n < per_matrix_from;
}

template <class T>
Table<SolveProblem<T>> table_of(const SolveProblem<T>& /*problem*/) {
  using Problem = SolveProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {
      // 1.3 to 2.6 times as fast as interleaving, at every size that it has.
      {OnCpu<"fixed-size trsv">{}, tuning::cpu_fixed_triangle,
       [](const Problem& p, const Context&) {
         return !is_complex<T> && p.factors.is_one_triangle() && p.columns == 1 &&
                p.batch.plain() && !p.a.interleaved();
       }},
      // 1.2 to 5 times as fast as copying into lanes, from n = 24.
      {OnCpu<"LayoutLeft">{}, 256,
       [](const Problem& p, const Context&) {
         return p.factors.prefactored && p.columns == 1 && p.batch.plain() && p.a.interleaved() &&
                (p.pivots.data == nullptr || p.n >= 16);
       }},
      {OnCpu<"interleaved", "remainder">{}, 256, interleaves_matrices},
      {OnCpu<"per matrix">{}, 256, [](const Problem& p, const Context&) { return has_few_rhs(p); }},
      // The per-matrix kernel for many right-hand sides.
      {OnCpu<"broadcast">{}, 256},
      {OnGpu<"registers, many rhs">{}, tuning::gpu_limit,
       [](const Problem& p, const Context&) {
         return p.columns > 1 || p.batch.per_matrix > 1 || p.inverts;
       }},
      {OnGpu<"registers, prefactored">{}, tuning::gpu_limit,
       [](const Problem& p, const Context&) { return p.factors.prefactored; }},
      {OnGpu<"registers">{}, tuning::gpu_limit},
      // It keeps one panel on chip, so more blocks fit beside one another.
      {OnGpu<"streamed">{}, 256,
       [](const Problem& p, const Context& context) {
         return streams_factors(p) && beats_gpu_vendor(p, context);
       }},
      {OnGpu<"shared memory">{}, 256,
       [](const Problem& p, const Context& context) {
         return !p.factors.prefactored && p.columns == 1 && p.batch.per_matrix == 1 &&
                beats_gpu_vendor(p, context);
       }},
      {OnGpu<"shared memory, many rhs">{}, 256, beats_gpu_vendor},
      {ByVendor{}},
      {ByTeam{}}};
  return {kernels, TunedSecondLook<Problem>{}};
}

BOTRYS_INSTANTIATE_TABLE(SolveProblem)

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
  const Batch& batch = call.arrange({&a, &pivots, &gamma}, least_sharers(n, columns));
  call.run(
      arguments.scalar,
      [&]<class T>(T /*type*/) {
        return SolveProblem<T>{batch,
                               {a.as<const T>(), gamma.as<const T>(), form.conjugated, sparsity},
                               b.as<const T>(),
                               x.as<T>(),
                               info.as<int>(),
                               columns,
                               n,
                               form.factors,
                               pivots.as<const int>(),
                               !b};
      },
      [](const auto&... all) { return launch(all..., InSlices{}); });
}

BOTRYS_INSTANTIATE_DISPATCH(SolveArguments)

}  // namespace botrys::detail

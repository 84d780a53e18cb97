// The exponential family: its kernels and its checks.
#include <botrys/detail/core/function_arguments.hpp>
#include <botrys/detail/expm/phi.hpp>

#include "backends/backends.hpp"
#include "ops/expm/team.hpp"
#include "ops/expm/vendor.hpp"

namespace botrys::detail {

/// expm does so little for each byte that it needs a kernel which stages its matrices.
template <ExpmKind Kind>
struct OnGpuStaged : OnGpu<"staged"> {
  template <class Exec>
  static constexpr bool runs_on = is_gpu<Exec>&& Kind == ExpmKind::expm;
};

template <class T, ExpmKind Kind>
bool fits_gpu([[maybe_unused]] const FunctionProblem<T, Kind>& p,
              [[maybe_unused]] const Context& context) {
  if constexpr (is_gpu<GpuSpace>)
    return p.n <= gpu::largest_function<T, Kind>(context.device) && beats_gpu_vendor(p, context);
  return false;
}

template <class T, ExpmKind Kind>
Table<FunctionProblem<T, Kind>> table_of(const FunctionProblem<T, Kind>& /*problem*/) {
  using Problem = FunctionProblem<T, Kind>;
  // The vendor's driver does all products of a work item before it stores anything.
  using Vendor = std::conditional_t<Kind == ExpmKind::times, Unshared<ByVendor>, ByVendor>;
  static constexpr Kernel<Problem> kernels[] = {
      // It wastes no arithmetic on padding, but its matrices soon outgrow the first-level cache.
      {OnCpu<"interleaved">{}, 26,
       [](const Problem& p, const Context&) {
         return p.n <= 15 || simd_width<T>() == 16 || 6 * round_up(p.n, simd_width<T>()) >= 7 * p.n;
       }},
      {OnCpu<"per matrix">{}, 256},
      {OnGpuStaged<Kind>{}, tuning::gpu_limit},
      {OnGpu<"registers">{}, any_size, fits_gpu},
      {Vendor{}},
      {ByTeam{}}};
  return {kernels, TunedSecondLook<FunctionOperands<T>>{}};
}

BOTRYS_INSTANTIATE_TABLE(ExpmProblem)
BOTRYS_FOR_EACH_RELATIVE(BOTRYS_INSTANTIATE_TABLE)

namespace {

/// Checks all operands. Those of the phi functions after the first must outlive the call.
template <class Exec>
int take(Call<Exec>& call, FunctionArguments& arguments, std::array<Operand, last_phi>& more) {
  Operand &a = arguments.a, &b = arguments.b, &f = arguments.f, &g = arguments.g,
          &t = arguments.times;
  if (arguments.last < 0 || arguments.last > last_phi) {
    call.fail(arguments.first == arguments.last
                  ? "k is " + std::to_string(arguments.last) + ", and must be from 0 to 4"
                  : "F has " + std::to_string(arguments.last + 1) +
                        " matrices for each member, and must have 1 to 5");
  }
  const int n = call.square(a);
  call.shape(f, n, n, a);
  call.shape(b, n, arguments.kind == ExpmKind::multiply ? b.columns() : n, a);
  call.shape(g, n, b.columns(), b);
  for (int k = 0; k < arguments.last - arguments.first; ++k) {
    more[k] = f;
    if (!f.empty())
      more[k].data = static_cast<std::byte*>(f.data) + (k + 1) * arguments.f_step * f.element_bytes;
  }
  const Output as_a{&f, &a}, as_b{&g, &b};
  call.take({&a, &b, &t}, {g ? as_b : as_a,
                           g ? as_a : as_b,
                           {&arguments.info},
                           {more.data()},
                           {&more[1]},
                           {&more[2]},
                           {&more[3]}});
  return n;
}

template <ExpmKind Kind, class Exec>
void run_function(const Exec& exec, FunctionArguments& arguments, const Options& options) {
  Call call(exec, arguments.call, options);
  std::array<Operand, last_phi> more;
  const int n = take(call, arguments, more);
  Operand &a = arguments.a, &b = arguments.b, &t = arguments.times;
  const Index columns = Kind == ExpmKind::multiply ? b.columns() : 0;
  if (arguments.adjoint || Kind == ExpmKind::multiply) a.transpose();
  const Batch& batch =
      Kind == ExpmKind::times
          ? call.arrange({&a}, tuning::times_per_item)
          : call.arrange({&a, Kind == ExpmKind::multiply ? &t : &b}, tuning::copies_per_item);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return FunctionProblem<T, Kind>{
        {Kind, batch, a.as<const T>(), arguments.f.as<T>(), arguments.info.as<int>(), n,
         b.as<const T>(), arguments.g.as<T>(), t.as<const RealOf<T>>(),
         static_cast<RealOf<T>>(arguments.time), columns, arguments.f_step, arguments.first,
         arguments.last, arguments.adjoint}};
  });
}

}  // namespace

template <class Exec>
void dispatch(const Exec& exec, FunctionArguments arguments, const Options& options) {
  switch (arguments.kind == ExpmKind::phi && arguments.last == 0 ? ExpmKind::expm
                                                                 : arguments.kind) {
    case ExpmKind::expm:
      return run_function<ExpmKind::expm>(exec, arguments, options);
    case ExpmKind::frechet:
      return run_function<ExpmKind::frechet>(exec, arguments, options);
    case ExpmKind::phi:
      return run_function<ExpmKind::phi>(exec, arguments, options);
    case ExpmKind::times:
      return run_function<ExpmKind::times>(exec, arguments, options);
    case ExpmKind::multiply:
      return run_function<ExpmKind::multiply>(exec, arguments, options);
  }
}

BOTRYS_INSTANTIATE_DISPATCH(FunctionArguments)

}  // namespace botrys::detail

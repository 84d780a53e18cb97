// The exponential family.
#include <botrys/algorithms/phi.hpp>
#include <botrys/core/function_arguments.hpp>

#include "dispatch/call.hpp"

namespace botrys::detail {
namespace {

template <Function Kind, class Exec>
tuning::Crossovers crossovers_of([[maybe_unused]] const Exec& exec,
                                 [[maybe_unused]] Scalar scalar) {
  tuning::Crossovers crossovers{tuning::cpu_functions, {}};
  if constexpr (is_gpu<Exec>) {
    const int limit = with_scalar(scalar, [&]<class T>(T /*type*/) {
      return gpu::largest_function<T, Kind>(gpu::device_of(exec));
    });
    crossovers.gpu = {limit, limit + 1};
  }
  return crossovers;
}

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
  call.shape(b, n, arguments.kind == Function::multiply ? b.columns() : n, a);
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

template <Function Kind, class Exec>
void run_function(const Exec& exec, FunctionArguments& arguments, const Options& options) {
  Call call(exec, arguments.call, options);
  std::array<Operand, last_phi> more;
  const int n = take(call, arguments, more);
  Operand &a = arguments.a, &b = arguments.b, &t = arguments.times;
  const Index columns = Kind == Function::multiply ? b.columns() : 0;
  call.choose_path({n}, crossovers_of<Kind>(exec, arguments.scalar));
  if (arguments.adjoint || Kind == Function::multiply) a.transpose();
  // The vendor path does all products of a job before it stores anything.
  const Batch& batch =
      Kind != Function::times
          ? call.arrange({&a, Kind == Function::multiply ? &t : &b}, tuning::copies_per_job)
      : call.path() != Path::vendor ? call.arrange({&a}, tuning::times_per_job)
                                    : call.arrange({}, 1);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    const FunctionProblem<T, Kind> problem{
        {Kind, batch, a.as<const T>(), arguments.f.as<T>(), arguments.info.as<int>(), n,
         b.as<const T>(), arguments.g.as<T>(), t.as<const RealOf<T>>(),
         static_cast<RealOf<T>>(arguments.time), columns, arguments.f_step, arguments.first,
         arguments.last, arguments.adjoint}};
    return Launch(exec, problem, call.path());
  });
}

}  // namespace

template <class Exec>
void dispatch(const Exec& exec, FunctionArguments arguments, const Options& options) {
  switch (arguments.kind == Function::phi && arguments.last == 0 ? Function::expm
                                                                 : arguments.kind) {
    case Function::expm:
      return run_function<Function::expm>(exec, arguments, options);
    case Function::frechet:
      return run_function<Function::frechet>(exec, arguments, options);
    case Function::phi:
      return run_function<Function::phi>(exec, arguments, options);
    case Function::times:
      return run_function<Function::times>(exec, arguments, options);
    case Function::multiply:
      return run_function<Function::multiply>(exec, arguments, options);
  }
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, FunctionArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

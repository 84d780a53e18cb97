// cholesky_factor (potrf): its kernels and its checks.
#include <botrys/cholesky.hpp>

#include "backends/backends.hpp"
#include "ops/cholesky/team.hpp"
#include "ops/cholesky/vendor.hpp"

namespace botrys::detail {

template <class T>
Table<CholeskyProblem<T>> table_of(const CholeskyProblem<T>& /*problem*/) {
  using Problem = CholeskyProblem<T>;
  static constexpr Kernel<Problem> kernels[] = {{OnCpu<"interleaved", "per matrix">{}, 256,
                                                 [](const Problem& p, const Context&) {
                                                   return (p.n < 160 || p.a.interleaved()) &&
                                                          fills_lanes(p);
                                                 }},
                                                {OnCpu<"per matrix">{}, 256},
                                                {OnGpu<"registers">{}, tuning::gpu_limit},
                                                {OnGpu<"shared memory">{}, 256, beats_gpu_vendor},
                                                {ByVendor{}},
                                                {ByTeam{}}};
  return {kernels, TunedSecondLook<Problem>{}};
}

BOTRYS_INSTANTIATE_TABLE(CholeskyProblem)

template <class Exec>
void dispatch(const Exec& exec, CholeskyArguments arguments, const Options& options) {
  Operand &a = arguments.a, &l = arguments.l, &info = arguments.info;
  Call call(exec, "botrys::cholesky_factor", options);
  const int n = call.square(a);
  call.shape(l, n, n, a);
  call.take({&a}, {{&l, &a}, {&info}});
  // Transposed, A = U^H U reads conj(A) = U^T conj(U): the same problem, with L = U^T.
  if (arguments.triangle == Triangle::upper) {
    a.transpose();
    l.transpose();
  }
  const Batch& batch = call.arrange();
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return CholeskyProblem<T>{batch, a.as<const T>(), l.as<T>(), info.as<int>(), n};
  });
}

BOTRYS_INSTANTIATE_DISPATCH(CholeskyArguments)

}  // namespace botrys::detail

#include <botrys/cholesky.hpp>

#include "dispatch/call.hpp"

namespace botrys::detail {

template <class Exec>
void dispatch(const Exec& exec, CholeskyArguments arguments, const Options& options) {
  Operand &a = arguments.a, &l = arguments.l, &info = arguments.info;
  Call call(exec, "botrys::cholesky_factor", options);
  const int n = call.square(a);
  call.shape(l, n, n, a);
  call.take({&a}, {{&l, &a}, {&info}});
  call.choose_path({n}, tuning::cholesky);
  // Transposed, A = U^H U reads conj(A) = U^T conj(U): the same problem, with L = U^T.
  if (arguments.triangle == Triangle::upper) {
    a.transpose();
    l.transpose();
  }
  const Batch& batch = call.arrange({}, 1);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return Launch(exec, CholeskyProblem<T>{batch, a.as<const T>(), l.as<T>(), info.as<int>(), n},
                  call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec) \
  template void dispatch(const Exec&, CholeskyArguments, const Options&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

#include <botrys/expm.hpp>

#include "dispatch/call.hpp"

namespace botrys::detail {
namespace {

template <class Exec>
tuning::Crossovers expm_crossovers([[maybe_unused]] const Exec& exec,
                                   [[maybe_unused]] Scalar scalar) {
  tuning::Crossovers crossovers = tuning::expm;
  if constexpr (is_gpu<Exec>) {
    const int limit = with_scalar(
        scalar, [&]<class T>(T /*type*/) { return gpu::largest_expm<T>(gpu::device_of(exec)); });
    crossovers.gpu = {limit, limit + 1};
  }
  return crossovers;
}

}  // namespace

template <class Exec>
void dispatch(const Exec& exec, ExpmArguments arguments, const Options& options) {
  Operand &a = arguments.a, &f = arguments.f, &info = arguments.info;
  Call call(exec, "botrys::expm", options);
  const int n = call.square(a);
  call.shape(f, n, n, a);
  call.take({&a}, {{&f, &a}, {&info}});
  call.choose_path({n}, expm_crossovers(exec, arguments.scalar));
  const Batch& batch = call.arrange({&a}, tuning::copies_per_job);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return Launch(exec, ExpmProblem<T>{batch, a.as<const T>(), f.as<T>(), info.as<int>(), n},
                  call.path());
  });
}

#define BOTRYS_INSTANTIATE(Exec) template void dispatch(const Exec&, ExpmArguments, const Options&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

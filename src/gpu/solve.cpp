#include "gpu/gpu.hpp"
#include "gpu/solve_kernels.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using tuning::GpuWork;

template <int Size>
using Fused = FusedSolve<T, tuning::gpu_solve_class<T>(Size, GpuWork::fused_solve)>;
template <int Size>
using Given = GivenSolve<T, tuning::gpu_solve_class<T>(Size, GpuWork::given_solve)>;
template <int Size>
using Many = ManySolves<T, tuning::gpu_solve_class<T>(Size, GpuWork::many_solves)>;

}  // namespace

template <>
void run(const GpuSpace& exec, const std::string& label, const SolveProblem<T>& problem) {
  if (problem.columns > 1 || problem.batch.span > 1 || problem.inverts) {
    launch_by_size<Many>(exec, label, problem, problem.n);
  } else if (problem.factors.given) {
    launch_by_size<Given>(exec, label, problem, problem.n);
  } else {
    launch_by_size<Fused>(exec, label, problem, problem.n);
  }
}

}  // namespace botrys::detail::gpu

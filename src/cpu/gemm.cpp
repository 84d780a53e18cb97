// gemm and transpose on the CPU: the choice among kernels that all round alike.
#include "cpu/gemm_direct.hpp"
#include "cpu/gemm_lanes.hpp"
#include "cpu/gemm_tiny.hpp"
#include "cpu/kernel.hpp"
#include "cpu/transpose_direct.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

template <>
Needs run(const GemmProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return FirstOf<TinyGemm<T>, InterleavedTranspose<T>, DirectTranspose<T>, DirectGemm<T>,
                 LanesGemm<T>>::run(problem, jobs, scratch);
}

}  // namespace botrys::detail::cpu

// gemm and transpose on the CPU: kernels that all round alike.
#include "backends/cpu/kernel.hpp"
#include "ops/gemm/cpu_fixed.hpp"
#include "ops/gemm/cpu_interleaved.hpp"
#include "ops/gemm/cpu_per_matrix.hpp"
#include "ops/gemm/cpu_transpose.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

BOTRYS_CPU_KERNEL("fixed size", GemmProblem<T>, FixedSizeGemm<T>)
BOTRYS_CPU_KERNEL("LayoutLeft transpose", GemmProblem<T>, LayoutLeftTranspose<T>)
BOTRYS_CPU_KERNEL("per-matrix transpose", GemmProblem<T>, PerMatrixTranspose<T>)
BOTRYS_CPU_KERNEL("per matrix", GemmProblem<T>, PerMatrixGemm<T>)
BOTRYS_CPU_KERNEL("interleaved", GemmProblem<T>, InterleavedGemm<T>)

}  // namespace botrys::detail::cpu

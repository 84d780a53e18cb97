// cholesky_factor on the CPU: two kernels that round alike.
#include "backends/second_look/cpu.hpp"
#include "backends/cpu/kernel.hpp"
#include "ops/cholesky/cpu_potrf_interleaved.hpp"
#include "ops/cholesky/cpu_potrf_per_matrix.hpp"
#include "ops/cholesky/second_look.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

BOTRYS_CPU_KERNEL("interleaved", CholeskyProblem<T>, InterleavedPotrf<T>)
BOTRYS_CPU_KERNEL("per matrix", CholeskyProblem<T>, PerMatrixPotrf<T>)
BOTRYS_CPU_SECOND_LOOK(CholeskyProblem<T>)

}  // namespace botrys::detail::cpu

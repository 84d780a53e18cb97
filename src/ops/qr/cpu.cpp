// qr and least_squares on the CPU: each has two kernels that round alike.
#include "backends/cpu/kernel.hpp"
#include "ops/qr/cpu_interleaved.hpp"
#include "ops/qr/cpu_per_matrix.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

BOTRYS_CPU_KERNEL("interleaved", QrProblem<T>, InterleavedQr<T>)
BOTRYS_CPU_KERNEL("per matrix", QrProblem<T>, PerMatrixQr<T>)
BOTRYS_CPU_KERNEL("interleaved", LeastSquaresProblem<T>, InterleavedLeastSquares<T>)
BOTRYS_CPU_KERNEL("per matrix", LeastSquaresProblem<T>, PerMatrixLeastSquares<T>)

}  // namespace botrys::detail::cpu

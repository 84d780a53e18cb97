// qr and least_squares on the CPU: the choice between two kernels that round alike.
#include "cpu/kernel.hpp"
#include "cpu/qr_lanes.hpp"
#include "cpu/qr_rows.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

template <>
Needs run(const QrProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  using Kernels = LanesOr<FirstOf<LanesQr<T>>, FirstOf<RowsQr<T>>>;
  const int n = problem.columns;
  return Kernels::run(problem, n, n < tuning::cpu_rows_qr_from, jobs, scratch);
}

template <>
Needs run(const LeastSquaresProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  using Kernels = LanesOr<FirstOf<LanesLeastSquares<T>>, FirstOf<RowsLeastSquares<T>>>;
  const int n = problem.unknowns;
  return Kernels::run(problem, n, n < tuning::cpu_rows_qr_from, jobs, scratch);
}

}  // namespace botrys::detail::cpu

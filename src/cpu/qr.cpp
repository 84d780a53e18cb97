// qr and least_squares on the CPU: the choice between two kernels that round alike.
#include "cpu/kernel.hpp"
#include "cpu/qr_lanes.hpp"
#include "cpu/qr_rows.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;

template <class InLanes, class ByRows, class Problem>
Needs run_either(const Problem& problem, int columns, JobRange jobs, std::byte* scratch) {
  if (columns >= tuning::cpu_rows_qr_from) return run_first_of<ByRows>(problem, jobs, scratch);
  return run_in_groups<FirstOf<InLanes>, FirstOf<ByRows>>(problem, columns, jobs, scratch);
}

}  // namespace

template <>
Needs run(const QrProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return run_either<LanesQr<T>, RowsQr<T>>(problem, problem.columns, jobs, scratch);
}

template <>
Needs run(const LeastSquaresProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return run_either<LanesLeastSquares<T>, RowsLeastSquares<T>>(problem, problem.unknowns, jobs,
                                                               scratch);
}

}  // namespace botrys::detail::cpu

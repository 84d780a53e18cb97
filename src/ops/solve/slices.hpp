// A few systems with very many right-hand sides would leave most of the hardware idle. Such a
// problem is cut into slices of columns, which the kernels take for members of a second batch axis.
// They record their doubts as those of the whole systems.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include "ops/solve/problem.hpp"
#include "runtime/launch.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail {

struct ReportSuccess {
  Statuses info;

  KOKKOS_FUNCTION void operator()(Index m) const { report(info, {0, m}, status::success); }
};

/// Whether the factors pass through a GPU block once for each few columns, and are never held
/// whole.
template <class T>
bool streams_factors(const SolveProblem<T>& problem) {
  return problem.factors.prefactored && problem.batch.per_matrix == 1 &&
         tuning::gpu_streams_factors<T>(problem.n, problem.columns);
}

/// The columns in a slice, or 0 if the problem stays whole.
template <class Exec, class T>
Index slice_width(const Exec& exec, const SolveProblem<T>& problem, Path path) {
  const Batch& batch = problem.batch;
  if (problem.columns <= 1 || batch.only || batch.outer != 1) return 0;
  // Factors that are streamed are read again for each few columns anyway.
  const bool streamed = path == Path::gpu && streams_factors(problem);
  const Index unit = streamed ? tuning::gpu_stream_classes<T>()[0].width : 1;
  const Index most =
      std::min((streamed ? tuning::gpu_teams : wanted_items(exec, path)) / batch.size(),
               streamed ? ceil_div(problem.columns, unit)
                        : problem.columns / tuning::least_columns(problem.n));
  return most > 1 ? round_up(ceil_div(problem.columns, most), unit) : 0;
}

/// The `count` slices from `first` on, of each system. They start `width` columns apart.
template <class T>
SolveProblem<T> slices_of(const SolveProblem<T>& problem, Index width, Index first, Index count,
                          Index columns) {
  const auto slice = [&](auto operand, Index step) {
    operand = operand.from_column(first * step);
    operand.outer_stride = operand.inner_stride;
    operand.inner_stride = operand.column_stride * step;
    return operand;
  };
  return {{problem.batch.inner, count},
          {slice(problem.a.stored, 0), slice(problem.a.gamma, 0), problem.a.conjugated,
           problem.a.sparsity},
          slice(problem.b, width),
          slice(problem.x, width),
          {},
          columns,
          problem.n,
          problem.factors,
          slice(problem.pivots, 0),
          problem.inverts,
          {problem.doubts.words, problem.columns, first * width, count, columns}};
}

/// In the place of a FirstLook.
struct InSlices {
  template <class Exec, class T>
  std::size_t operator()(const Target<Exec>& target, const SolveProblem<T>& problem,
                         const Kernel<SolveProblem<T>>& kernel) const {
    const Index width = slice_width(target.exec, problem, kernel.path);
    if (width == 0) return FirstLook{}(target, problem, kernel);

    const auto run = [&](Index first, Index count, Index columns) {
      const SolveProblem<T> slices = slices_of(problem, width, first, count, columns);
      return FirstLook{}(target, slices, kernel_on(target.exec, slices, kernel.path));
    };
    const Index full = problem.columns / width, rest = problem.columns % width;
    std::size_t bytes = full > 0 ? run(0, full, width) : 0;
    if (rest > 0) bytes = std::max(bytes, run(full, 1, rest));
    if (!target.measuring() && problem.info.data != nullptr) {
      for_each_index(target.for_step("statuses").label(), target.exec, problem.batch.size(),
                     ReportSuccess{problem.info});
    }
    return bytes;
  }
};

}  // namespace botrys::detail

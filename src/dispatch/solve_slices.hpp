// A few systems with very many right-hand sides would leave most of the hardware idle. Such a
// problem is cut into slices of columns, which the kernels take for members of a second batch axis.
// A last kernel then gives each system one status.
#pragma once

#include <botrys/core/arena.hpp>

#include "dispatch/launch.hpp"

namespace botrys::detail {

template <class Exec, class T>
class SlicedSolve {
 public:
  SlicedSolve(const Exec& exec, const SolveProblem<T>& problem, Path path)
      : exec_(exec), problem_(problem), path_(path) {
    const Batch& batch = problem.batch;
    if (!batch.only && batch.outer == 1 && batch.size() > 0) {
      // Factors that are streamed are read again for each few columns anyway.
      const bool streamed = path == Path::gpu && gpu::streams_factors(problem);
      const Index unit = streamed ? tuning::gpu_stream_classes<T>()[0].width : 1;
      const Index most =
          std::min((streamed ? tuning::gpu_teams : wanted_jobs(exec, path)) / batch.size(),
                   streamed ? ceil_div(problem.columns, unit)
                            : problem.columns / tuning::least_columns(problem.n));
      if (most > 1) width_ = round_up(ceil_div(problem.columns, most), unit);
    }
    if (width_ == 0) {
      whole_.emplace(exec, problem, path);
      return;
    }
    full_slices_ = problem.columns / width_;
    slices_ = ceil_div(problem.columns, width_);
    status_bytes_ = round_up(batch.size() * slices_ * sizeof(int), Arena::alignment);
  }

  std::size_t workspace_bytes() const {
    std::size_t bytes = 0;
    for_each_part(nullptr,
                  [&](const auto& launch) { bytes = std::max(bytes, launch.workspace_bytes()); });
    return status_bytes_ + bytes;
  }

  void run(const char* call, std::byte* workspace) const {
    auto* statuses = reinterpret_cast<int*>(workspace);
    for_each_part(statuses,
                  [&](const auto& launch) { launch.run(call, workspace + status_bytes_); });
    if (width_ != 0) team::merge_slices(exec_, problem_, statuses, slices_);
  }

 private:
  template <class F>
  void for_each_part(int* statuses, F f) const {
    if (whole_) return f(*whole_);
    f(Launch(exec_, part(0, full_slices_, width_, statuses), path_));
    if (slices_ > full_slices_) {
      f(Launch(exec_, part(full_slices_, 1, problem_.columns % width_, statuses), path_));
    }
  }

  /// The `count` slices from `first` on, of each system.
  SolveProblem<T> part(Index first, Index count, Index columns, int* statuses) const {
    const auto slice = [&](auto operand, Index step) {
      operand = operand.from_column(first * step);
      operand.outer_stride = operand.inner_stride;
      operand.inner_stride = operand.column_stride * step;
      return operand;
    };
    return {{problem_.batch.inner, count},
            {slice(problem_.a.stored, 0), slice(problem_.a.gamma, 0), problem_.a.conjugated,
             problem_.a.sparsity},
            slice(problem_.b, width_),
            slice(problem_.x, width_),
            {statuses == nullptr ? nullptr : statuses + first, slices_, 1},
            columns,
            problem_.n,
            problem_.factors,
            slice(problem_.pivots, 0),
            problem_.inverts};
  }

  const Exec& exec_;
  SolveProblem<T> problem_;
  Path path_;
  std::optional<Launch<Exec, SolveProblem<T>>> whole_;
  Index width_ = 0;  ///< Columns in a slice, or 0 if the problem stays whole.
  Index full_slices_ = 0;
  Index slices_ = 0;
  std::size_t status_bytes_ = 0;
};

}  // namespace botrys::detail

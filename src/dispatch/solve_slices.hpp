// A few systems with very many right-hand sides would leave most of the hardware idle. Such a
// problem is cut into slices of columns, which the kernels take for members of a second batch axis.
// They record their doubts as those of the whole systems.
#pragma once

#include "dispatch/launch.hpp"
#include "team/kernels.hpp"

namespace botrys::detail {

struct ReportSuccess {
  Statuses info;

  KOKKOS_FUNCTION void operator()(Index m, Index /*row*/, Index /*column*/) const {
    report(info, {0, m}, status::success);
  }
};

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
  }

  std::size_t workspace_bytes() const {
    std::size_t bytes = 0;
    for_each_part([&](const auto& part) { bytes = std::max(bytes, part.workspace_bytes()); });
    return bytes;
  }

  void record_in(const Doubts& doubts) {
    problem_.doubts = doubts;
    if (whole_) whole_->record_in(doubts);
  }

  void run(const char* call, std::byte* workspace) const {
    for_each_part([&](const auto& part) { part.run(call, workspace); });
    if (width_ != 0 && problem_.info.data != nullptr) {
      const std::string label = std::string(call) + "[statuses]";
      team::Kernels<Exec>{exec_, label, 0, problem_.batch.size()}.entries(
          1, 1, ReportSuccess{problem_.info});
    }
  }

 private:
  template <class F>
  void for_each_part(F f) const {
    if (whole_) return f(*whole_);
    f(FirstLook(exec_, part(0, full_slices_, width_), path_));
    if (slices_ > full_slices_)
      f(FirstLook(exec_, part(full_slices_, 1, problem_.columns % width_), path_));
  }

  /// The `count` slices from `first` on, of each system.
  SolveProblem<T> part(Index first, Index count, Index columns) const {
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
            {},
            columns,
            problem_.n,
            problem_.factors,
            slice(problem_.pivots, 0),
            problem_.inverts,
            {problem_.doubts.words, problem_.columns, first * width_, count, columns}};
  }

  const Exec& exec_;
  SolveProblem<T> problem_;
  Path path_;
  std::optional<FirstLook<Exec, SolveProblem<T>>> whole_;
  Index width_ = 0;  ///< Columns in a slice, or 0 if the problem stays whole.
  Index full_slices_ = 0;
  Index slices_ = 0;
};

}  // namespace botrys::detail

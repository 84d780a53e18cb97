// Runs the kernels of one problem on the path that was chosen for it.
#pragma once

#include <botrys/core/options.hpp>
#include <optional>
#include <string>

#include "dispatch/host_threads.hpp"
#include "dispatch/labels.hpp"
#include "gpu/blocked/blocked.hpp"
#include "team/team.hpp"
#include "tuning/crossovers.hpp"
#include "vendor/vendor.hpp"

namespace botrys::detail {

template <class Exec>
Index host_threads(const Exec& exec) {
  return is_gpu<Exec> ? 0 : exec.concurrency();
}

/// How many jobs it takes to keep the instance busy.
template <class Exec>
Index wanted_jobs(const Exec& exec, Path path) {
  if (path == Path::vendor) return 1;  // it finds its own parallelism
  if (is_gpu<Exec>) return path == Path::gpu ? tuning::gpu_jobs : tuning::gpu_teams;
  return Index{exec.concurrency()} * (path == Path::cpu ? tuning::cpu_jobs_per_thread : 1);
}

/// The path of a product that is one step of a call on `path`.
template <class Exec>
Path product_path(Path path, Index largest_extent) {
  const int limit = is_gpu<Exec> ? tuning::gemm.gpu.tuned_to : tuning::gemm.cpu.tuned_to;
  return (path == Path::cpu || path == Path::gpu) && largest_extent > limit ? Path::team : path;
}

/// A problem on the cpu or the gpu path.
template <class Exec, class Problem>
class TunedLaunch {
  static constexpr bool takes_gpu_workspace = requires { Problem::takes_gpu_workspace; };

 public:
  TunedLaunch(const Exec& exec, const Problem& problem) : exec_(exec), problem_(problem) {
    if (problem.batch.size() == 0) return;
    if constexpr (!is_gpu<Exec>) {
      threads_ = HostThreads(exec.concurrency(), problem);
      workspace_ = threads_.workspace_bytes();
    } else if constexpr (takes_gpu_workspace) {
      workspace_ = gpu::run(exec, {}, problem, nullptr);
    } else if constexpr (gpu::has_blocked<Problem>) {
      if (gpu::is_blocked(exec, problem)) workspace_ = gpu::run_blocked({exec}, problem);
    }
  }

  std::size_t workspace_bytes() const { return workspace_; }
  void record_in(const Doubts& doubts) { problem_.doubts = doubts; }

  void run(const char* call, [[maybe_unused]] std::byte* workspace) const {
    if (problem_.batch.size() == 0) return;
    const std::string label = is_gpu<Exec> ? label_of(call, Path::gpu) : std::string();
    if constexpr (!is_gpu<Exec>) {
      threads_.run(
          exec_, [&] { return label_of(call, Path::cpu); }, problem_, workspace);
    } else if constexpr (takes_gpu_workspace) {
      gpu::run(exec_, label, problem_, workspace);
    } else if constexpr (gpu::has_blocked<Problem>) {
      gpu::is_blocked(exec_, problem_)
          ? void(gpu::run_blocked({exec_, &label, workspace}, problem_))
          : gpu::run(exec_, label, problem_);
    } else {
      gpu::run(exec_, label, problem_);
    }
  }

 private:
  const Exec& exec_;
  Problem problem_;
  HostThreads threads_;
  std::size_t workspace_ = 0;
};

/// A problem on any path.
template <class Exec, class Problem>
class FirstLook {
 public:
  FirstLook(const Exec& exec, const Problem& problem, Path path)
      : exec_(exec), problem_(problem), path_(path) {
    if (problem.batch.size() == 0) return;
    if (path == Path::team) {
      workspace_ = team::workspace_bytes(exec, problem);
    } else if (path != Path::vendor) {
      workspace_ = tuned_.emplace(exec, problem).workspace_bytes();
    } else if constexpr (vendor::serves<Exec, Problem>) {
      workspace_ = vendor::workspace_bytes(exec, problem);
    }
  }

  std::size_t workspace_bytes() const { return workspace_; }

  void record_in(const Doubts& doubts) {
    problem_.doubts = doubts;
    if (tuned_) tuned_->record_in(doubts);
  }

  void run(const char* call, std::byte* workspace) const {
    if (problem_.batch.size() == 0) return;
    if (tuned_) {
      tuned_->run(call, workspace);
    } else if (path_ == Path::team) {
      team::run(exec_, label_of(call, path_), problem_, workspace);
    } else if constexpr (vendor::serves<Exec, Problem>) {
      vendor::run(exec_, label_of(call, path_), problem_, workspace);
    }
  }

 private:
  const Exec& exec_;
  Problem problem_;
  Path path_;
  std::optional<TunedLaunch<Exec, Problem>> tuned_;
  std::size_t workspace_ = 0;
};

}  // namespace botrys::detail

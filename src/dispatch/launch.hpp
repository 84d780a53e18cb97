// Runs one problem on the path that was chosen for it.
#pragma once

#include <botrys/core/options.hpp>
#include <string>

#include "dispatch/host_threads.hpp"
#include "gpu/gpu.hpp"
#include "team/team.hpp"
#include "vendor/vendor.hpp"

namespace botrys::detail {

/// How many jobs it takes to keep the instance busy.
template <class Exec>
Index wanted_jobs(const Exec& exec, Path path) {
  if (path == Path::vendor) return 1;  // it finds its own parallelism
  if (is_gpu<Exec>) return path == Path::gpu ? tuning::gpu_jobs : tuning::gpu_teams;
  return Index{exec.concurrency()} * (path == Path::cpu ? tuning::cpu_jobs_per_thread : 1);
}

/// A problem on its path.
template <class Exec, class Problem>
class Launch {
  /// Only a problem with tuned kernels says what it costs.
  static constexpr bool tuned = requires(Problem problem) { problem.multiplications(); };

 public:
  Launch(const Exec& exec, const Problem& problem, Path path)
      : exec_(exec), problem_(problem), path_(path) {
    if (problem.batch.size() == 0) return;
    if (path == Path::team) {
      workspace_ = team::workspace_bytes(exec, problem);
    } else if (path == Path::vendor) {
      if constexpr (vendor::serves<Exec, Problem>)
        workspace_ = vendor::workspace_bytes(exec, problem);
    } else if constexpr (tuned && !is_gpu<Exec>) {
      threads_ = HostThreads(exec.concurrency(), problem);
      workspace_ = threads_.workspace_bytes();
    }
  }

  std::size_t workspace_bytes() const { return workspace_; }

  void run(const char* call, std::byte* workspace) const {
    if (problem_.batch.size() == 0) return;
    const std::string label = std::string(call) + '[' + name(path_) + ']';
    if (path_ == Path::team) {
      team::run(exec_, label, problem_, workspace);
    } else if (path_ == Path::vendor) {
      if constexpr (vendor::serves<Exec, Problem>) vendor::run(exec_, label, problem_, workspace);
    } else if constexpr (tuned) {
      if constexpr (is_gpu<Exec>) {
        gpu::run(exec_, label, problem_);
      } else {
        threads_.run(exec_, label, problem_, workspace);
      }
    }
  }

 private:
  const Exec& exec_;
  Problem problem_;
  Path path_;
  HostThreads threads_;
  std::size_t workspace_ = 0;
};

}  // namespace botrys::detail

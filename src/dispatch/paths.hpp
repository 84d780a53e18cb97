// What every operation does between its checks and its kernels: choose a path, size the
// workspace, and launch.
#pragma once

#include <botrys/core/operand.hpp>
#include <botrys/core/options.hpp>
#include <botrys/core/scalars.hpp>
#include <string>

#include "cpu/cpu.hpp"
#include "dispatch/checks.hpp"
#include "dispatch/host_threads.hpp"
#include "dispatch/workspace.hpp"
#include "gpu/gpu.hpp"
#include "team/team.hpp"

namespace botrys::detail {

/// Calls f with a value of the scalar's type.
template <class F>
auto with_scalar(Scalar scalar, F f) {
  switch (scalar) {
    case Scalar::real32:
      return f(float{});
    case Scalar::real64:
      return f(double{});
    case Scalar::complex64:
      return f(Complex<float>{});
    default:
      return f(Complex<double>{});
  }
}

/// Throws std::runtime_error if this CPU cannot run the CPU path.
void require_cpu_instructions();

/// `limit` is the largest n of the space's tuned path, or 0 if that cannot serve the call.
template <class Exec>
Path choose_path(const Checks& checks, Path wanted, int n, int limit) {
  const Path tuned = is_gpu<Exec> ? Path::gpu : Path::cpu;
  const bool served = n >= 1 && n <= limit;
  if (wanted == Path::automatic) wanted = served ? tuned : Path::team;
  if (wanted != Path::team && (wanted != tuned || !served)) {
    checks.fail(std::string("the ") + name(wanted) + " path does not serve this call, with n = " +
                std::to_string(n) + " on " + Exec::name());
  }
  if (wanted == Path::cpu) require_cpu_instructions();
  return wanted;
}

template <class Exec>
void check_memory(const Checks& checks, const Subset& only) {
  if (!only.accessible_from<Exec>()) {
    checks.fail(std::string(".only is in memory that ") + Exec::name() + " cannot access");
  }
}

/// How many jobs it takes to keep the instance busy.
template <class Exec>
Index wanted_jobs(const Exec& exec, Path path) {
  if (is_gpu<Exec>) return path == Path::gpu ? tuning::gpu_jobs : tuning::gpu_teams;
  return Index{exec.concurrency()} * (path == Path::cpu ? tuning::cpu_jobs_per_thread : 1);
}

/// A problem on its path.
template <class Exec, class Problem>
class Launch {
 public:
  Launch(const Exec& exec, const Problem& problem, Path path)
      : exec_(exec), problem_(problem), path_(path) {
    if (problem.batch.size() == 0) return;
    if (path == Path::team) {
      workspace_ = team::workspace_bytes(exec, problem);
    } else if constexpr (!is_gpu<Exec>) {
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
    } else if constexpr (is_gpu<Exec>) {
      gpu::run(exec_, label, problem_);
    } else {
      threads_.run(exec_, label, problem_, workspace);
    }
  }

 private:
  const Exec& exec_;
  Problem problem_;
  Path path_;
  HostThreads threads_;
  std::size_t workspace_ = 0;
};

/// Held while a call launches its kernels: its turn, and its region for Kokkos Tools.
class CallScope {
 public:
  CallScope(const char* call, Path path);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  std::unique_lock<std::mutex> turn_ = take_turn();
};

}  // namespace botrys::detail

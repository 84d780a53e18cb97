// Spreads the jobs of a CPU kernel over the threads of a host call.
#pragma once

#include <algorithm>
#include <atomic>
#include <botrys/core/host.hpp>

#include "cpu/cpu.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail {

class HostThreads {
 public:
  HostThreads() = default;

  template <class Problem>
  HostThreads(int concurrency, const Problem& problem) {
    const cpu::Needs needs = cpu::run(problem, {}, nullptr);
    const Index steps = ceil_div(problem.batch.jobs(), needs.jobs_in_step);
    const double worth_waking = problem.multiplications() / tuning::cpu_work_per_thread;
    const Index have_room = tuning::cpu_threads_with_room(concurrency, needs.scratch_bytes);
    threads_ = std::min<Index>({concurrency, steps, have_room});
    if (worth_waking < static_cast<double>(threads_)) threads_ = static_cast<Index>(worth_waking);
    threads_ = std::max<Index>(threads_, 1);
    scratch_bytes_ = needs.scratch_bytes;
    // Equal shares keep each thread on the memory that it touched first. Where the cost depends on
    // the values, smaller chunks let a thread that finishes early take more.
    const Index chunks = threads_ * (Problem::cost_varies && threads_ > 1 ? 16 : 1);
    chunk_ = ceil_div(steps, chunks) * needs.jobs_in_step;
  }

  std::size_t workspace_bytes() const { return threads_ * scratch_bytes_; }

  /// label() names the kernel.
  template <class Label, class Problem>
  void run(const Host& host, Label label, const Problem& problem, std::byte* workspace) const {
    const Index jobs = problem.batch.jobs();
    // Even making the label takes long beside a small call.
    if (threads_ == 1 && !Kokkos::Tools::profileLibraryLoaded())
      return void(cpu::run(problem, {0, jobs}, workspace));
    std::atomic<Index> taken = 0;
    host.on_threads(label(), threads_, [&](Index thread, Index threads) {
      for (Index first = thread * chunk_; first < jobs; first = (threads + taken++) * chunk_) {
        cpu::run(problem, {first, std::min(first + chunk_, jobs)},
                 workspace + thread * scratch_bytes_);
      }
    });
  }

 private:
  Index threads_ = 0;
  Index chunk_ = 0;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace botrys::detail

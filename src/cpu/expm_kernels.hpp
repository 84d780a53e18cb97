// The two CPU kernels of expm, and what they share.
#pragma once

#include "cpu/lanes_loader.hpp"

namespace botrys::detail::cpu {

/// Lays a kernel out in the arena and returns its jobs_in_step. It runs unless the arena only
/// measures.
template <class T>
int expm_in_lanes(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena);
template <class T>
int expm_by_rows(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena);

/// What both kernels use to move whole packs of A and F through lanes, where they are stored by
/// rows.
template <class T>
class ExpmPacks {
 public:
  ExpmPacks(const ExpmProblem<T>& problem, int size, Arena& arena)
      : problem_(problem),
        size_(size),
        layout_{problem.n, 1, problem.n * problem.n},
        a_(arena, problem.a, problem.n, problem.n, layout_),
        f_(arena, problem.f, problem.n, problem.n, layout_) {}

  LanesLayout layout() const { return layout_; }
  Prefetcher& prefetcher() { return prefetcher_; }

  /// Calls work(first_job, count) for each pack, with the memory of the next one queued.
  template <class Work>
  BOTRYS_INLINE void for_each(JobRange jobs, Work work) {
    const auto queue = [&](Member next) {
      a_.prefetch(prefetcher_, problem_.a[next].data, size_);
      f_.prefetch(prefetcher_, problem_.f[next].data, size_);
    };
    for_each_pack(problem_.batch, jobs, size_, prefetcher_, queue, work);
  }

  void load(Index first_job, int count, Wide<T>* lanes) const {
    a_.load(problem_.a, Pack(problem_.batch, first_job, count, 0), lanes);
  }

  /// Writes the results to all members of the jobs. Only the `failed` slots of `codes` are read.
  void store(Index first_job, int count, const Wide<T>* lanes, Slots failed,
             const int* codes) const {
    for_each_turn(problem_.batch, first_job, count, 0, [&](const Pack& pack) {
      f_.store(lanes, pack, problem_.f);
      pack.report_success(problem_.info);
      for_each_slot(failed & pack.live(),
                    [&](int slot) { report(problem_.info, pack[slot], codes[slot]); });
    });
  }

 private:
  const ExpmProblem<T>& problem_;
  int size_;
  LanesLayout layout_;
  LanesLoader<T> a_, f_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

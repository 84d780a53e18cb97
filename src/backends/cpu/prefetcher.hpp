// Asks for the memory that the next matrices occupy, a few lines at a time from inside the
// arithmetic, so that fetching and computing overlap.
#pragma once

#include <botrys/detail/teams/serial_team.hpp>
#include <cstdint>

#include "backends/cpu/simd.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

inline constexpr int line_bytes = 64;

/// The cache lines that some entries of a group take.
template <class T>
constexpr Index lines_for(Index entries) {
  return ceil_div<Index>(entries * sizeof(Wide<T>), line_bytes);
}

/// Addresses are integers here, since they may pass the end of an array.
template <bool IntoFirstLevel = false>
BOTRYS_INLINE void prefetch(std::intptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, IntoFirstLevel ? 3 : 2);
}

/// For a kernel that takes members one by one: it runs through an operand a little ahead of them,
/// at an even pace. It is small enough to be stepped in an innermost loop.
class Stream {
 public:
  Stream() = default;

  /// One member will take this many steps.
  template <class T>
  Stream(const Matrices<T>& operand, Index steps) {
    const Index bytes = operand.inner_stride * Index{sizeof(T)};
    lead_ = bytes + tuning::cpu_lead_bytes;
    pace_ = smaller<Index>(ceil_div(bytes, steps), line_bytes);
  }

  BOTRYS_INLINE void start(const void* member) {
    next_ = reinterpret_cast<std::intptr_t>(member) + lead_;
  }

  BOTRYS_INLINE void step() {
    prefetch<true>(next_);
    next_ += pace_;
  }

 private:
  std::intptr_t next_ = 0;
  Index lead_ = 0, pace_ = 0;
};

/// For a kernel that takes packs: it is given the regions that the next pack occupies.
class Prefetcher {
 public:
  static constexpr int most_parts = 16;
  /// Of what is added from now on, it takes the first of so many `parts`.
  void clear(int parts = 1) {
    next_ = end_ = 0;
    count_ = current_ = 0;
    parts_ = parts;
  }

  /// Queues `runs` pieces of memory of `bytes` each, `stride` bytes apart.
  void add(const void* start, Index bytes, Index runs = 1, Index stride = 0) {
    if (parts_ > 1) bytes = static_cast<Index>(static_cast<double>(bytes) / parts_);
    if (count_ < most_regions)
      regions_[count_++] = {reinterpret_cast<std::intptr_t>(start), bytes, runs, stride};
  }

  /// Queues `count` members from `first` on, each of so many entries, if their memory is dense
  /// enough to be worth it.
  template <class T>
  bool add_members(const Matrices<T>& operand, Member first, int count, Index entries) {
    const bool dense = operand.inner_stride > 1 && operand.inner_stride <= 2 * entries;
    if (dense) add(operand[first].data, count * operand.inner_stride * sizeof(T));
    return dense;
  }

  BOTRYS_INLINE void step(Index lines) {
    const Index bytes = lines * line_bytes;
    if (end_ - next_ < bytes) {
      if (next_ < end_ || current_ < count_) step_across_runs(lines);
      return;
    }
    const std::intptr_t first = next_;
    next_ += bytes;
    for (Index offset = 0; offset < bytes; offset += line_bytes) prefetch(first + offset);
  }

 private:
  [[gnu::noinline]] void step_across_runs(Index lines) {
    std::intptr_t next = next_;
    while (lines > 0) {
      if (next >= end_) {
        if (current_ == count_) break;
        Region& region = regions_[current_];
        next = region.start & -line_bytes;
        end_ = region.start + region.bytes;
        region.start += region.stride;
        if (--region.runs == 0) ++current_;
      }
      for (const std::intptr_t end = end_; lines > 0 && next < end; --lines, next += line_bytes)
        prefetch(next);
    }
    next_ = next;
  }

  static constexpr int most_regions = 5 * most_parts;

  struct Region {
    std::intptr_t start;
    Index bytes, runs, stride;
  };

  std::intptr_t next_ = 0, end_ = 0;
  int count_ = 0, current_ = 0, parts_ = 1;
  Region regions_[most_regions];
};

/// A team of one thread that prefetches some lines with each of its loops.
struct PrefetchingTeam : SerialTeam {
  Prefetcher& prefetcher;
  Index lines;

  using SerialTeam::each;

  template <class F>
  BOTRYS_INLINE void each(Index count, F f) const {
    prefetcher.step(lines);
    SerialTeam::each(count, f);
  }
};

}  // namespace botrys::detail::cpu

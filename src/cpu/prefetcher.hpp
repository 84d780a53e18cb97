// Asks for the memory that the next matrices occupy, a few lines at a time from inside the
// arithmetic, so that fetching and computing overlap.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <cstdint>

#include "cpu/simd.hpp"

namespace botrys::detail::cpu {

inline constexpr int line_bytes = 64;

/// The cache lines that some entries of a group take.
template <class T>
constexpr Index lines_for(Index entries) {
  return ceil_div<Index>(entries * sizeof(Wide<T>), line_bytes);
}

class Prefetcher {
 public:
  void clear() {
    next_ = end_ = 0;
    count_ = current_ = 0;
  }

  /// Queues `runs` pieces of memory of `bytes` each, `stride` bytes apart.
  void add(const void* start, Index bytes, Index runs = 1, Index stride = 0) {
    regions_[count_++] = {reinterpret_cast<std::intptr_t>(start), bytes, runs, stride};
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
  static BOTRYS_INLINE void prefetch(std::intptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
  }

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

  struct Region {
    std::intptr_t start;
    Index bytes, runs, stride;
  };

  // Addresses are integers here, since they may pass the end of an array.
  std::intptr_t next_ = 0, end_ = 0;
  int count_ = 0, current_ = 0;
  Region regions_[3];
};

}  // namespace botrys::detail::cpu

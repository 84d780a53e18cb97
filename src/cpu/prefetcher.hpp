// Asks for the memory that the next matrices occupy, a few lines at a time from inside the
// arithmetic, so that fetching and computing overlap.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <cstdint>

namespace botrys::detail::cpu {

inline constexpr int line_bytes = 64;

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

  template <int Lines>
  BOTRYS_INLINE void step() {
    if (next_ >= end_) {
      if (current_ == count_) return;
      Region& region = regions_[current_];
      next_ = region.start & -line_bytes;
      end_ = region.start + region.bytes;
      region.start += region.stride;
      if (--region.runs == 0) ++current_;
    }
    BOTRYS_UNROLL for (Index i = 0; i < Lines; ++i) {
      __builtin_prefetch(reinterpret_cast<const void*>(next_ + i * line_bytes), 0, 2);  // NOLINT(performance-no-int-to-ptr)
    }
    next_ += Index{Lines} * line_bytes;
  }

 private:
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

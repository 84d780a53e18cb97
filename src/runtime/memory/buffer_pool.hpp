// A pool of buffers, one for each thread that calls at the same time. It has no lock, so callers do
// not wait for one another, and a forked child finds it in order.
#pragma once

#include <atomic>
#include <bit>
#include <list>
#include <memory>
#include <utility>

#include "runtime/memory/allocation.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail {

/// Memory that grows. Only the thread that has claimed it may change it.
class alignas(128) Buffer {
 public:
  std::atomic<bool> in_use = true;
  std::atomic<Buffer*> next = nullptr;

  bool claim() { return !in_use.load(std::memory_order_relaxed) && !in_use.exchange(true); }
  std::size_t bytes() const { return bytes_; }

  /// `captured` says that a graph will point into the result.
  std::byte* at_least(Memory memory, std::size_t bytes, bool captured) {
    captured_ |= captured;
    if (blocks_.empty() || blocks_.back().size() < bytes) {
      // Freeing waits for a GPU, so outgrown blocks stay there unless they are very large. Their
      // sizes are powers of two, which holds the total below twice the budget.
      if (memory == Memory::host || (bytes_ > tuning::workspace_budget && !captured_)) clear();
      bytes_ +=
          blocks_
              .emplace_back(memory, bytes > tuning::workspace_budget ? bytes : std::bit_ceil(bytes))
              .size();
    }
    return blocks_.back().data();
  }

  void clear() {
    blocks_.clear();
    bytes_ = 0;
  }

 private:
  std::list<Allocation> blocks_;
  std::atomic<std::size_t> bytes_ = 0;
  bool captured_ = false;
};

class BufferPool {
 public:
  BufferPool() = default;
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;

  ~BufferPool() {
    for (Buffer* buffer = first_; buffer != nullptr;)
      delete std::exchange(buffer, buffer->next.load());
  }

  /// The oldest that is free. The caller gives it back by clearing `in_use`.
  Buffer& claim() {
    for (std::atomic<Buffer*>* link = &first_;; link = &link->load()->next) {
      Buffer* buffer = *link;
      if (buffer == nullptr) {
        auto added = std::make_unique<Buffer>();
        if (link->compare_exchange_strong(buffer, added.get())) return *added.release();
      }
      if (buffer->claim()) return *buffer;
    }
  }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const Buffer* buffer = first_; buffer != nullptr; buffer = buffer->next)
      total += buffer->bytes();
    return total;
  }

  /// Frees the memory of the buffers that are not in use.
  void clear() {
    for (Buffer* buffer = first_; buffer != nullptr; buffer = buffer->next) {
      if (!buffer->claim()) continue;
      buffer->clear();
      buffer->in_use = false;
    }
  }

 private:
  std::atomic<Buffer*> first_ = nullptr;
};

}  // namespace botrys::detail

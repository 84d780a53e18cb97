// State that outlives calls: objects that belong to one queue each, destroyed by Kokkos::finalize.
#pragma once

#include <botrys/core/kokkos.hpp>
#include <list>

namespace botrys::detail {

template <class State>
class PerQueue {
 public:
  struct Entry {
    Queue queue;
    State state;
  };

  /// Calls f with the list of all entries, which no other thread is using.
  template <class F>
  static decltype(auto) with_entries(F f) {
    PerQueue& registry = instance();
    const std::lock_guard lock(registry.mutex_);
    return f(registry.entries_);
  }

  /// The queue's first object, which is made if there is none.
  static State& of(Queue queue) {
    return with_entries([&](auto& entries) -> State& {
      for (Entry& entry : entries) {
        if (entry.queue == queue) return entry.state;
      }
      entries.emplace_back().queue = queue;
      return entries.back().state;
    });
  }

 private:
  static PerQueue& instance() {
    static PerQueue registry;
    return registry;
  }

  PerQueue() {
    Kokkos::push_finalize_hook([this] { entries_.clear(); });
  }

  std::mutex mutex_;
  std::list<Entry> entries_;
};

}  // namespace botrys::detail

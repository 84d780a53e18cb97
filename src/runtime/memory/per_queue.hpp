// State that outlives calls, one object for each GPU queue. A program may use any number of
// streams, so the least recently used objects go once their total passes a budget.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

#include "runtime/guest.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail {

/// Runs `hook` in Kokkos::finalize.
void at_finalize(void (*hook)());

enum class Keep { while_there_is_room, until_released };

/// A State may have bytes(). It lives on while anyone holds it.
template <class State>
class PerQueue {
 public:
  /// Makes the object if there is none. What a graph captures stays until it is released.
  template <class Exec>
  static std::shared_ptr<State> of(const Exec& exec, Keep keep = Keep::while_there_is_room) {
    return of(queue_of(exec), gpu::is_capturing(exec) ? Keep::until_released : keep);
  }

  static std::shared_ptr<State> of(Queue queue, Keep keep) {
    Entries evicted;  // destroyed after the lock, since that may wait for the GPU
    const std::lock_guard lock(mutex);
    if (!std::exchange(hooked, true)) at_finalize([] { all().clear(); });
    auto entry = std::ranges::find(all(), queue, &Entry::queue);
    if (entry == all().end()) entry = all().insert(entry, {queue, std::make_shared<State>()});
    all().splice(all().begin(), all(), entry);
    entry->kept |= keep == Keep::until_released;
    if (!entry->kept) evicted = beyond_budget();  // so never during a capture
    return entry->state;
  }

  /// Null if there is none.
  static std::shared_ptr<State> find(Queue queue) {
    const std::lock_guard lock(mutex);
    const auto entry = std::ranges::find(all(), queue, &Entry::queue);
    return entry == all().end() ? nullptr : entry->state;
  }

  static void release(Queue queue) {
    const auto held = find(queue);  // destroyed after the lock
    const std::lock_guard lock(mutex);
    all().remove_if([&](const Entry& entry) { return entry.queue == queue; });
  }

 private:
  struct Entry {
    Queue queue;
    std::shared_ptr<State> state;
    bool kept = false;
  };
  using Entries = std::list<Entry>;

  /// From the most recently used. Never destroyed, since the GPU's runtime may have gone by then.
  static Entries& all() {
    static auto* const list = new Entries;
    return *list;
  }

  static Entries beyond_budget() {
    Entries evicted;
    std::size_t total = 0;
    for (auto next = std::next(all().begin()); next != all().end();) {
      const auto entry = next++;
      if (entry->kept) continue;
      std::size_t bytes = tuning::least_stream_bytes;
      if constexpr (requires { entry->state->bytes(); })
        bytes = std::max(bytes, entry->state->bytes());
      total += bytes;
      if (total > tuning::streams_budget && entry->state.use_count() == 1)
        evicted.splice(evicted.end(), all(), entry);
    }
    return evicted;
  }

  static inline std::mutex mutex;
  static inline bool hooked = false;
};

}  // namespace botrys::detail

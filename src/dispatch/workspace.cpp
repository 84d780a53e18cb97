// Each queue has a pool of buffers, one for each thread that calls at the same time.
#include "dispatch/workspace.hpp"

#include <bit>
#include <numeric>
#include <vector>

#include <botrys/core/per_queue.hpp>
#include "tuning.hpp"

namespace botrys {
namespace detail {
namespace {

/// A buffer that grows. A captured graph may still point into an outgrown block, so those are kept.
/// Sizes are powers of two, which holds the total below twice the budget.
template <class Memory>
class Buffer {
 public:
  std::mutex in_use;

  std::size_t total() const {
    return std::accumulate(blocks_.begin(), blocks_.end(), std::size_t{0},
                           [](std::size_t sum, const Block& block) { return sum + block.size(); });
  }

  template <class Exec>
  std::byte* at_least(const Exec& exec, std::size_t bytes) {
    if (blocks_.empty() || blocks_.back().size() < bytes) {
      if (!blocks_.empty() && blocks_.back().size() > tuning::workspace_budget) {
        exec.fence();
        blocks_.pop_back();
      }
      const std::size_t size = bytes > tuning::workspace_budget ? bytes : std::bit_ceil(bytes);
      blocks_.emplace_back(
          Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "botrys::workspace"), size);
    }
    return reinterpret_cast<std::byte*>(blocks_.back().data());
  }

 private:
  using Block = Kokkos::View<char*, Memory>;

  std::vector<Block> blocks_;
};

template <class Exec>
using Pool = PerQueue<Buffer<typename Exec::memory_space>>;

}  // namespace

template <class Exec>
Lease lease_workspace(const Exec& exec, std::size_t bytes) {
  if (bytes == 0) return {};
  const Queue queue = queue_of(exec);
  return Pool<Exec>::with_entries([&](auto& entries) {
    for (auto entry = entries.begin();; ++entry) {
      if (entry == entries.end()) {
        entry = entries.emplace(entry);
        entry->queue = queue;
      }
      if (entry->queue != queue) continue;
      std::unique_lock lock(entry->state.in_use, std::try_to_lock);
      if (lock) return Lease{std::move(lock), entry->state.at_least(exec, bytes)};
    }
  });
}

}  // namespace detail

template <class Exec>
void reserve_workspace(const Exec& exec, std::size_t bytes) {
  detail::lease_workspace(exec, bytes);
}

template <class Exec>
std::size_t workspace_size(const Exec& exec) {
  return detail::Pool<Exec>::with_entries([&](const auto& entries) {
    std::size_t bytes = 0;
    for (const auto& entry : entries) {
      if (entry.queue == detail::queue_of(exec)) bytes += entry.state.total();
    }
    return bytes;
  });
}

template <class Exec>
void release_workspace(const Exec& exec) {
  exec.fence();
  detail::Pool<Exec>::with_entries([&](auto& entries) {
    entries.remove_if([&](auto& entry) {
      return entry.queue == detail::queue_of(exec) &&
             std::unique_lock(entry.state.in_use, std::try_to_lock);
    });
  });
}

#define BOTRYS_INSTANTIATE(Exec)                                            \
  template detail::Lease detail::lease_workspace(const Exec&, std::size_t); \
  template void reserve_workspace(const Exec&, std::size_t);                \
  template std::size_t workspace_size(const Exec&);                         \
  template void release_workspace(const Exec&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys

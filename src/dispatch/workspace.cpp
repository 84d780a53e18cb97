// Each queue has a pool of buffers, one for each thread that calls at the same time.
#include "dispatch/workspace.hpp"

#include <bit>
#include <numeric>
#include <vector>

#include <botrys/core/per_queue.hpp>
#include "tuning/paths.hpp"

namespace botrys {
namespace detail {
namespace {

/// A buffer that grows. A captured graph may still point into an outgrown block, so those are kept.
/// Sizes are powers of two, which holds the total below twice the budget.
template <class Memory>
class Buffer {
 public:
  std::atomic<bool> in_use = false;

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

template <class Memory, class Exec>
Lease lease(const Exec& exec, std::size_t bytes) {
  if (bytes == 0) return {};
  const Queue queue = queue_of(exec);
  return PerQueue<Buffer<Memory>>::with_entries([&](auto& entries) {
    for (auto entry = entries.begin();; ++entry) {
      if (entry == entries.end()) {
        entry = entries.emplace(entry);
        entry->queue = queue;
      }
      if (entry->queue != queue || entry->state.in_use.exchange(true)) continue;
      Lease taken;
      taken.claim.reset(&entry->state.in_use);
      taken.data = entry->state.at_least(exec, bytes);
      return taken;
    }
  });
}

/// Calls f(entries) for each pool in which the instance may have buffers.
template <class Exec, class F>
void for_each_pool(F f) {
  PerQueue<Buffer<typename Exec::memory_space>>::with_entries(f);
  if constexpr (is_gpu<Exec>) PerQueue<Buffer<PinnedSpace>>::with_entries(f);
}

}  // namespace

template <class Exec>
Lease lease_workspace(const Exec& exec, std::size_t bytes) {
  return lease<typename Exec::memory_space>(exec, bytes);
}

Lease lease_pinned(const GpuSpace& exec, std::size_t bytes) {
  return lease<PinnedSpace>(exec, bytes);
}

}  // namespace detail

template <class Exec>
void reserve_workspace(const Exec& exec, std::size_t bytes) {
  detail::lease_workspace(exec, bytes);
}

template <class Exec>
std::size_t workspace_size(const Exec& exec) {
  std::size_t bytes = 0;
  detail::for_each_pool<Exec>([&](const auto& entries) {
    for (const auto& entry : entries) {
      if (entry.queue == detail::queue_of(exec)) bytes += entry.state.total();
    }
  });
  return bytes;
}

template <class Exec>
void release_workspace(const Exec& exec) {
  exec.fence();
  detail::for_each_pool<Exec>([&](auto& entries) {
    entries.remove_if([&](const auto& entry) {
      return entry.queue == detail::queue_of(exec) && !entry.state.in_use;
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

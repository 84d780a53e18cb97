// Host calls share one pool of buffers. Each GPU queue has a pool of its own.
#include "runtime/memory/workspace.hpp"

#include "runtime/memory/buffer_pool.hpp"
#include "runtime/memory/per_queue.hpp"

namespace botrys::detail {
namespace {

Lease lease(Buffer& claimed, std::shared_ptr<void> pool, Memory memory, std::size_t bytes,
            bool captured) {
  Lease taken{{&claimed.in_use, {std::move(pool)}}};
  taken.data = claimed.at_least(memory, bytes, captured);
  return taken;
}

/// It is never destroyed, since other threads may be in a call when the program ends.
union HostPool {
  constexpr HostPool() : buffers() {}
  ~HostPool() {}  // NOLINT(modernize-use-equals-default): that would be deleted

  BufferPool buffers;
} host_pool;

std::atomic<bool> host_pool_is_hooked = false;

Lease lease_on_host(std::size_t bytes) {
  if (!host_pool_is_hooked && Kokkos::is_initialized() && !host_pool_is_hooked.exchange(true))
    at_finalize([] { host_pool.buffers.clear(); });
  // A thread returns to its own buffer, which is in its cache, and then touches no shared line.
  thread_local Buffer* own = nullptr;
  if (own == nullptr || !own->claim()) own = &host_pool.buffers.claim();
  return lease(*own, nullptr, Memory::host, bytes, false);
}

struct GpuPools {
  BufferPool device, pinned;

  std::size_t bytes() const { return device.bytes() + pinned.bytes(); }
};

Lease lease_for_gpu(const GpuSpace& exec, Memory memory, std::size_t bytes, Keep keep) {
  [[maybe_unused]] const gpu::Guest<GpuSpace> guest{};
  gpu::make_current(exec);
  const bool captured = gpu::is_capturing(exec);
  const auto pools = PerQueue<GpuPools>::of(queue_of(exec), captured ? Keep::until_released : keep);
  return lease((memory == Memory::device ? pools->device : pools->pinned).claim(), pools, memory,
               bytes, captured);
}

template <class Exec>
Lease lease_or_reserve([[maybe_unused]] const Exec& exec, std::size_t bytes, Keep keep) {
  if (bytes == 0) return {};
  if constexpr (is_gpu<Exec>) return lease_for_gpu(exec, Memory::device, bytes, keep);
  return lease_on_host(bytes);
}

}  // namespace

void at_finalize(void (*hook)()) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Kokkos::push_finalize_hook(hook);
}

template <class Exec>
Lease lease_workspace(const Exec& exec, std::size_t bytes) {
  return lease_or_reserve(exec, bytes, Keep::while_there_is_room);
}

Lease lease_pinned(const GpuSpace& exec, std::size_t bytes) {
  return bytes == 0 ? Lease{}
                    : lease_for_gpu(exec, Memory::pinned, bytes, Keep::while_there_is_room);
}

template <class Exec>
void reserve_workspace(const Exec& exec, std::size_t bytes) {
  lease_or_reserve(exec, bytes, Keep::until_released);
}

template <class Exec>
std::size_t workspace_size(const Exec& exec) {
  if (!is_gpu<Exec>) return host_pool.buffers.bytes();
  const auto pools = PerQueue<GpuPools>::find(queue_of(exec));
  return pools == nullptr ? 0 : pools->bytes();
}

template <class Exec>
void release_workspace(const Exec& exec) {
  [[maybe_unused]] const gpu::Guest<Exec> guest{};
  exec.fence();
  is_gpu<Exec> ? PerQueue<GpuPools>::release(queue_of(exec)) : host_pool.buffers.clear();
}

#define BOTRYS_INSTANTIATE(Exec)                             \
  template Lease lease_workspace(const Exec&, std::size_t);  \
  template void reserve_workspace(const Exec&, std::size_t); \
  template std::size_t workspace_size(const Exec&);          \
  template void release_workspace(const Exec&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

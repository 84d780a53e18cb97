// The library's side of botrys/workspace.hpp.
#pragma once

#include <atomic>
#include <botrys/workspace.hpp>
#include <memory>

namespace botrys::detail {

/// Memory in the instance's memory space, for kernels that are launched on it while this lives.
struct Lease {
  struct GiveBack {
    std::shared_ptr<void> pool;  ///< Of a GPU queue, which may be released meanwhile.

    void operator()(std::atomic<bool>* in_use) const {
      in_use->store(false, std::memory_order_release);
    }
  };

  std::unique_ptr<std::atomic<bool>, GiveBack> claim;
  std::byte* data = nullptr;
};

/// Allocates only if the buffer that it finds free is too small.
template <class Exec>
Lease lease_workspace(const Exec& exec, std::size_t bytes);

/// Likewise, host memory that the GPU can reach.
Lease lease_pinned(const GpuSpace& exec, std::size_t bytes);

}  // namespace botrys::detail

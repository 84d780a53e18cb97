// The library's side of botrys/workspace.hpp.
#pragma once

#include <botrys/workspace.hpp>

namespace botrys::detail {

/// Memory in the instance's memory space, for kernels that are launched on it while this lives.
struct Lease {
  std::unique_lock<std::mutex> lock;
  std::byte* data = nullptr;
};

/// Allocates only if no free buffer of the instance is large enough.
template <class Exec>
Lease lease_workspace(const Exec& exec, std::size_t bytes);

}  // namespace botrys::detail

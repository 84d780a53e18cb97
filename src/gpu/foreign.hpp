// Memory and streams that come from outside Kokkos, as those of other languages do.
#pragma once

#include "gpu/device.hpp"

namespace botrys::detail::gpu {

/// In the place of a GPU's number.
inline constexpr int host = -1;

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

/// The GPU whose memory holds an address. Managed memory counts as a GPU's, and pinned as the
/// host's.
inline int owner_of(const void* address) {
#ifdef KOKKOS_ENABLE_CUDA
  cudaPointerAttributes found{};
#else
  hipPointerAttribute_t found{};
#endif
  if (BOTRYS_RUNTIME(PointerGetAttributes)(&found, address) != BOTRYS_RUNTIME(Success)) {
    static_cast<void>(BOTRYS_RUNTIME(GetLastError)());  // HIP fails for plain memory
    return host;
  }
  const bool on_gpu = found.type == BOTRYS_RUNTIME(MemoryTypeDevice) ||
                      found.type == BOTRYS_RUNTIME(MemoryTypeManaged);
  return on_gpu ? found.device : host;
}

/// An instance on a stream that the caller owns, of the GPU that Kokkos uses.
inline GpuSpace instance_on(void* stream) {
  // A new thread has no context yet, and so no default stream.
  static_cast<void>(BOTRYS_RUNTIME(SetDevice)(queue_of(GpuSpace()).device));
  return GpuSpace(static_cast<BOTRYS_RUNTIME(Stream_t)>(stream));
}

#else

inline int owner_of(const void* /*address*/) { return host; }
inline GpuSpace instance_on(void* /*stream*/) { return {}; }

#endif

}  // namespace botrys::detail::gpu

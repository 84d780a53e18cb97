// Memory and streams that come from outside Kokkos, as those of other languages do.
#pragma once

#include "runtime/guest.hpp"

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

inline auto as_stream(void* handle) { return static_cast<BOTRYS_RUNTIME(Stream_t)>(handle); }
inline bool is_per_thread(void* handle) {
  return as_stream(handle) == BOTRYS_RUNTIME(StreamPerThread);
}
inline bool is_captured(void* handle) {
  return handle != nullptr && is_capturing(as_stream(handle));
}

/// An instance on a stream that the caller owns, of the current GPU.
inline GpuSpace instance_on(void* handle) {
  // Kokkos sets up an instance on the default stream, for which a blocking stream would wait.
  unsigned flags = 0;
  if (is_captured(handle)) {
    check_launch("botrys", BOTRYS_RUNTIME(StreamGetFlags)(as_stream(handle), &flags));
    if ((flags & BOTRYS_RUNTIME(StreamNonBlocking)) == 0)
      throw std::runtime_error(
          "botrys: make a first call on a blocking stream before you capture it");
  }
  const RelaxedCapture relaxed;
  return GpuSpace(as_stream(handle));
}

#else

inline int owner_of(const void* /*address*/) { return host; }
inline bool is_per_thread(void* /*handle*/) { return false; }
inline bool is_captured(void* /*handle*/) { return false; }
inline GpuSpace instance_on(void* /*handle*/) { return {}; }

#endif

}  // namespace botrys::detail::gpu

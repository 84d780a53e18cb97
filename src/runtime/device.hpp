// The GPU behind an instance, in the terms of its own runtime.
#pragma once

#include <botrys/detail/core/kokkos.hpp>
#include <cstddef>
#include <stdexcept>
#include <string>
#include "runtime/hardware.hpp"

namespace botrys::detail::gpu {

template <class Exec>
Device device_of(const Exec& /*host*/) {
  return {};
}

#if defined(KOKKOS_ENABLE_CUDA)
#define BOTRYS_RUNTIME(name) cuda##name
using Error = cudaError_t;

inline cudaStream_t stream_of(const Kokkos::Cuda& exec) { return exec.cuda_stream(); }

inline Device device_of(const Kokkos::Cuda& exec) {
  const cudaDeviceProp& device = exec.cuda_device_prop();
  return {device.sharedMemPerBlockOptin, device.multiProcessorCount,
          device.major >= 8 && device.major <= 10 && device.minor == 0};
}
#elif defined(KOKKOS_ENABLE_HIP)
#define BOTRYS_RUNTIME(name) hip##name
using Error = hipError_t;

inline hipStream_t stream_of(const Kokkos::HIP& exec) { return exec.hip_stream(); }

inline Device device_of(const Kokkos::HIP& /*exec*/) {
  const hipDeviceProp_t& device = Kokkos::HIP::hip_device_prop();
  // HIP keeps so many bytes of every kernel for the votes of a block.
  constexpr std::size_t static_bytes = 256;
  return {device.sharedMemPerBlock - static_bytes, device.multiProcessorCount, false};
}
#endif

#ifdef BOTRYS_RUNTIME
inline void check_launch(const char* label, Error error) {
  if (error != BOTRYS_RUNTIME(Success))
    throw std::runtime_error(std::string(label) + ": " + BOTRYS_RUNTIME(GetErrorString)(error));
}

/// Makes the instance's GPU this thread's current one.
inline void make_current(const GpuSpace& exec) {
  check_launch("botrys", BOTRYS_RUNTIME(SetDevice)(queue_of(exec).device));
}

/// In the order of the instance's stream. Kokkos takes longer over it.
inline void clear(const GpuSpace& exec, const char* label, void* memory, std::size_t bytes) {
  make_current(exec);
  check_launch(label, BOTRYS_RUNTIME(MemsetAsync)(memory, 0, bytes, stream_of(exec)));
}
#else
inline void make_current(const GpuSpace& /*exec*/) {}
void clear(const GpuSpace& exec, const char* label, void* memory, std::size_t bytes);
#endif

}  // namespace botrys::detail::gpu

// Leaves a thread's use of the GPU as a call found it: its current device, and a graph under
// capture.
#pragma once

#include <botrys/detail/core/floating_point.hpp>

#include "runtime/device.hpp"

namespace botrys::detail::gpu {

/// Held during a call. A Host does for itself all that is needed.
template <class Exec>
class Guest {};

/// Whether work on the instance goes into a graph, and does not run.
template <class Exec>
bool is_capturing(const Exec& /*host*/) {
  return false;
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

template <>
class Guest<GpuSpace> {
 public:
  Guest() { static_cast<void>(BOTRYS_RUNTIME(GetDevice)(&callers_device_)); }
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;

  ~Guest() {
    int device = callers_device_;
    static_cast<void>(BOTRYS_RUNTIME(GetDevice)(&device));
    if (device != callers_device_) static_cast<void>(BOTRYS_RUNTIME(SetDevice)(callers_device_));
  }

 private:
  DefaultFloatingPoint floating_point_;
  int callers_device_ = 0;
};

inline bool is_capturing(BOTRYS_RUNTIME(Stream_t) stream) {
  auto status = BOTRYS_RUNTIME(StreamCaptureStatusNone);
  check_launch("botrys", BOTRYS_RUNTIME(StreamIsCapturing)(stream, &status));
  return status != BOTRYS_RUNTIME(StreamCaptureStatusNone);
}

inline bool is_capturing(const GpuSpace& exec) { return is_capturing(stream_of(exec)); }

/// While it lives, this thread may allocate though a graph is being captured.
class RelaxedCapture {
 public:
  RelaxedCapture() { exchange(); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { exchange(); }

 private:
  void exchange() { static_cast<void>(BOTRYS_RUNTIME(ThreadExchangeStreamCaptureMode)(&mode_)); }

  BOTRYS_RUNTIME(StreamCaptureMode) mode_ = BOTRYS_RUNTIME(StreamCaptureModeRelaxed);
};

#endif

}  // namespace botrys::detail::gpu

// Gives a call inside a host kernel IEEE 754's default modes; see core/floating_point.hpp. Where
// the thread already has them, the call only reads them, and raises flags as any arithmetic does.
#pragma once

#include <botrys/detail/core/floating_point.hpp>
#include <botrys/detail/core/macros.hpp>

namespace botrys::detail::in_kernel {

class DefaultModes {
 public:
  DefaultModes(const DefaultModes&) = delete;
  DefaultModes& operator=(const DefaultModes&) = delete;

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  template <class... Data>
  BOTRYS_INLINE explicit DefaultModes(const Data*... /*data*/) {}
#else
  /// Takes the addresses of the call's data, so that the compiler keeps the work on them inside.
  template <class... Data>
  BOTRYS_INLINE explicit DefaultModes(const Data*... data) {
    if (__builtin_expect(callers_.has_default_modes(), 1)) return;
    (expose(data), ...);
    FloatingPointState::set_default();
  }

  BOTRYS_INLINE ~DefaultModes() {
    if (__builtin_expect(!callers_.has_default_modes(), 0)) callers_.restore();
  }

 private:
  static void expose(const void* address) { asm volatile("" : : "r"(address) : "memory"); }

  FloatingPointState callers_;
#endif
};

}  // namespace botrys::detail::in_kernel

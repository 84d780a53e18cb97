// The floating-point environment of a host thread. The kernels count on IEEE 754's defaults: no
// traps, rounding to nearest and gradual underflow. A host program may have set any other.
#pragma once

#include <cfenv>

namespace botrys::detail {

#ifdef __x86_64__
/// The modes and exception flags. Only LAPACK uses the x87 unit, whose state takes far longer to
/// save.
class FloatingPointState {
 public:
  FloatingPointState() { asm volatile("stmxcsr %0" : "=m"(mxcsr_)); }

  bool has_default_modes() const { return (mxcsr_ & ~flags) == default_modes; }
  void restore() const { load(mxcsr_); }
  static void set_default() { load(default_modes); }

 private:
  static constexpr unsigned flags = 0x3f, default_modes = 0x1f80;

  static void load(unsigned mxcsr) { asm volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory"); }

  unsigned mxcsr_;
};
#else
/// The modes and exception flags.
class FloatingPointState {
 public:
  FloatingPointState() { std::fegetenv(&state_); }

  static bool has_default_modes() { return false; }  // <cfenv> cannot tell
  void restore() const { std::fesetenv(&state_); }
  static void set_default() { std::fesetenv(FE_DFL_ENV); }

 private:
  std::fenv_t state_;
};
#endif

/// Sets the default modes on this thread, and at its end restores the caller's modes and flags.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() { enter(); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { leave(); }

  void enter() const {
    if (!callers_.has_default_modes()) FloatingPointState::set_default();
  }
  void leave() const { callers_.restore(); }

 private:
  FloatingPointState callers_;
};

}  // namespace botrys::detail

// Lets the interpreter exit while daemon threads call. Once Python finalises, it ends any such
// thread that asks for the GIL, by an unwinding that C++ frames do not survive. So just before
// that, the calls under way are waited for, and later ones sleep for good.
#pragma once

#include <nanobind/nanobind.h>
#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace botrys::python {

/// Held during a call, from where it has the GIL.
class CallUnderWay {
 public:
  CallUnderWay() {
    if (exiting != std::thread::id{} && exiting != std::this_thread::get_id() && own_calls == 0) {
      const nanobind::gil_scoped_release unlocked;
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
    ++own_calls;
    ++all_calls;
  }
  CallUnderWay(const CallUnderWay&) = delete;
  CallUnderWay& operator=(const CallUnderWay&) = delete;

  ~CallUnderWay() {
    --own_calls;
    --all_calls;
  }

  /// Calls last() when no call is under way, and all `atexit` functions have run. That is when
  /// Python drops their arguments.
  static void watch_exit(void (*last)()) {
    last_step = last;
    const nanobind::capsule argument(&last_step, [](void* /*unused*/) noexcept { finish(); });
    nanobind::module_::import_("atexit").attr("register")(nanobind::builtins()["id"], argument);
    pthread_atfork(nullptr, nullptr, [] { all_calls = own_calls; });
  }

 private:
  static void finish() {
    exiting = std::this_thread::get_id();
    const nanobind::gil_scoped_release unlocked;
    while (all_calls > own_calls) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    last_step();
  }

  static inline std::thread::id exiting;
  static inline std::atomic<int> all_calls = 0;
  static inline thread_local int own_calls = 0;
  static inline void (*last_step)() = nullptr;
};

}  // namespace botrys::python

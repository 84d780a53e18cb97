// What surrounds each C call: its execution space, and the end of any exception.
#pragma once

#include <botrys/core/per_queue.hpp>

#include "bindings/c/reader.hpp"

namespace botrys::detail::c {

/// Returns the code of the exception that is being handled, and keeps its text for botrys_error.
int code_of_exception() noexcept;

template <class F>
int guarded(F f) noexcept try {
  f();
  return BOTRYS_OK;
} catch (...) {
  return code_of_exception();
}

/// What stands for a caller's stream. Threads that name the same one take turns.
struct Stream {
  std::mutex turn;
  std::optional<GpuSpace> exec;
};

/// Calls f(exec).
template <class F>
void on_stream(void* handle, F f) {
  Stream& stream = PerQueue<Stream>::of({0, handle});
  const std::lock_guard lock(stream.turn);
  f(stream.exec ? *stream.exec : stream.exec.emplace(gpu::instance_on(handle)));
}

/// Whether a host call had better not, or may not, wake other threads.
bool stays_on_its_thread(const Reader& reader);

/// Calls f(exec).
template <class F>
void on_its_space(const Reader& reader, F f) {
  if (reader.on_gpu()) return on_stream(reader.options.stream, f);
#ifdef KOKKOS_ENABLE_SERIAL
  if (stays_on_its_thread(reader)) return f(Kokkos::Serial{});
#endif
  f(Kokkos::DefaultHostExecutionSpace{});
}

/// read(reader) returns the arguments for `dispatch`.
template <class Read>
int call(const char* name, const botrys_options* options, Read read) noexcept {
  return guarded([&] {
    Reader reader(name, options);
    const auto arguments = read(reader);
    const Options common = reader.common();
    on_its_space(reader, [&](const auto& exec) { dispatch(exec, arguments, common); });
  });
}

}  // namespace botrys::detail::c

// What surrounds each C call: its execution space, and the end of any exception.
#pragma once

#include "bindings/c/reader.hpp"
#include "tuning/bindings.hpp"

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

/// Calls f(exec), for the instance that stands for a caller's stream.
void on_stream(void* handle, const std::function<void(const GpuSpace&)>& f);

/// Calls f(executor).
template <class F>
void on_its_space(const Reader& reader, const F& f) {
  if constexpr (is_gpu<GpuSpace>) {
    if (reader.on_gpu())
      return on_stream(reader.options.stream, [&](const auto& exec) { f(executor_of(exec)); });
  }
  f(Host(reader.lead_entries() <= tuning::cpu_entries_for_one_thread ? 1
                                                                     : Host::default_threads()));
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

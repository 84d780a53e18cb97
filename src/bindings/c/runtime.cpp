#include "bindings/c/runtime.hpp"

#include <pthread.h>

#include <botrys/status.hpp>
#include <botrys/version.hpp>
#include <botrys/workspace.hpp>
#include <cstdio>
#include <thread>

#include "tuning/bindings.hpp"

namespace botrys::detail::c {
namespace {

thread_local char error_text[512];

enum class Life { not_ours, started, stopped };

std::mutex life_mutex;
Life life = Life::not_ours;
std::thread::id starter;
bool forked = false;  ///< OpenMP's threads are not in a child process, which would wait for them.

int noted(int code, const char* text) {
  std::snprintf(error_text, sizeof error_text, "%s", text);
  return code;
}

}  // namespace

int code_of_exception() noexcept try { throw; } catch (const Failure& failure) {
  return noted(BOTRYS_MATRIX_FAILED, failure.what());
} catch (const std::invalid_argument& misuse) {
  return noted(BOTRYS_INVALID_ARGUMENT, misuse.what());
} catch (const std::exception& error) {
  const bool of_memory =
      dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
      std::string_view(error.what()).find("failed to allocate") != std::string_view::npos;
  return noted(of_memory ? BOTRYS_OUT_OF_MEMORY : BOTRYS_SYSTEM_ERROR, error.what());
} catch (...) {
  return noted(BOTRYS_SYSTEM_ERROR, "botrys: an unknown exception");
}

bool stays_on_its_thread(const Reader& reader) {
  // Before Kokkos 4, only the thread that started OpenMP may use it.
  const bool foreign = KOKKOS_VERSION < 40000 && starter != std::thread::id{} &&
                       starter != std::this_thread::get_id();
  return foreign || forked || reader.lead_entries() <= tuning::cpu_entries_for_one_thread;
}

}  // namespace botrys::detail::c

using namespace botrys::detail;
using namespace botrys::detail::c;

int botrys_start(int device) {
  return guarded([&] {
    const std::lock_guard lock(life_mutex);
    if (life == Life::stopped)
      Checks("botrys_start").fail("Kokkos cannot start again once it has stopped");
    if (Kokkos::is_initialized()) return;
    if (is_gpu<GpuSpace> && std::max(device, 0) >= device_count())
      throw std::runtime_error("botrys_start: there is no GPU " +
                               std::to_string(std::max(device, 0)));
    std::string words[] = {"botrys", "--kokkos-disable-warnings",
                           "--kokkos-device-id=" + std::to_string(device)};
    char* arguments[] = {words[0].data(), words[1].data(), words[2].data(), nullptr};
    int count = is_gpu<GpuSpace> && device >= 0 ? 3 : 2;
    Kokkos::initialize(count, arguments);
    life = Life::started;
    starter = std::this_thread::get_id();
    pthread_atfork(nullptr, nullptr, [] { forked = true; });
  });
}

int botrys_stop() {
  return guarded([] {
    const std::lock_guard lock(life_mutex);
    if (life != Life::started || forked) return;
    life = Life::stopped;
    Kokkos::finalize();
  });
}

const char* botrys_error() { return error_text; }

const char* botrys_describe(int status) {
  thread_local std::string text;
  return guarded([&] { text = botrys::describe(status); }) == BOTRYS_OK ? text.c_str() : "";
}

const char* botrys_version() {
  static const std::string text = botrys::version();
  return text.c_str();
}

int botrys_wait(void* stream) {
  return guarded([&] {
    if (Kokkos::is_initialized()) on_stream(stream, [](const GpuSpace& exec) { exec.fence(); });
  });
}

int botrys_release(void* stream) {
  return guarded([&] {
    if (!Kokkos::is_initialized()) return;
    on_stream(stream, [](const GpuSpace& exec) { botrys::release_workspace(exec); });
    PerQueue<Stream>::with_entries([&](auto& entries) {
      entries.remove_if([&](const auto& entry) { return entry.queue.stream == stream; });
    });
  });
}

int botrys_check(botrys_array info, const botrys_options* options) {
  return guarded([&] {
    Reader reader("botrys_check", options);
    reader.lead_by_info(info);
    const Operand statuses = reader.input("info", info, 0, Holds::ints);
    on_its_space(reader, [&](const auto& exec) {
      const botrys::Summary summary = summarize(exec, statuses);
      if (summary.failed > 0) throw botrys::Failure(summary);
    });
  });
}

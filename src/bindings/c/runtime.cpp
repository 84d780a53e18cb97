#include "bindings/c/runtime.hpp"
#include "bindings/c/python.hpp"
#include "runtime/memory/per_queue.hpp"

#include <unistd.h>
#include <botrys/status.hpp>
#include <botrys/version.hpp>
#include <botrys/workspace.hpp>
#include <cstdio>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace botrys::detail::c {
namespace {

thread_local char error_text[512];

enum class Life { not_ours, started, stopped };

std::mutex life_mutex;
Life life = Life::not_ours;             ///< Of Kokkos.
std::atomic<pid_t> starter = 0;         ///< The process that may stop it.
std::atomic<bool> serves_host = false;  ///< Though Kokkos may not be running.

/// What stands for a caller's stream. Threads that name the same one take turns.
struct Stream {
  std::mutex turn;
  std::optional<GpuSpace> exec;
};

Queue queue_of_stream(void* handle) {
  return {0, gpu::is_per_thread(handle) ? own_stream() : handle};
}

void start_kokkos(int device) {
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
#ifdef KOKKOS_ENABLE_OPENMP
  if (Host::is_forked()) omp_set_num_threads(1);  // Kokkos would wait for the parent's threads
#endif
  Kokkos::initialize(count, arguments);
  life = Life::started;
  starter = getpid();
  Host::adopt_threads();
}

void stop_kokkos() {
  if (starter != getpid()) return;
  const std::lock_guard lock(life_mutex);
  if (life != Life::started) return;
  life = Life::stopped;
  Kokkos::finalize();
}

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

bool is_started() { return serves_host || Kokkos::is_initialized(); }

void on_stream(void* handle, const std::function<void(const GpuSpace&)>& f) {
  [[maybe_unused]] const gpu::Guest<GpuSpace> guest{};
  gpu::make_current(GpuSpace());  // a new thread has no context yet, and so no default stream
  const auto stream = PerQueue<Stream>::of(
      queue_of_stream(handle),
      gpu::is_captured(handle) ? Keep::until_released : Keep::while_there_is_room);
  const std::lock_guard lock(stream->turn);
  f(stream->exec ? *stream->exec : stream->exec.emplace(gpu::instance_on(handle)));
}

int start_on_host() {
  if (serves_host || serves_host.exchange(true)) return BOTRYS_OK;
#ifdef KOKKOS_ENABLE_THREADS  // whose threads are Kokkos' own
  if (!is_gpu<GpuSpace>) return botrys_start(-1);
#endif
  if (!Kokkos::is_initialized()) Host::adopt_threads();
  return BOTRYS_OK;
}

int start_on_gpu(int device, void* stream) {
  return guarded([&] {
    const std::lock_guard lock(life_mutex);
    if (Kokkos::is_initialized()) return;
    if (gpu::is_captured(stream))
      throw std::runtime_error("botrys: make a first call on the GPU before you capture a graph");
    [[maybe_unused]] const gpu::Guest<GpuSpace> guest{};
    start_kokkos(device);
  });
}

bool is_captured(void* stream) { return gpu::is_captured(stream); }

int stop_at_exit() {
  serves_host = true;
  return guarded(stop_kokkos);
}

}  // namespace botrys::detail::c

using namespace botrys::detail;
using namespace botrys::detail::c;

int botrys_start(int device) {
  if (Host::is_forked() && is_started())
    return BOTRYS_OK;  // a thread of the parent may hold the lock
  return guarded([&] {
    const std::lock_guard lock(life_mutex);
    // Kokkos cannot start inside an OpenMP region, nor without the GPU that it was built for.
    const bool can_start =
        is_gpu<GpuSpace> ? device >= 0 || device_count() > 0 : !Host::is_in_region();
    if (can_start || life == Life::stopped) return start_kokkos(device);
    serves_host = true;
    if (!Kokkos::is_initialized()) Host::adopt_threads();
  });
}

int botrys_stop() {
  serves_host = serves_host && Host::is_forked();
  return guarded(stop_kokkos);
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
    if (is_gpu<GpuSpace> && Kokkos::is_initialized())
      on_stream(stream, [](const GpuSpace& exec) { exec.fence(); });
  });
}

int botrys_release(void* stream) {
  return guarded([&] {
    if (!is_gpu<GpuSpace> || !Kokkos::is_initialized()) return release_workspace(Host(1));
    on_stream(stream, [](const GpuSpace& exec) { botrys::release_workspace(exec); });
    PerQueue<Stream>::release(queue_of_stream(stream));
  });
}

int botrys_check(botrys_array info, const botrys_options* options) {
  return guarded([&] {
    Reader reader("botrys_check", options);
    reader.lead_by_info(info);
    const Operand statuses = reader.input("info", info, 0, Holds::ints);
    on_its_space(reader, [&](const auto& exec) {
      if (gpu::is_capturing(exec))
        reader.fail("it cannot wait for a stream that is being captured");
      const botrys::Summary summary = summarize(exec, statuses);
      if (summary.failed > 0) throw botrys::Failure(summary);
    });
  });
}

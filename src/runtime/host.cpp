// Wakes the threads of a host call. With Kokkos' OpenMP back end that is a plain parallel region,
// which uses the same threads as Kokkos does, and needs no Kokkos::initialize.
#include <pthread.h>

#include <atomic>
#include <botrys/detail/core/host.hpp>
#include <thread>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace botrys::detail {
namespace {

const std::thread::id main_thread = std::this_thread::get_id();  // which loads the library
std::atomic<std::thread::id> adopter;
bool forked = false;

[[maybe_unused]] const int watches_forks = pthread_atfork(nullptr, nullptr, [] {
  forked = forked || Kokkos::is_initialized() || adopter.load() != std::thread::id{};
});

bool owns_threads() {
  const std::thread::id self = std::this_thread::get_id();
  return self == main_thread || self == adopter.load();
}

/// Kokkos Tools sees f() as a kernel.
template <class F>
void as_kernel(std::string_view label, F f) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return f();
  std::uint64_t kernel = 0;
  Kokkos::Tools::beginParallelFor(std::string(label), 0, &kernel);
  f();
  Kokkos::Tools::endParallelFor(kernel);
}

#ifdef KOKKOS_ENABLE_OPENMP
bool in_region() { return omp_get_level() > 0; }
bool may_wake_threads() { return !in_region(); }
int threads_without_kokkos() { return omp_get_max_threads(); }

/// The region has all threads, since OpenMP's runtimes end those that a smaller region leaves out.
template <class Work>
void wake(std::string_view label, int all, int wanted, Work work) {
  as_kernel(label, [&] {
#pragma omp parallel num_threads(all)
    if (omp_get_thread_num() < wanted)
      work(omp_get_thread_num(), smaller(wanted, omp_get_num_threads()));
  });
}
#else
bool in_region() { return false; }

/// Only the thread that initialised Kokkos may launch on its Threads.
bool may_wake_threads() {
  const std::thread::id owner = adopter.load();
  return std::this_thread::get_id() == (owner != std::thread::id{} ? owner : main_thread);
}
int threads_without_kokkos() { return 1; }

template <class Work>
void wake(std::string_view label, int /*all*/, int wanted, Work work) {
  using Space = Kokkos::DefaultHostExecutionSpace;
  Kokkos::parallel_for(std::string(label), Range<Space>(0, wanted).set_chunk_size(1),
                       [&](Index thread) { work(static_cast<int>(thread), wanted); });
}
#endif

}  // namespace

Host::Host(int threads) : threads_(threads > 1 && !forked && may_wake_threads() ? threads : 1) {}

int Host::default_threads() {
  if (!owns_threads()) return 1;
  return Kokkos::is_initialized() ? Kokkos::DefaultHostExecutionSpace().concurrency()
                                  : threads_without_kokkos();
}

void Host::adopt_threads() { adopter = std::this_thread::get_id(); }

bool Host::is_in_region() { return in_region(); }

bool Host::is_forked() { return forked; }

void Host::run(std::string_view label, int wanted,
               const std::function<void(int, int)>& work) const {
  if (wanted <= 1) return as_kernel(label, [&] { work(0, 1); });
  floating_point_.leave();  // a thread that starts now inherits this one's environment
  wake(label, threads_, wanted, [&](int thread, int threads) {
    const DefaultFloatingPoint own;
    work(thread, threads);
  });
  floating_point_.enter();
}

}  // namespace botrys::detail

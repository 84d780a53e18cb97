// The things that a host program does around its calls. Each check takes a computation, which
// returns its results, and does no arithmetic and no Kokkos launch of its own.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <cstring>
#include <functional>
#include <thread>
#include <vector>

#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace test {

using Results = std::vector<double>;
using Computation = std::function<Results()>;

inline bool same_bits(const Results& a, const Results& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(double)) == 0;
}

/// Calls f on each thread of an OpenMP region of this size. Without OpenMP, on plain threads.
inline void in_region(int size, const std::function<void(int thread)>& f) {
#ifdef _OPENMP
#pragma omp parallel num_threads(size)
  f(omp_get_thread_num());
#else
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < size; ++thread) threads.emplace_back(f, thread);
#endif
}

inline void expect_same_in_regions(const Computation& compute) {
  const Results expected = compute();
  for (const int size : {1, 2, 5}) {
    in_region(size, [&](int thread) {
      EXPECT_TRUE(same_bits(compute(), expected)) << "thread " << thread << " of " << size;
    });
    in_region(size, [&](int thread) {
      EXPECT_TRUE(thread != size - 1 || same_bits(compute(), expected)) << "the last of " << size;
    });
  }
}

/// Traps, rounding upwards, and on x86 flush-to-zero.
inline void set_hostile_modes() {
  std::fesetenv(FE_DFL_ENV);
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

inline auto modes_and_flags() {
  std::vector<int> state{std::fegetround(), fegetexcept(), std::fetestexcept(FE_ALL_EXCEPT)};
#ifdef __x86_64__
  state.push_back(static_cast<int>(_mm_getcsr()));
#endif
  return state;
}

/// `threads` is how many the computation runs on.
inline void expect_same_under_any_modes(int threads, const Computation& compute) {
  const Results expected = compute();
  in_region(threads, [](int) { set_hostile_modes(); });
  set_hostile_modes();
  const auto before = modes_and_flags();
  const Results found = compute();
  std::atomic<int> changed = modes_and_flags() != before ? 1 : 0;
  in_region(threads, [&](int) {
    changed += modes_and_flags() != before ? 1 : 0;
    std::fesetenv(FE_DFL_ENV);
  });
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(changed, 0);
  EXPECT_TRUE(same_bits(found, expected));
}

/// Whether a forked child gets these results, and does not hang.
inline bool child_agrees(const Computation& compute, const Results& expected) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(same_bits(compute(), expected) ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

/// Forks while another thread is in the midst of its calls.
inline void expect_same_after_forks(const Computation& compute) {
  const Results expected = compute();
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_TRUE(same_bits(compute(), expected));
  });
  for (int turn = 0; turn < 5; ++turn) ASSERT_TRUE(child_agrees(compute, expected));
}

}  // namespace test

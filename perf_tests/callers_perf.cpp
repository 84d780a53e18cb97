// How throughput grows with the threads that call at once, each on a small batch of its own. The
// control is plain arithmetic, and shows what the machine allows.
#include <botrys.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <thread>
#include <vector>

namespace {

constexpr int count = 8, repeats = 15;

using Work = std::function<void(botrys_array a, botrys_array result)>;

double seconds(int threads, int n, int calls, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::jthread> callers(threads);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      std::vector<double> a(std::size_t{count} * n * n), result(a.size());
      for (std::size_t e = 0; e < a.size(); ++e) a[e] = std::sin(static_cast<double>(e * e + 1));
      for (int call = 0; call < calls; ++call) {
        work(botrys_matrices(BOTRYS_DOUBLE, a.data(), count, n, n, n),
             botrys_matrices(BOTRYS_DOUBLE, result.data(), count, n, n, n));
      }
    });
  }
  callers.clear();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Each run takes about 50 ms.
void print_row(const char* name, int n, int threads, const Work& work) {
  const int calls = static_cast<int>(0.05 * 1000 / seconds(1, n, 1000, work)) + 1;
  double alone = INFINITY, together = INFINITY;
  for (int i = 0; i < repeats; ++i) {
    alone = std::min(alone, seconds(1, n, calls, work));
    together = std::min(together, seconds(threads, n, calls, work));
  }
  std::printf("| %s | %d | %.3g | %.2f |\n", name, n, alone / calls * 1e6,
              threads * alone / together);
}

}  // namespace

int main() {
  const int threads = static_cast<int>(std::thread::hardware_concurrency());
  botrys_start(-1);
  std::printf(
      "| call on %d matrices | n | µs, alone | throughput of %d threads |\n|---|--:|--:|--:|\n",
      count, threads);
  for (const int n : {4, 20}) {
    print_row("inverse", n, threads,
              [](auto a, auto result) { botrys_inverse(a, result, botrys_none(), nullptr); });
    print_row("expm", n, threads,
              [](auto a, auto result) { botrys_expm(a, result, botrys_none(), nullptr); });
    print_row("control", n, threads, [n](auto a, auto result) {
      const auto* entries = static_cast<const double*>(a.data);
      std::transform(entries, entries + count * n * n, static_cast<double*>(result.data),
                     [](double x) { return std::exp(x); });
    });
  }
  botrys_stop();
}

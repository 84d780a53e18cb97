// The benchmark program. Beside Google Benchmark's own flags, it takes
//   --sizes=3-16,22,54   --megabytes=N (of matrices in a batch)   --repeats=N   --peers=FILE
//   --vendor (to time the vendor path at every size)   --unchecked (to skip the errors)
//   --count=N (the most matrices in a batch)   --sides=N (of the dense solves; 0 for n)
//   --through-c (to make the dense calls by their C interface)
#include <benchmark/benchmark.h>

#include <botrys/botrys.hpp>
#include <chrono>
#include <iostream>
#include <sstream>

#include "harness.hpp"
#include "table.hpp"

namespace perf {
namespace {

constexpr bool on_gpu =
    !std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;

Settings current{{4, 11, 22}, Index{on_gpu ? 1024 : 64} << 20, 3};
Table table;

std::vector<void (*)()>& operations() {
  static std::vector<void (*)()> all;
  return all;
}

double seconds(const Trial& trial) {
  trial.restore();
  Kokkos::fence();
  const auto start = std::chrono::steady_clock::now();
  trial.run();
  if (on_gpu) Kokkos::fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<int> parse_sizes(const std::string& text) {
  std::vector<int> sizes;
  std::istringstream items(text);
  for (std::string item; std::getline(items, item, ',');) {
    const int last = std::stoi(item.substr(item.find('-') + 1));
    for (int n = std::stoi(item); n <= last; ++n) sizes.push_back(n);
  }
  return sizes;
}

void parse_flag(const std::string& flag) {
  const std::string value = flag.substr(flag.find('=') + 1);
  if (flag.starts_with("--sizes=")) {
    current.sizes = parse_sizes(value);
  } else if (flag.starts_with("--megabytes=")) {
    current.bytes = Index{std::stoi(value)} << 20;
  } else if (flag.starts_with("--repeats=")) {
    current.repeats = std::stoi(value);
  } else if (flag.starts_with("--count=")) {
    current.count = std::stoi(value);
  } else if (flag.starts_with("--sides=")) {
    current.sides = std::stoi(value);
  } else if (flag == "--unchecked") {
    current.checked = false;
  } else if (flag == "--through-c") {
    current.through_c = true;
  } else if (flag == "--vendor") {
    current.vendor = true;
  } else if (flag.starts_with("--peers=")) {
    table.read_peers(value);
  } else {
    throw std::invalid_argument("unknown flag " + flag);
  }
}

}  // namespace

const Settings& settings() { return current; }

Operation::Operation(void (*add_rows)()) { operations().push_back(add_rows); }

double best_time(const Trial& trial) {
  double best = INFINITY;
  // A short trial is run more often, since its first runs find cold caches.
  for (int i = 0; i <= current.repeats || (i < 50 && i * best < 2e-4); ++i)
    best = std::min(best, seconds(trial));
  return best * 1e9 / static_cast<double>(trial.count);
}

void add(const Row& row, const std::string& contender, std::function<Trial()> set_up) {
  const auto body = [=, set_up = std::move(set_up)](benchmark::State& state) {
    const Trial trial = set_up();
    double ns = 0;
    while (state.KeepRunning()) {
      ns = best_time(trial);
      state.SetIterationTime(ns * 1e-9);
    }
    const double error = current.checked ? trial.error() : NAN;
    state.counters["residual"] = error;
    table.record(row, contender, ns, error);
  };
  const std::string name =
      row.operation + '/' + row.scalar + '/' + std::to_string(row.n) + '/' + contender;
  benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Iterations(1);
}

}  // namespace perf

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) perf::parse_flag(argv[i]);
  for (const auto add_rows : perf::operations()) add_rows();
  benchmark::ConsoleReporter progress(benchmark::ConsoleReporter::OO_None);
  progress.SetOutputStream(&std::cerr);
  benchmark::RunSpecifiedBenchmarks(&progress);
  std::cout << botrys::configuration();
  perf::table.print(perf::measure_ceilings());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

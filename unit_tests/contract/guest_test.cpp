// botrys as a guest in another program: labels, fences, memory, threads and graphs.
#include <thread>

#include "runtime/memory/workspace.hpp"
#include "views.hpp"

// Before 3.5, Kokkos tells no tool of a fence. This takes the place of its global fence, for which
// the host has nothing to wait, and which is the only one that does more there than return.
#if KOKKOS_VERSION < 30500
void Kokkos::fence() {
  std::uint64_t id = 0;
  Tools::beginFence("Kokkos::fence", 0, &id);
}
#endif

namespace test {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using botrys::Path;

/// Both calls on one batch.
struct Work {
  View<double***> a, f;
  View<double**> b, x;
  View<int*> info;
  botrys::Subset only;
  Path path;

  Work(int count, int n, Path path = Path::own)
      : a(filled<View<double***>>(count, n, n)),
        f("f", count, n, n),
        b(filled<View<double**>>(count, n)),
        x("x", count, n),
        info("info", count),
        path(path) {}

  void run(const Exec& exec) const {
    botrys::expm(exec, a, f, info, {.only = only, .path = path});
    botrys::solve(exec, a, b, x, info, {.only = only, .path = path});
  }

  /// Both calls take the same path at the sizes used here.
  botrys::Plan plan(const Exec& exec) const {
    botrys::Plan first, second;
    botrys::expm(exec, a, f, {.path = path, .dry_run = &first});
    botrys::solve(exec, a, b, x, {.path = path, .dry_run = &second});
    EXPECT_EQ(first.path, second.path);
    return {first.path, std::max(first.workspace_bytes, second.workspace_bytes)};
  }

  auto results() const { return std::pair(elements(f), elements(x)); }

  void clear() const {
    Kokkos::deep_copy(f, NAN);
    Kokkos::deep_copy(x, NAN);
  }
};

/// What Kokkos Tools sees while f runs.
template <class F>
std::vector<std::string> events_during(F f) {
  static std::vector<std::string> events;
  events.clear();
  tools::set_begin_parallel_for_callback([](const char* name, std::uint32_t, std::uint64_t*) {
    events.push_back(std::string("kernel ") + name);
  });
  tools::set_push_region_callback(
      [](const char* name) { events.push_back(std::string("region ") + name); });
  tools::set_allocate_data_callback(
      [](Kokkos::Profiling::SpaceHandle, const char* name, const void*, std::uint64_t bytes) {
        if (bytes > 0) events.push_back(std::string("allocation ") + name);
      });
  tools::set_begin_fence_callback([](const char* name, std::uint32_t, std::uint64_t*) {
    // Kokkos itself fences around each event that a tool listens to, and to end a launch on
    // Threads.
    if (!testing::Value(name, testing::ContainsRegex("Tool Fence|ThreadsInternal::fence")))
      events.push_back(std::string("fence ") + name);
  });
  f();
  tools::set_callbacks({});
  return events;
}

TEST(Guest, AFenceWouldBeSeen) {
  EXPECT_THAT(events_during([] { Kokkos::fence(); }),
              testing::Contains(testing::StartsWith("fence ")));
}

TEST(Guest, LabelsItsKernelsAndNeitherFencesNorAllocates) {
  for (const int n : {4, 20, 70}) {
    for (const Path path : {Path::own, Path::team}) {
      const Exec exec;
      const Work work(40, n, path);
      work.run(exec);
      const std::string taken = std::string("[") + name(work.plan(exec).path) + "]";
      EXPECT_THAT(
          events_during([&] { work.run(exec); }),
          testing::ElementsAre("region botrys::expm" + taken, "kernel botrys::expm" + taken,
                               "region botrys::solve" + taken, "kernel botrys::solve" + taken));
    }
  }
}

TEST(Guest, SmallSizesTakeATunedPath) {
  const Work work(1, 32);
  EXPECT_NE(work.plan(Exec{}).path, Path::team);
  EXPECT_THAT(elements(work.f), testing::Each(0)) << "a dry run wrote";
}

TEST(Guest, WorkspaceCanBeReservedAndReleased) {
  const Exec exec;
  const Work work(5, 90, Path::team);
  botrys::release_workspace(exec);
  EXPECT_EQ(botrys::workspace_size(exec), 0);
  botrys::reserve_workspace(exec, work.plan(exec).workspace_bytes);
  const std::size_t reserved = botrys::workspace_size(exec);
  EXPECT_GE(reserved, work.plan(exec).workspace_bytes);
  work.run(exec);
  EXPECT_EQ(botrys::workspace_size(exec), reserved);
}

TEST(Guest, WorkspaceDoesNotGrowWithTheBatch) {
  const View<double*> memory("memory", 2);
  for (const int n : {3, 16, 32, 54, 128, 300}) {
    // Planning follows no pointer, so the batch need not exist.
    const auto needs = [&](std::size_t count) {
      const View<double***> a(memory.data(), count, n, n);
      botrys::Plan plan;
      botrys::expm(Exec{}, a, a, {.dry_run = &plan});
      return plan.workspace_bytes;
    };
    EXPECT_EQ(needs(100'000), needs(10'000'000'000));
    const std::size_t threads = botrys::detail::is_gpu<Exec> ? 0 : Exec{}.concurrency();
    EXPECT_LE(needs(10'000'000'000), (128 + 32 * threads) << 20);
  }
}

TEST(Guest, StaleWorkspaceLeavesNoTrace) {
  const Exec exec;
  for (const int n : {3, 7, 13, 18, 35, 90}) {
    for (const Path path : {Path::own, Path::team}) {
      const Work work(21, n, path);
      work.run(exec);
      const auto expected = work.results();
      const std::size_t bytes = work.plan(exec).workspace_bytes;
      auto* stale = reinterpret_cast<unsigned char*>(
          botrys::detail::lease_workspace(botrys::detail::executor_of(exec), bytes).data);
      Kokkos::deep_copy(View<unsigned char*>(stale, bytes), 0xff);  // NaN, and -1
      work.clear();
      work.run(exec);
      EXPECT_TRUE(work.results() == expected) << "n " << n;
    }
  }
}

/// Runs `work` on each instance from a thread of its own.
template <class Space>
void expect_no_interference(const std::vector<Space>& instances) {
  for (const int n : {6, 20, 100}) {
    using Batch = View<double***, Space>;
    const auto a = filled<Batch>(16, n, n);
    const auto compute = [&](const Space& exec, const Batch& f) {
      for (const Path path : {Path::own, Path::team, Path::automatic}) {
        botrys::expm(exec, a, f, {.path = path});
        botrys::solve(exec, a, f, f, {.path = path});
      }
      exec.fence();
    };
    const Batch expected("expected", a.layout());
    compute(instances[0], expected);
    std::vector<Batch> results;
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < instances.size(); ++i) results.emplace_back("f", a.layout());
    Kokkos::fence();
    for (std::size_t i = 0; i < instances.size(); ++i)
      threads.emplace_back([&, i] { compute(instances[i], results[i]); });
    for (auto& thread : threads) thread.join();
    for (const Batch& f : results) EXPECT_TRUE(elements(f) == elements(expected)) << "n " << n;
  }
}

#ifdef KOKKOS_ENABLE_SERIAL
TEST(Guest, ThreadsMayShareTheSerialSpace) {
  expect_no_interference(std::vector<Kokkos::Serial>(3));
}
#endif

#if KOKKOS_VERSION >= 40000
TEST(Guest, ThreadsMayUseSeparateInstances) {
  expect_no_interference(Kokkos::Experimental::partition_space(
      Exec{}, std::vector<int>(std::min(2, Exec{}.concurrency()), 1)));
}
#endif

#ifdef KOKKOS_ENABLE_CUDA
class Graph {
 public:
  Graph(const Exec& exec, const Work& work) : stream_(exec.cuda_stream()) {
    EXPECT_EQ(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), cudaSuccess);
    work.run(exec);
    EXPECT_EQ(cudaStreamEndCapture(stream_, &graph_), cudaSuccess);
    EXPECT_EQ(cudaGraphInstantiate(&runnable_, graph_, 0), cudaSuccess);
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    cudaGraphExecDestroy(runnable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { EXPECT_EQ(cudaGraphLaunch(runnable_, stream_), cudaSuccess); }

 private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

TEST(Guest, ReplaysFromAGraph) {
  const Exec exec = Kokkos::Experimental::partition_space(Exec{}, std::vector<int>{1, 1})[0];
  for (const int n : {4, 20, 40, 90}) {
    Work work(50, n);
    work.only = on_device<int>({7, 3, 49});
    Kokkos::fence();
    work.run(exec);
    const auto expected = work.results();

    const Graph graph(exec, work);

    Work(100, n + 40).run(exec);  // outgrows the workspace that the graph uses
    Kokkos::deep_copy(work.f, 0);
    Kokkos::deep_copy(work.x, 0);
    graph.replay();
    EXPECT_TRUE(work.results() == expected) << "n " << n;
  }
}

TEST(Guest, NeverFreesAWorkspaceThatAGraphHasCaptured) {
  const auto instances = Kokkos::Experimental::partition_space(Exec{}, std::vector<int>(40, 1));
  const Exec& exec = instances[0];
  const Work work(5, 90, Path::team);
  work.run(Exec{});
  const auto expected = work.results();
  botrys::detail::lease_workspace(exec, 200 << 20);

  const Graph graph(exec, work);

  botrys::detail::lease_workspace(exec, 300 << 20);
  std::size_t of_others = 0;
  for (std::size_t i = 1; i < instances.size(); ++i)
    botrys::detail::lease_workspace(instances[i], 128 << 20);
  for (std::size_t i = 1; i < instances.size(); ++i)
    of_others += botrys::workspace_size(instances[i]);
  EXPECT_LE(of_others, (1024 + 128) << 20);
  EXPECT_EQ(botrys::workspace_size(exec), 500 << 20);
  work.clear();
  graph.replay();
  EXPECT_TRUE(work.results() == expected);
  for (const Exec& each : instances) botrys::release_workspace(each);
}

TEST(Guest, FollowsNoIndexIntoAnEmptyBatch) {
  Work work(0, 8);
  work.only = on_device<int>({0, 1});
  botrys::expm(Exec{}, work.a, work.f, work.info, {.only = work.only});
  EXPECT_THAT([&] { botrys::summarize(Exec{}, work.info); }, is_refused_with("has 0 members"));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

TEST(Guest, RefusesIndicesInHostMemory) {
  Work work(5, 3);
  work.only = View<int*, Kokkos::HostSpace>("only", 1);
  EXPECT_THAT([&] { work.run(Exec{}); }, is_refused_with(".only is in memory"));
}
#endif

}  // namespace
}  // namespace test

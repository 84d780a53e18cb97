// The C calls from threads, OpenMP regions, forked children and GPU streams, all at once.
#include <botrys.h>

#include <Kokkos_Core.hpp>
#include <cmath>

#include "../support/host_program.hpp"

namespace test {
namespace {

constexpr int count = 60, n = 12, entries = count * n * n;

const Results& matrices() {
  static const Results all = [] {
    Results a(entries);
    for (int e = 0; e < entries; ++e)
      a[e] = e < n * n ? 1 : std::sin(e % 10007 * e);  // the first is singular
    return a;
  }();
  return all;
}

/// Returns the code of botrys_check.
int exponentiate_inverses(const double* a, double* f, int* codes, const botrys_options* options) {
  const botrys_array in = botrys_matrices(BOTRYS_DOUBLE, a, count, n, n, n),
                     out = botrys_matrices(BOTRYS_DOUBLE, f, count, n, n, n),
                     info = botrys_values(BOTRYS_INT32, codes, count);
  EXPECT_EQ(botrys_inverse(in, out, info, options), BOTRYS_OK) << botrys_error();
  EXPECT_EQ(botrys_expm(out, out, botrys_none(), options), BOTRYS_OK) << botrys_error();
  return botrys_check(info, options);
}

Results on_host() {
  Results f(entries);
  int codes[count] = {};
  const int code = exponentiate_inverses(matrices().data(), f.data(), codes, nullptr);
  f.push_back(code);
  return f;
}

#ifdef KOKKOS_ENABLE_CUDA
/// Threads share each stream, and release it while others use it.
void use_streams(const std::stop_token& stop, const std::vector<cudaStream_t>& streams) {
  double *a = nullptr, *f = nullptr;
  int* codes = nullptr;
  cudaMalloc(&a, entries * sizeof(double));
  cudaMalloc(&f, entries * sizeof(double));
  cudaMalloc(&codes, count * sizeof(int));
  cudaMemcpy(a, matrices().data(), entries * sizeof(double), cudaMemcpyDefault);
  Results expected, found(entries);
  for (std::size_t turn = 0; turn < 200 || !stop.stop_requested(); ++turn) {
    const botrys_options options{streams[turn % streams.size()]};
    ASSERT_EQ(exponentiate_inverses(a, f, codes, &options), BOTRYS_MATRIX_FAILED) << botrys_error();
    cudaMemcpy(found.data(), f, entries * sizeof(double), cudaMemcpyDefault);
    if (turn == 0) expected = found;
    ASSERT_TRUE(same_bits(found, expected));
    ASSERT_EQ(botrys_release(options.stream), BOTRYS_OK) << botrys_error();
  }
  for (void* memory : std::initializer_list<void*>{a, f, codes}) cudaFree(memory);
}
#endif

TEST(Stress, ThreadsRegionsForksAndStreams) {
  const Results expected = on_host();
  ASSERT_EQ(expected.back(), BOTRYS_MATRIX_FAILED);
  const auto check = [&](int /*thread*/) { EXPECT_TRUE(same_bits(on_host(), expected)); };
  std::vector<std::jthread> threads;
  threads.reserve(7);
  for (int kind = 0; kind < 4; ++kind) {
    threads.emplace_back([&, kind](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        kind == 0 ? in_region(3, check) : check(0);
        if (kind == 1) botrys_release(nullptr);
      }
    });
  }
#ifdef KOKKOS_ENABLE_CUDA
  std::vector<cudaStream_t> streams{nullptr, cudaStreamPerThread, nullptr};
  cudaStreamCreate(&streams.back());
  for (int i = 0; i < 3; ++i) threads.emplace_back(use_streams, streams);
#endif
  for (int turn = 0; turn < 20; ++turn) {
    check(0);
    in_region(2 + turn % 3, check);
    ASSERT_TRUE(child_agrees(on_host, expected));
  }
}

TEST(Stress, TrapsAndFlushToZero) {
  expect_same_under_any_modes(Kokkos::DefaultHostExecutionSpace().concurrency(), on_host);
}

}  // namespace
}  // namespace test

// A whole operation with only a team kernel, as docs/architecture.md describes it: the trace. The
// three parts would be src/botrys/trace.hpp, src/ops/trace/trace.cpp and its test.
#include "backends/backends.hpp"
#include "table_walk.hpp"

// The public header

namespace botrys {
namespace detail {

struct TraceArguments {
  Scalar scalar;
  Operand a, trace, info;
};

template <class Exec>
void dispatch(const Exec& exec, TraceArguments arguments, const Options& options);

}  // namespace detail

template <class Exec, detail::AnyView A, detail::AnyView Trace, detail::InfoArgument Info>
void trace(const Exec& exec, const A& a, const Trace& result, const Info& info,
           const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A>();
  run(exec,
      TraceArguments{common_scalar<A, Trace>(), input<Exec, axes>("A", a),
                     values<Exec, A, false>("trace", result), statuses<Exec, axes>(info)},
      options);
}

}  // namespace botrys

// The folder

namespace botrys::detail {

template <class T>
struct TraceProblem {
  Batch batch;
  Matrices<const T> a;
  Matrices<T> trace;
  Statuses info;
  int n;
  Doubts doubts{};

  std::array<Index, 1> extents() const { return {n}; }
};

template <class T>
struct team::Work<TraceProblem<T>> {
  TraceProblem<T> problem;

  static Index size() { return 1; }
  static std::size_t bytes() { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* /*memory*/) const {
    const Matrix<const T> a = problem.a[problem.batch.source(item)];
    T sum{};
    RealOf<T> terms = 0;
    for (int k = 0; k < problem.n; ++k) {
      sum = sum + a(k, k);
      terms += detail::size(a(k, k));
    }
    once(team, [&] {
      if (!is_finite(terms) || detail::size(sum) < terms / 1024)
        return problem.doubts.raise(problem.batch, item);
      for_each_member(problem.batch, item, [&](Member member) {
        *problem.trace[member].data = sum;
        report(problem.info, member, status::success);
      });
    });
  }
};

template <class T>
class SecondLook<TraceProblem<T>> {
 public:
  BOTRYS_INLINE SecondLook(const TraceProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  static int size() { return 1; }

  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) const {
    ExtendedOf<T> sum{};
    bool finite = true;
    for (int k = 0; k < problem_.n; ++k) {
      finite &= is_finite(problem_.a[member](k, k));
      if (finite) sum = sum + extend(problem_.a[member](k, k));
    }
    const T trace = rounded<T>(sum);
    const int outcome = !finite            ? status::not_finite
                        : is_finite(trace) ? status::success
                                           : status::overflow;
    once(team, [&] {
      *problem_.trace[member].data = outcome == status::success ? trace : not_a_number<T>();
    });
    return outcome;
  }

 private:
  const TraceProblem<T>& problem_;
};

template <class T>
Table<TraceProblem<T>> table_of(const TraceProblem<T>& /*problem*/) {
  static constexpr Kernel<TraceProblem<T>> kernels[] = {{ByTeam{}}};
  return {kernels, SecondLookByTeam<TraceProblem<T>>{}};
}

template <class Exec>
void dispatch(const Exec& exec, TraceArguments arguments, const Options& options) {
  Operand &a = arguments.a, &trace = arguments.trace, &info = arguments.info;
  Call call(exec, "botrys::trace", options);
  const int n = call.square(a);
  call.take({&a}, {{&trace}, {&info}});
  const Batch& batch = call.arrange({&a}, tuning::copies_per_item);
  call.run(arguments.scalar, [&]<class T>(T /*type*/) {
    return TraceProblem<T>{batch, a.as<const T>(), trace.as<T>(), info.as<int>(), n};
  });
}

}  // namespace botrys::detail

// The test

namespace test {
namespace {

Outcome trace(Variant variant, const Matrices& a, const Matrices& /*b*/ = {}, const How& how = {}) {
  return with_run(variant, how, {&a}, [&](const auto& run) {
    auto result = run.output(1, 1);
    return run.with_status(result, [&](const auto&... info) {
      if constexpr (sizeof...(info) == 1)
        botrys::trace(Exec{}, run.input(a).view(), result.values(), info...,
                      run.options(botrys::Options{}));
    });
  });
}

TEST(NewOperation, KeepsTheContract) {
  walk_table<botrys::detail::TraceProblem<double>>(
      {{.matrix = [](int n, const auto& noise) { return noise(n, n); },
        .call = trace,
        .largest = 20,
        .has_vendor = false}});
}

TEST(NewOperation, SharesItsMatrixAndTakesASecondLook) {
  const Variant variant{false, false, Route::automatic};
  const Dense cancels{{1e20, 0, 0}, {0, 3, 0}, {0, 0, -1e20}},
      bad{{NAN, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const Outcome outcome = trace(variant, {Dense::identity(3), cancels, bad});
  expect_statuses(outcome, {0, 0, botrys::status::not_finite});
  EXPECT_EQ(outcome.results[0](0, 0), Exact(3));
  EXPECT_EQ(outcome.results[1](0, 0), Exact(3));
  EXPECT_TRUE(trace(variant, {cancels}, {}, {.count = 200}).results == Matrices(200, Dense{{3}}));
}

TEST(NewOperation, HasTwoBatchAxes) {
  const Kokkos::View<float****, Kokkos::HostSpace> a("a", 2, 1, 1, 1);
  const Kokkos::View<float**, Kokkos::HostSpace> traces("traces", 2, 3);
  a(0, 0, 0, 0) = 5;
  a(1, 0, 0, 0) = 7;
  botrys::trace(Kokkos::DefaultHostExecutionSpace{}, a, traces,
                Kokkos::View<int**, Kokkos::HostSpace>("info", 2, 3));
  EXPECT_EQ(std::vector(traces.data(), traces.data() + 6), (std::vector<float>{5, 5, 5, 7, 7, 7}));
}

}  // namespace
}  // namespace test

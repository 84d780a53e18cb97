// Host calls inside a program that has OpenMP regions, floating-point modes and forks of its own.
#include "host_program.hpp"

#include <botrys/in_kernel.hpp>
#include <numeric>

#include "views.hpp"

namespace test {
namespace {

using botrys::Path;
using Cpu = Kokkos::DefaultHostExecutionSpace;
template <class Data>
using OnHost = View<Data, Kokkos::LayoutRight, Kokkos::HostSpace>;

/// Calls of every family. Member 0 is subnormal, 1 is singular, 2 is huge, and 3 has a NaN.
class Calls {
 public:
  Calls(int count, int n, Path path)
      : a_(filled<OnHost<double***>>(count, n, n)),
        b_(filled<OnHost<double**>>(count, n)),
        only_("only", count),
        path_(path) {
    std::iota(only_.data(), only_.data() + count, 0);
    for (int m = 0; m < count && count > 3; ++m) {
      for (int e = 0; e < n * n; ++e) {
        double& entry = a_(m, e / n, e % n);
        entry = m == 0             ? entry * 1e-310
                : m == 1           ? 1
                : m == 2           ? entry * 1e300
                : m == 3 && e == 0 ? NAN
                                   : entry;
      }
    }
    for (int i = 0; i < n && count > 3; ++i) b_(0, i) *= 1e-310;
  }

  Results operator()() const {
    const int count = a_.extent_int(0), n = a_.extent_int(1);
    Results all, memory(2 * a_.size() + b_.size() + count);
    std::vector<int> codes(count + b_.size());
    const OnHost<double***> f(memory.data(), count, n, n), g(f.data() + f.size(), count, n, n),
        sum(g.data(), 1, n, n);
    const OnHost<double**> x(g.data() + g.size(), count, n);
    const OnHost<double*> values(x.data() + x.size(), count);
    const OnHost<int*> info(codes.data(), count);
    const OnHost<int**> pivots(codes.data() + count, count, n);
    const Cpu exec;
    const auto keep = [&] {
      const botrys::Summary summary = botrys::summarize(exec, info);
      all.insert(all.end(), memory.begin(), memory.end());
      all.insert(all.end(), codes.begin(), codes.end());
      all.insert(all.end(),
                 {static_cast<double>(summary.failed), static_cast<double>(summary.first)});
    };
    botrys::solve(exec, a_, b_, x, info, {.only = only_, .path = path_});
    botrys::rcond(exec, a_, values, {.path = path_});
    botrys::qr(exec, a_, f, g, {.path = path_});
    keep();
    botrys::expm(exec, a_, f, info, {.path = path_});
    botrys::determinant(exec, a_, values, {.path = path_});
    keep();
    botrys::gemm(exec, 2, a_, a_, 0, g, {.path = path_});
    botrys::least_squares(exec, a_, b_, x, info, {.path = path_});
    keep();
    botrys::lu_factor(exec, a_, f, pivots, info, {.path = path_});
    botrys::cholesky_factor(exec, a_, g, {.path = path_});
    keep();
    botrys::solve_adjoint(exec, a_, b_, b_, sum, x, info, {.path = path_});
    keep();
    botrys::tridiagonal_solve(exec, b_, b_, b_, b_, x, info,
                              {.path = path_ == Path::team ? path_ : Path::own});
    keep();
    return all;
  }

 private:
  OnHost<double***> a_;
  OnHost<double**> b_;
  OnHost<int*> only_;
  Path path_;
};

/// The second shape makes the threads of the team path share one matrix.
void for_each_path(const std::function<void(const Calls&)>& check) {
  for (const auto& [count, n] : {std::pair{700, 5}, {1, 97}}) {
    for (const Path path : {Path::cpu, Path::team, Path::vendor}) {
      if (path == Path::vendor && !BOTRYS_TEST_LAPACK) continue;
      SCOPED_TRACE(testing::Message() << "n " << n << " on the path " << name(path));
      check(Calls(count, n, path));
    }
  }
}

TEST(HostProgram, CallsFromItsOwnRegions) { for_each_path(expect_same_in_regions); }

TEST(HostProgram, HasTrapsAndFlushesToZero) {
  for_each_path(
      [](const Calls& calls) { expect_same_under_any_modes(Cpu().concurrency(), calls); });
}

TEST(HostProgram, ForksWhileAnotherThreadCalls) { for_each_path(expect_same_after_forks); }

TEST(HostProgram, FindsNoFlagRaised) {
  const Calls calls(100, 4, Path::automatic);
  std::feclearexcept(FE_ALL_EXCEPT);
  calls();
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
}

TEST(HostProgram, HasTrapsInItsOwnKernels) {
  const auto inputs = filled<OnHost<double**>>(4, 12);
  for (int e = 0; e < 12; ++e) {
    inputs(0, e) *= 1e-310;
    inputs(1, e) = 0;
    inputs(2, e) *= 1e300;
  }
  inputs(3, 4) = NAN;
  expect_same_under_any_modes(1, [&] {
    Results all;
    for (int m = 0; m < 4; ++m) {
      double own[12], copy[9], determinant = 0;
      std::copy_n(&inputs(m, 0), 12, own);
      std::copy_n(own, 9, copy);
      const int solved =
                    botrys::serial::solve(OnHost<double[3][3]>(own), OnHost<double[3]>(own + 9)),
                found = botrys::serial::determinant(OnHost<double[3][3]>(copy), determinant);
      all.insert(all.end(), {own[9], own[10], own[11], determinant, static_cast<double>(solved),
                             static_cast<double>(found)});
    }
    return all;
  });
}

TEST(HostProgram, GetsAllOfItsThreadsWhateverTheWorkspace) {
  const OnHost<Kokkos::complex<double>*> memory("memory", 2);
  const OnHost<Kokkos::complex<double>***> a(memory.data(), 100'000, 256, 256);
  const auto needs = [&](int threads) {
    using namespace botrys::detail;
    botrys::Plan plan;
    const Operand all = to_operand<1>("A", a);
    dispatch(Host(threads),
             FunctionArguments{ExpmKind::expm, "botrys::expm", Scalar::complex128, all, all, {}},
             {.dry_run = &plan});
    return plan.workspace_bytes;
  };
  EXPECT_EQ(needs(256) - needs(128), 128 * (needs(2) - needs(1)));
  EXPECT_GT(needs(2), needs(1));
  EXPECT_LE(needs(2) - needs(1), 32 << 20);
}

}  // namespace
}  // namespace test

// The rows that show what the second look costs, in double precision: on combustion Jacobians,
// which are badly scaled but should not need it, and on batches in which 1% or all of the members
// do.
#include <botrys/botrys.hpp>
#include <cases.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

using support::Dense;
using Matrices = std::vector<Dense>;

/// Overwrites every `step`-th member with the next of some matrices.
void plant(const Batch<double>& batch, const Matrices& matrices, Index step) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, flat(batch));
  const Kokkos::View<double***, Kokkos::LayoutStride, Kokkos::HostSpace> all(host.data(),
                                                                             batch.layout());
  for (std::size_t m = 0; m < all.extent(0); m += step) {
    const Dense& a = matrices[m / step % matrices.size()];
    for (int i = 0; i < a.rows; ++i) {
      for (int j = 0; j < a.rows; ++j) all(m, i, j) = static_cast<double>(a(i, j).real());
    }
  }
  Kokkos::deep_copy(flat(batch), host);
}

void add_planted(const std::string& name, bool exponential, const Matrices& matrices, Index step) {
  const int n = matrices[0].rows;
  const double n2 = n * n;
  const Row row = exponential ? make_row<double>("expm_" + name, n, 2 * n2, 6 * n2 * n)
                              : make_row<double>("solve_" + name, n, n2 + 2 * n, n2 * n / 3 + n2);
  for (const Layout layout : {Layout::rows, Layout::left}) {
    add(row, ours + support::name(layout), [=] {
      const Index count = batch_size<double>(n);
      const auto a = random_batch<double>(layout, count, n, n,
                                          exponential ? Kind::exponent : Kind::general),
                 b = random_batch<double>(layout, count, n, 1),
                 x = allocate<double>(layout, count, n, exponential ? n : 1);
      plant(a, matrices, step);
      const auto run = [=, info = Kokkos::View<int*>("info", count)] {
        exponential ? botrys::expm(Exec{}, a, x, info) : botrys::solve(Exec{}, a, b, x, info);
      };
      return Trial{count, run, [] { return NAN; }};
    });
  }
}

void add_combustion(int n, const std::vector<support::Case>& cases) {
  Matrices steps, newton;
  for (const support::Case& next : cases) {
    if (next.a.rows != n) continue;
    steps.push_back(next.a);
    newton.push_back(Dense::identity(n) - next.a);
  }
  if (steps.empty()) return;
  add_planted("combustion", true, steps, 1);
  add_planted("combustion", false, newton, 1);
}

void add_doubtful(int n) {
  const auto noise = [](int i, int j) { return std::sin(1.0 + i * i + 7.0 * i * j + 3 * j); };
  const Dense nearly_singular = Dense::from(
      n, n, [&](int i, int j) { return j == 1 ? noise(i, 0) + 1e-14 * noise(i, 1) : noise(i, j); });
  const Dense non_normal = Dense::from(n, n, [&](int i, int j) {
    return noise(i, j) / 1e8 + (i > 1 || j > 1 ? 0 : j == 0 ? -1e6 : 1e6);
  });
  for (const int percent : {1, 100}) {
    const std::string name = "doubtful_" + std::to_string(percent);
    add_planted(name, false, {nearly_singular}, 100 / percent);
    add_planted(name, true, {non_normal}, 100 / percent);
  }
}

const Operation all([] {
  const auto cases = support::read_cases(PERF_DATA "/combustion_cases.txt");
  for (const int n : settings().sizes) {
    add_combustion(n, cases);
    if (n > 1) add_doubtful(n);
  }
});

}  // namespace
}  // namespace perf

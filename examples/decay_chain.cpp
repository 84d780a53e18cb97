// The decay of radon-222 down to lead-210, at many times, checked against Bateman's formula. The
// rates span twelve powers of ten.
#include <botrys/botrys.hpp>
#include <cstdio>

namespace {

constexpr int nuclides = 6, times = 1000;
constexpr const char* names[nuclides] = {"Rn-222", "Po-218", "Pb-214",
                                         "Bi-214", "Po-214", "Pb-210"};
constexpr double half_lives[nuclides] = {330'350, 186, 1608, 1194, 1.643e-4, 7.0e8};  // in seconds

double rate(int k) { return std::log(2.0) / half_lives[k]; }

/// How much of nuclide k there is at time t, of one unit of the first.
long double bateman(int k, double t) {
  long double sum = 0;
  for (int i = 0; i <= k; ++i) {
    long double term = std::exp(-1.0L * rate(i) * t);
    for (int j = 0; j <= k; ++j)
      term *= (j < k ? 1.0L * rate(j) : 1) / (j != i ? 1.0L * rate(j) - rate(i) : 1);
    sum += term;
  }
  return sum;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double***> a("A", 1, nuclides, nuclides), f("F", times, nuclides, nuclides);
  const Kokkos::View<double*> t("t", times);
  const Kokkos::View<int*> info("info", times);
  const auto host_a = Kokkos::create_mirror_view(a);
  const auto host_t = Kokkos::create_mirror_view(t);
  for (int k = 0; k < nuclides; ++k) {
    host_a(0, k, k) = -rate(k);
    if (k > 0) host_a(0, k, k - 1) = rate(k - 1);
  }
  for (int m = 0; m < times; ++m) host_t(m) = 600 * std::pow(1.01, m);
  Kokkos::deep_copy(a, host_a);
  Kokkos::deep_copy(t, host_t);

  botrys::expm_times(exec, a, t, f, info);  // one A for all times
  botrys::throw_if_failed(exec, info);

  const auto amounts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, f);
  double worst = 0;
  for (int k = 0; k < nuclides; ++k) {
    std::printf("%s after %.1f days: %.6e\n", names[k], host_t(700) / 86'400, amounts(700, k, 0));
    for (int m = 0; m < times; ++m)
      worst = std::max<double>(worst, std::abs(amounts(m, k, 0) / bateman(k, host_t(m)) - 1));
  }
  std::printf("The worst relative error of any amount: %.1e\n", worst);
  return worst < 1e-12 ? 0 : 1;
}

// Updates the deformation gradient at each quadrature point by F <- exp(dt L) F. For a velocity
// gradient L without trace this keeps the volume exactly, which forward Euler does not.
#include <botrys/in_kernel.hpp>
#include <cstdio>

namespace {

using Tensor = Kokkos::View<double[3][3], Kokkos::LayoutRight, Kokkos::AnonymousSpace,
                            Kokkos::MemoryUnmanaged>;

constexpr int points = 10'000, steps = 50;

/// A stretch along z at the rate `stretch`, with a spin about it. Returns the error of F at t = 1.
KOKKOS_FUNCTION double error_at(double stretch, double spin) {
  double f[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1}, volume = 0;
  for (int step = 0; step < steps; ++step) {
    double increment[9] = {-stretch / 2, -spin, 0, spin, -stretch / 2, 0, 0, 0, stretch}, old[9];
    for (int e = 0; e < 9; ++e) {
      increment[e] /= steps;
      old[e] = f[e];
    }
    if (botrys::serial::expm(Tensor(increment)) != botrys::status::success) return 1;
    botrys::serial::gemm(1, Tensor(increment), Tensor(old), 0, Tensor(f));
  }
  const double across = std::exp(-stretch / 2), c = across * std::cos(spin),
               s = across * std::sin(spin);
  const double exact[9] = {c, -s, 0, s, c, 0, 0, 0, std::exp(stretch)};
  double error = 0;
  for (int e = 0; e < 9; ++e) error += std::fabs(f[e] - exact[e]);
  if (botrys::serial::determinant(Tensor(f), volume) != botrys::status::success) return 1;
  return error + std::fabs(volume - 1);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  double worst = 0;
  Kokkos::parallel_reduce(
      "finite_strain", points,
      KOKKOS_LAMBDA(int point, double& most) {
        most = std::fmax(most, error_at(1.0 * point / points, point % 7));
      },
      Kokkos::Max<double>(worst));
  std::printf("The worst error in F and in its determinant, after %d steps: %.1e\n", steps, worst);
  return worst < 1e-12 ? 0 : 1;
}

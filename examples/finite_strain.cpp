// Updates the deformation gradient at each quadrature point by F <- exp(dt L) F. For a velocity
// gradient L without trace this keeps the volume exactly, which forward Euler does not.
//
// Then it computes Hencky's stress, which is linear in the logarithmic strain log(F F^T) / 2, and
// its consistent tangent. The undeformed state, where all stretches are equal, needs no special
// care.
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

/// The Kirchhoff stress tau at the deformation gradient f, and its derivative in the direction df.
KOKKOS_FUNCTION int hencky(const double* f, const double* df, double* tau, double* dtau) {
  constexpr double lambda = 1.5, mu = 1;  // Lame's constants
  double b[9] = {}, db[9] = {};
  for (int e = 0; e < 27; ++e) {
    const int ik = e / 9 * 3 + e % 3, jk = e % 9;
    b[e / 3] += f[ik] * f[jk];
    db[e / 3] += df[ik] * f[jk] + f[ik] * df[jk];
  }
  const int status = botrys::serial::hermitian_function_frechet(botrys::Function::log(), Tensor(b),
                                                                Tensor(db), Tensor(b), Tensor(db));
  for (int e = 0; e < 9; ++e) {
    tau[e] = mu * b[e] + (e % 4 == 0 ? lambda / 2 * (b[0] + b[4] + b[8]) : 0);
    dtau[e] = mu * db[e] + (e % 4 == 0 ? lambda / 2 * (db[0] + db[4] + db[8]) : 0);
  }
  return status;
}

/// How far the tangent is from central differences. The strain falls from 0.25 to 1e-16, and then
/// to 0.
KOKKOS_FUNCTION double tangent_error_at(int point) {
  constexpr double h = 1e-5;
  const double strain = point % 27 == 26 ? 0 : std::ldexp(0.25, -2 * (point % 27));
  double df[9], f[3][9], tau[3][9], dtau[3][9];
  for (int e = 0; e < 9; ++e) {
    df[e] = (point % 1013 * (e + 1) % 19 - 9) / 9.0;
    const double own = (e % 4 == 0 ? 1 : 0) + strain * (point % 1009 * (e * e + 1) % 101 - 50) / 50;
    for (int side = 0; side < 3; ++side) f[side][e] = own + (side - 1) * h * df[e];
  }
  for (int side = 0; side < 3; ++side) {
    if (hencky(f[side], df, tau[side], dtau[side]) != botrys::status::success) return 1;
  }
  double error = 0;
  for (int e = 0; e < 9; ++e) error += std::fabs(dtau[1][e] - (tau[2][e] - tau[0][e]) / (2 * h));
  return error;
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

  double worst_tangent = 0;
  Kokkos::parallel_reduce(
      "hencky", 1'000'000,
      KOKKOS_LAMBDA(int point, double& most) { most = std::fmax(most, tangent_error_at(point)); },
      Kokkos::Max<double>(worst_tangent));
  std::printf("Hencky's tangent against central differences, at a million points: %.1e\n",
              worst_tangent);
  return worst < 1e-12 && worst_tangent < 1e-6 ? 0 : 1;
}

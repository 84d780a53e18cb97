// Finds pulses that make two coupled qubits perform a CNOT gate, by gradient ascent on the
// fidelity. Each slice of time is one member of a batch, with the propagator exp(-i dt H).
#include <array>
#include <botrys/botrys.hpp>
#include <cstdio>
#include <vector>

namespace {

using Complex = Kokkos::complex<double>;
using Gate = std::array<Complex, 16>;  // by rows
using Exec = Kokkos::DefaultExecutionSpace;
using Batch = Kokkos::View<Complex***, Kokkos::LayoutRight>;

constexpr int slices = 24, controls = 4;
constexpr double dt = 0.1;
const Complex minus_i_dt(0, -dt);

Gate operator*(const Gate& a, const Gate& b) {
  Gate c{};
  for (int e = 0; e < 64; ++e) c[e / 4] += a[e / 16 * 4 + e % 4] * b[e % 4 * 4 + e / 4 % 4];
  return c;
}

Gate adjoint(const Gate& a) {
  Gate h{};
  for (int e = 0; e < 16; ++e) h[e] = Kokkos::conj(a[e % 4 * 4 + e / 4]);
  return h;
}

/// The trace of a^H b.
Complex dot(const Gate& a, const Gate& b) {
  Complex sum = 0;
  for (int e = 0; e < 16; ++e) sum += Kokkos::conj(a[e]) * b[e];
  return sum;
}

/// A Pauli matrix on each qubit: 0 is the identity, and 1 to 3 are X, Y and Z.
Gate pauli(int first, int second) {
  const Complex i(0, 1), one[4][4] = {{1, 0, 0, 1}, {0, 1, 1, 0}, {0, -i, i, 0}, {1, 0, 0, -1}};
  Gate both{};
  for (int e = 0; e < 16; ++e)
    both[e] = one[first][e / 8 * 2 + e % 4 / 2] * one[second][e / 4 % 2 * 2 + e % 2];
  return both;
}

/// Returns the fidelity, and sets its gradient.
double fidelity(const std::vector<double>& pulses, std::vector<double>& gradient) {
  const Gate cnot{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0}, coupling = pauli(3, 3);
  const Gate drives[controls] = {pauli(1, 0), pauli(2, 0), pauli(0, 1), pauli(0, 2)};
  const Batch a("A", slices, 4, 4), other("other", slices, 4, 4);
  std::vector<Gate> gates(slices), before(slices + 1, pauli(0, 0));
  const Kokkos::View<Complex***, Kokkos::LayoutRight, Kokkos::HostSpace> host(gates[0].data(),
                                                                              slices, 4, 4);

  for (int s = 0; s < slices; ++s) {
    for (int e = 0; e < 16; ++e) {
      Complex h = coupling[e];
      for (int c = 0; c < controls; ++c) h += pulses[s * controls + c] * drives[c][e];
      gates[s][e] = minus_i_dt * h;
    }
  }
  Kokkos::deep_copy(a, host);
  botrys::expm(Exec{}, a, other);
  Kokkos::deep_copy(host, other);
  for (int s = 0; s < slices; ++s) before[s + 1] = gates[s] * before[s];
  const Complex overlap = dot(cnot, before[slices]) / 4;

  // Back through the product, to the gradient of each propagator, and then through the
  // exponentials.
  Gate back = cnot;
  for (Complex& entry : back) entry *= overlap / 2;
  for (int s = slices - 1; s >= 0; --s)
    back = adjoint(std::exchange(gates[s], back * adjoint(before[s]))) * back;
  Kokkos::deep_copy(other, host);
  botrys::expm_adjoint(Exec{}, a, other, other);
  Kokkos::deep_copy(host, other);
  for (int p = 0; p < slices * controls; ++p)
    gradient[p] = (minus_i_dt * dot(gates[p / controls], drives[p % controls])).real();
  return Kokkos::abs(overlap) * Kokkos::abs(overlap);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<double> pulses(slices * controls), gradient(pulses), unused(pulses);
  for (int p = 0; p < slices * controls; ++p) pulses[p] = std::sin(p * p);

  const auto nudged = [&](double by) {
    std::vector<double> near = pulses;
    near[5] += by;
    return fidelity(near, unused);
  };
  double reached = fidelity(pulses, gradient);
  const double slope = (nudged(1e-5) - nudged(-1e-5)) / 2e-5;
  std::printf("One slope: %.9f, and by finite differences %.9f\n", gradient[5], slope);
  const bool agrees = std::abs(gradient[5] - slope) < 1e-9;

  int steps = 0;
  for (; steps < 5000 && reached < 1 - 1e-8; ++steps) {
    for (int p = 0; p < slices * controls; ++p) pulses[p] += 3 * gradient[p];
    reached = fidelity(pulses, gradient);
  }
  std::printf("The fidelity after %d steps: %.9f\n", steps, reached);
  return agrees && reached >= 1 - 1e-8 ? 0 : 1;
}

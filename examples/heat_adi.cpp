// The heat equation u_t = u_xx + u_yy on the unit square, by Peaceman and Rachford's alternating
// directions. It is periodic in x, and held at 0 along y = 0 and y = 1. Each half step solves one
// tridiagonal matrix for all the lines of the grid.
#include <botrys/botrys.hpp>
#include <cmath>
#include <cstdio>
#include <numbers>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Lines = Kokkos::View<double**, Kokkos::LayoutStride>;

constexpr double pi = std::numbers::pi, end_time = 0.02;

Lines across(const Lines& lines) {
  return Lines(lines.data(), Kokkos::LayoutStride(lines.extent(1), lines.stride(1), lines.extent(0),
                                                  lines.stride(0)));
}

KOKKOS_FUNCTION double exact(double x, double y, double t) {
  return exp(-5 * pi * pi * t) * cos(2 * pi * x) * sin(pi * y);
}

/// Implicit along the lines, and explicit across them, in which direction the ends are the other
/// kind.
void half_step(const Exec& exec, const Lines& from, const Lines& to, double r, bool periodic) {
  const int lines = from.extent_int(0), n = from.extent_int(1);
  Kokkos::parallel_for(
      "explicit", Kokkos::RangePolicy<Exec>(exec, 0, lines * n), KOKKOS_LAMBDA(int point) {
        const int line = point % lines, i = point / lines;
        const double before = line > 0 || !periodic ? from((line + lines - 1) % lines, i) : 0;
        const double after = line + 1 < lines || !periodic ? from((line + 1) % lines, i) : 0;
        to(line, i) = from(line, i) + r * (before - 2 * from(line, i) + after);
      });
  const Kokkos::View<double**> beside("beside", 1, n), diagonal("diagonal", 1, n);
  const Kokkos::View<int*> info("info", lines);
  Kokkos::deep_copy(exec, beside, -r);
  Kokkos::deep_copy(exec, diagonal, 1 + 2 * r);
  botrys::tridiagonal_solve(exec, beside, diagonal, beside, to, to, info, {.periodic = periodic});
  botrys::throw_if_failed(exec, info);
}

/// The largest error at the end, with n intervals each way and n / 2 steps.
double error_of(int n) {
  const Exec exec;
  const double h = 1.0 / n, r = end_time / n / (h * h);
  const Lines u = Kokkos::View<double**>("u(y, x)", n - 1, n),
              half = Kokkos::View<double**>("half", n - 1, n);
  const Kokkos::RangePolicy<Exec> points(exec, 0, (n - 1) * n);
  Kokkos::parallel_for(
      "start", points, KOKKOS_LAMBDA(int p) {
        const int y = p / n, x = p % n;
        u(y, x) = exact(x * h, (y + 1) * h, 0);
      });
  for (int step = 0; step < n / 2; ++step) {
    half_step(exec, u, half, r, true);
    half_step(exec, across(half), across(u), r, false);
  }
  double error = 0;
  Kokkos::parallel_reduce(
      "error", points,
      KOKKOS_LAMBDA(int p, double& worst) {
        const int y = p / n, x = p % n;
        worst = fmax(worst, fabs(u(y, x) - exact(x * h, (y + 1) * h, end_time)));
      },
      Kokkos::Max<double>(error));
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double coarse = error_of(64), fine = error_of(128), order = std::log2(coarse / fine);
  std::printf("error %.2e on 64 intervals and %.2e on 128: order %.2f\n", coarse, fine, order);
  return fine < 1e-4 && std::abs(order - 2) < 0.05 ? 0 : 1;
}

// The smallest complete program: a thousand 2 x 2 systems, each with the solution (1, 2).
#include <botrys/botrys.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const int cells = 1000;
  const Kokkos::View<double***> a("a", cells, 2, 2);
  const Kokkos::View<double**> b("b", cells, 2), x("x", cells, 2);
  const Kokkos::View<int*> info("info", cells);
  Kokkos::parallel_for(
      "fill", cells, KOKKOS_LAMBDA(int cell) {
        a(cell, 0, 0) = cell, a(cell, 0, 1) = 1, b(cell, 0) = cell + 2;
        a(cell, 1, 0) = 1, a(cell, 1, 1) = 0, b(cell, 1) = 1;
      });

  botrys::solve(exec, a, b, x, info);   // asynchronous on exec
  botrys::throw_if_failed(exec, info);  // waits; names the first failed matrix and why

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, x);
  std::printf("x = (%g, %g)\n", result(0, 0), result(0, 1));
  return result(0, 0) == 1 && result(0, 1) == 2 ? 0 : 1;
}

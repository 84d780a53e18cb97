// The main job, on real input. Combustion Jacobians J are spread over many cells, each with a step
// h of its own. For every cell, botrys solves the Newton system (I - hJ) x = b and forms exp(hJ).
//
// Usage: combustion data/combustion_cases.txt
#include <botrys/botrys.hpp>
#include <cases.hpp>
#include <cfloat>
#include <cstdio>
#include <lapack.hpp>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Matrices = Kokkos::View<double***>;
using Vectors = Kokkos::View<double**>;
using support::Case;
using support::Dense;

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
}

/// The best of three runs, in nanoseconds for each cell. `reset` is not timed.
template <class Run, class Reset>
double time_per_cell(int cells, Run run, Reset reset) {
  double best = INFINITY;
  for (int repeat = 0; repeat < 3; ++repeat) {
    reset();
    const Kokkos::Timer timer;
    run();
    Kokkos::fence();
    best = std::min(best, timer.seconds());
  }
  return best * 1e9 / cells;
}

struct Cells {
  int count, n;
  Matrices hj, newton;
  Vectors b;

  /// Cell c has the Jacobian of case c mod cases. The first cell of each case keeps the step for
  /// which the exact exponential is known; the others take between half and twice that.
  Cells(const std::vector<Case>& cases, int count)
      : count(count),
        n(cases[0].a.rows),
        hj("hJ", count, n, n),
        newton("I - hJ", count, n, n),
        b("b", count, n) {
    const auto host_hj = on_host(hj), host_newton = on_host(newton);
    const auto host_b = on_host(b);
    for (int cell = 0; cell < count; ++cell) {
      const Dense& jacobian = cases[cell % cases.size()].a;
      const double step = cell < std::ssize(cases) ? 1 : std::exp2(std::sin(cell));
      for (int i = 0; i < n; ++i) {
        host_b(cell, i) = std::cos(cell + i);
        for (int j = 0; j < n; ++j) {
          host_hj(cell, i, j) = step * static_cast<double>(jacobian(i, j).real());
          host_newton(cell, i, j) = (i == j ? 1 : 0) - host_hj(cell, i, j);
        }
      }
    }
    Kokkos::deep_copy(hj, host_hj);
    Kokkos::deep_copy(newton, host_newton);
    Kokkos::deep_copy(b, host_b);
  }
};

double worst_residual(const Cells& cells, const Vectors& solutions) {
  const auto a = on_host(cells.newton);
  const auto b = on_host(cells.b), x = on_host(solutions);
  double worst = 0;
  for (int cell = 0; cell < cells.count; ++cell) {
    worst = std::max(
        worst,
        backward_error(Dense::from(cells.n, cells.n, [&](int i, int j) { return a(cell, i, j); }),
                       Dense::from(cells.n, 1, [&](int i, int) { return x(cell, i); }),
                       Dense::from(cells.n, 1, [&](int i, int) { return b(cell, i); })));
  }
  return worst;
}

/// One thread calls dgesv for each cell, on column-major copies that are made beforehand.
double time_lapack_loop(const Cells& cells) {
  const auto a = on_host(cells.newton);
  const auto b = on_host(cells.b);
  const Kokkos::View<double***, Kokkos::LayoutLeft, Kokkos::HostSpace> lu("lu", cells.n,
                                                                          cells.n + 1, cells.count);
  std::vector<int> pivots(cells.n);
  const auto solve_each = [&] {
    for (int cell = 0; cell < cells.count; ++cell)
      support::gesv(cells.n, 1, &lu(0, 0, cell), pivots.data(), &lu(0, cells.n, cell));
  };
  return time_per_cell(cells.count, solve_each, [&] {
    for (int cell = 0; cell < cells.count; ++cell) {
      for (int i = 0; i < cells.n; ++i) {
        for (int j = 0; j <= cells.n; ++j)
          lu(i, j, cell) = j < cells.n ? a(cell, i, j) : b(cell, i);
      }
    }
  });
}

bool solve_newton_systems(const Exec& exec, const Cells& cells) {
  const Vectors x("x", cells.count, cells.n);
  const Kokkos::View<int*> info("info", cells.count);
  const double ns = time_per_cell(
      cells.count, [&] { botrys::solve(exec, cells.newton, cells.b, x, info); }, [] {});
  botrys::throw_if_failed(exec, info);

  botrys::Plan plan;
  botrys::solve(exec, cells.newton, cells.b, x, {.dry_run = &plan});
  const double residual = worst_residual(cells, x), lapack_ns = time_lapack_loop(cells);
  std::printf(
      "  solve  %-6s path %9.1f ns a cell   residual %.1e   one-thread LAPACK loop %.0f ns "
      "(%.1fx)\n",
      name(plan.path), ns, residual, lapack_ns, lapack_ns / ns);
  return residual < cells.n * DBL_EPSILON;
}

bool form_exponentials(const Exec& exec, const Cells& cells, const std::vector<Case>& cases) {
  const Matrices f("exp(hJ)", cells.count, cells.n, cells.n);
  const Kokkos::View<int*> info("info", cells.count);
  const double ns = time_per_cell(
      cells.count, [&] { botrys::expm(exec, cells.hj, f, info); }, [] {});
  botrys::throw_if_failed(exec, info);

  botrys::Plan plan;
  botrys::expm(exec, cells.hj, f, {.dry_run = &plan});
  const auto result = on_host(f);
  double error = 0, scipy_error = 0;
  for (int cell = 0; cell < std::ssize(cases); ++cell) {
    const Dense computed =
        Dense::from(cells.n, cells.n, [&](int i, int j) { return result(cell, i, j); });
    error = std::max(error, relative_error(computed, cases[cell].exponential));
    scipy_error = std::max(scipy_error, cases[cell].scipy_error);
  }
  std::printf(
      "  expm   %-6s path %9.1f ns a cell   error    %.1e   against the exact values (SciPy: "
      "%.1e)\n",
      name(plan.path), ns, error, scipy_error);
  return error < 30 * scipy_error;
}

bool run(const char* title, const std::string& family, std::vector<Case> cases, int count) {
  std::erase_if(cases, [&](const Case& other) { return other.family != family; });
  if (cases.empty()) throw std::runtime_error("the file has no case of " + family);
  const Exec exec;
  const Cells cells(cases, count);
  std::printf("\n%s: %zu Jacobians of n = %d, over %d cells\n", title, cases.size(), cells.n,
              count);
  const bool solved = solve_newton_systems(exec, cells);
  return form_exponentials(exec, cells, cases) && solved;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc != 2) throw std::invalid_argument("usage: combustion data/combustion_cases.txt");
  const std::vector<Case> cases = support::read_cases(argv[1]);
  std::printf("botrys %s on %s, concurrency %d\n", botrys::version().c_str(), Exec::name(),
              Exec{}.concurrency());
  const bool hydrogen = run("Hydrogen", "h2o2", cases, 200'000);
  const bool methane = run("Methane (GRI-Mech 3.0)", "gri30", cases, 10'000);
  if (!hydrogen || !methane) throw std::runtime_error("an error is larger than it should be");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Integrates Robertson's stiff kinetics in many cells with CVODE: first with its own band solver,
// and then with botrys. Usage: cvode_cells [CELLS]
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>

#include <botrys/sundials.hpp>
#include <cstdio>
#include <sundials/sundials_context.hpp>

namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;  // as CVODE's serial vectors are on the host

int rates(sunrealtype /*time*/, N_Vector state, N_Vector change, void* /*data*/) {
  const double* y = N_VGetArrayPointer(state);
  double* f = N_VGetArrayPointer(change);
  for (sunindextype i = 0, end = N_VGetLength(state); i < end; i += 3) {
    f[i] = -0.04 * y[i] + 1e4 * y[i + 1] * y[i + 2];
    f[i + 2] = 3e7 * y[i + 1] * y[i + 1];
    f[i + 1] = -f[i] - f[i + 2];
  }
  return 0;
}

/// entry(cell, i, j) is where that derivative goes.
template <class Entry>
void fill_jacobian(N_Vector state, Entry entry) {
  const double* y = N_VGetArrayPointer(state);
  for (sunindextype cell = 0, cells = N_VGetLength(state) / 3; cell < cells; ++cell, y += 3) {
    const double first[] = {-0.04, 1e4 * y[2], 1e4 * y[1]}, last[] = {0, 6e7 * y[1], 0};
    for (int j = 0; j < 3; ++j) {
      entry(cell, 0, j) = first[j];
      entry(cell, 1, j) = -first[j] - last[j];
      entry(cell, 2, j) = last[j];
    }
  }
}

int jacobian(sunrealtype /*time*/, N_Vector state, N_Vector /*change*/, SUNMatrix matrix,
             void* /*data*/, N_Vector, N_Vector, N_Vector) {
  if (SUNMatGetID(matrix) == SUNMATRIX_BAND) {
    fill_jacobian(state, [&](sunindextype cell, int i, int j) -> double& {
      return SM_ELEMENT_B(matrix, 3 * cell + i, 3 * cell + j);
    });
  } else {
    fill_jacobian(state, botrys::sundials::blocks<Exec>(matrix));
  }
  return 0;
}

/// Returns whether the first cell has reached the published solution at t = 40.
bool integrate(const char* name, N_Vector state, SUNMatrix matrix, SUNLinearSolver solver) {
  double* y = N_VGetArrayPointer(state);
  for (sunindextype i = 0, end = N_VGetLength(state); i < end; ++i)
    y[i] = i % 3 == 0 ? 1 - 0.5 * i / end : 0;
  void* cvode = CVodeCreate(CV_BDF, state->sunctx);
  sunrealtype time = 0;
  const Kokkos::Timer timer;
  const bool done =
      CVodeInit(cvode, rates, 0, state) == 0 && CVodeSStolerances(cvode, 1e-8, 1e-12) == 0 &&
      CVodeSetMaxNumSteps(cvode, 10'000) == 0 && CVodeSetLinearSolver(cvode, solver, matrix) == 0 &&
      CVodeSetJacFn(cvode, jacobian) == 0 && CVode(cvode, 40, state, &time, CV_NORMAL) == 0;
  long steps = 0;
  CVodeGetNumSteps(cvode, &steps);
  std::printf("%-12s %.3f s, %ld steps, y1(40) = %.7f\n", name, timer.seconds(), steps, y[0]);
  CVodeFree(&cvode);
  SUNLinSolFree(solver);
  SUNMatDestroy(matrix);
  return done && std::abs(y[0] - 0.7158270687) < 1e-6;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const sunindextype cells = argc > 1 ? std::stoi(argv[1]) : 20'000;
  const sundials::Context context;
  N_Vector state = N_VNew_Serial(3 * cells, context);

  SUNMatrix band = SUNBandMatrix(3 * cells, 2, 2, context);
  const bool by_band = integrate("band solver", state, band, SUNLinSol_Band(state, band, context));

  SUNMatrix blocks = botrys::sundials::block_matrix(Exec{}, cells, 3, context);
  const bool by_blocks =
      integrate("botrys", state, blocks, botrys::sundials::block_solver<Exec>(blocks));

  N_VDestroy(state);
  return by_band && by_blocks ? 0 : 1;
}

// The SUNMatrix and the SUNLinearSolver, through SUNDIALS' own generic functions.
#include <gtest/gtest.h>
#include <nvector/nvector_serial.h>

#include <arkode/arkode_arkstep.h>
#include <botrys/sundials.hpp>
#include <sundials/sundials_context.hpp>

namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;

TEST(Sundials, PivotsAndNamesTheSingularBlock) {
  const sundials::Context context;
  SUNMatrix a = botrys::sundials::block_matrix(Exec{}, 2, 2, context), saved = SUNMatClone(a);
  SUNLinearSolver solver = botrys::sundials::block_solver<Exec>(a);
  double solution[] = {1, 2, 3, 4}, right[4];
  N_Vector x = N_VMake_Serial(4, solution, context), b = N_VMake_Serial(4, right, context),
           shorter = N_VMake_Serial(3, right, context);
  const double jacobians[] = {1, -2, 3, 1, 2, 0, 0, 2};
  std::copy_n(jacobians, 8, botrys::sundials::blocks<Exec>(saved).data());

  ASSERT_EQ(SUNMatCopy(saved, a), 0);
  ASSERT_EQ(SUNMatScaleAddI(-1, a), 0);  // the first block now has zeros on its diagonal
  ASSERT_EQ(SUNMatMatvec(a, x, b), 0);
  EXPECT_EQ(std::vector(right, right + 4), (std::vector<double>{4, -3, -3, -4}));
  ASSERT_EQ(SUNLinSolSetup(solver, a), 0);
  ASSERT_EQ(SUNLinSolSolve(solver, a, b, b, 0), 0);
  EXPECT_EQ(std::vector(right, right + 4), std::vector(solution, solution + 4));
  EXPECT_LT(SUNLinSolSolve(solver, a, x, shorter, 0), 0);

  ASSERT_EQ(SUNMatScaleAddI(-0.5, saved), 0);
  EXPECT_EQ(SUNLinSolSetup(solver, saved), SUNLS_LUFACT_FAIL);
  EXPECT_EQ(SUNLinSolLastFlag(solver), 2);

  for (N_Vector vector : {x, b, shorter}) N_VDestroy(vector);
  SUNLinSolFree(solver);
  SUNMatDestroy(a);
  SUNMatDestroy(saved);
}

TEST(Sundials, RefusesAVectorWithoutDataAndAMatrixOfAnotherShape) {
  const sundials::Context context;
  SUNMatrix a = botrys::sundials::block_matrix(Exec{}, 2, 2, context),
            other = botrys::sundials::block_matrix(Exec{}, 4, 1, context);
  SUNLinearSolver solver = botrys::sundials::block_solver<Exec>(a);
  N_Vector empty = N_VNewEmpty_Serial(4, context), b = N_VNew_Serial(4, context);
  N_VConst(1, b);
  ASSERT_EQ(SUNMatScaleAddI(1, a), 0);
  ASSERT_EQ(SUNLinSolSetup(solver, a), 0);
  EXPECT_LT(SUNLinSolSolve(solver, a, empty, b, 0), 0);
  EXPECT_LT(SUNMatMatvec(a, empty, b), 0);
  EXPECT_LT(SUNMatScaleAdd(1, a, other), 0);
  EXPECT_LT(SUNMatCopy(a, other), 0);
  for (N_Vector vector : {empty, b}) N_VDestroy(vector);
  SUNLinSolFree(solver);
  for (SUNMatrix matrix : {a, other}) SUNMatDestroy(matrix);
}

/// 2 y' = -y, in each of 3 blocks.
TEST(Sundials, ServesArkodeWithAMassMatrix) {
  const sundials::Context context;
  N_Vector y = N_VNew_Serial(6, context);
  N_VConst(1, y);
  SUNMatrix newton = botrys::sundials::block_matrix(Exec{}, 3, 2, context),
            mass = SUNMatClone(newton);
  SUNLinearSolver solver = botrys::sundials::block_solver<Exec>(newton),
                  mass_solver = botrys::sundials::block_solver<Exec>(mass);
  static const auto set_diagonal = [](SUNMatrix a, double value) {
    SUNMatZero(a);
    for (int row = 0; row < 6; ++row)
      botrys::sundials::blocks<Exec>(a)(row / 2, row % 2, row % 2) = value;
    return 0;
  };
  const auto decay = [](double, N_Vector state, N_Vector rate, void*) {
    N_VScale(-1, state, rate);
    return 0;
  };
  void* stepper = ARKStepCreate(nullptr, decay, 0, y, context);
  ARKStepSStolerances(stepper, 1e-9, 1e-12);
  ASSERT_EQ(ARKStepSetLinearSolver(stepper, solver, newton), 0);
  ASSERT_EQ(ARKStepSetMassLinearSolver(stepper, mass_solver, mass, SUNFALSE), 0);
  ARKStepSetJacFn(stepper, [](double, N_Vector, N_Vector, SUNMatrix a, void*, N_Vector, N_Vector,
                              N_Vector) { return set_diagonal(a, -1); });
  ARKStepSetMassFn(stepper, [](double, SUNMatrix a, void*, N_Vector, N_Vector, N_Vector) {
    return set_diagonal(a, 2);
  });
  double time = 0;
  EXPECT_EQ(ARKStepEvolve(stepper, 1, y, &time, ARK_NORMAL), 0);
  EXPECT_NEAR(NV_Ith_S(y, 5), std::exp(-0.5), 1e-7);
  ARKStepFree(&stepper);
  N_VDestroy(y);
  for (SUNLinearSolver each : {solver, mass_solver}) SUNLinSolFree(each);
  for (SUNMatrix matrix : {newton, mass}) SUNMatDestroy(matrix);
}

}  // namespace

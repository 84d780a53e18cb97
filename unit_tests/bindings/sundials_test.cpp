// The SUNMatrix and the SUNLinearSolver, through SUNDIALS' own generic functions.
#include <gtest/gtest.h>
#include <nvector/nvector_serial.h>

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

}  // namespace

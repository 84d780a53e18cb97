// Every problem that has a second look.
#pragma once

#include "ops/band/second_look.hpp"
#include "ops/cholesky/second_look.hpp"
#include "ops/expm/second_look.hpp"
#include "ops/lu/second_look.hpp"

/// Expands X(Problem) for each, in the scalar T.
// clang-format off
#define BOTRYS_FOR_EACH_SECOND_LOOK(X, T)                    \
  X(SolveProblem<T>) X(LuProblem<T>) X(CholeskyProblem<T>)   \
  X(BandLuProblem<T>) X(BandSolveProblem<T>) X(FunctionOperands<T>)
// clang-format on

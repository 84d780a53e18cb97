// Lists for explicit instantiations.
#pragma once

#include <botrys/core/operand.hpp>

// Each keeps its code only if the scalar is in BOTRYS_SCALARS.
#if BOTRYS_SCALAR_MASK & 1
#define BOTRYS_IF_FLOAT(...) __VA_ARGS__
#else
#define BOTRYS_IF_FLOAT(...)
#endif
#if BOTRYS_SCALAR_MASK & 2
#define BOTRYS_IF_DOUBLE(...) __VA_ARGS__
#else
#define BOTRYS_IF_DOUBLE(...)
#endif
#if BOTRYS_SCALAR_MASK & 4
#define BOTRYS_IF_COMPLEX_FLOAT(...) __VA_ARGS__
#else
#define BOTRYS_IF_COMPLEX_FLOAT(...)
#endif
#if BOTRYS_SCALAR_MASK & 8
#define BOTRYS_IF_COMPLEX_DOUBLE(...) __VA_ARGS__
#else
#define BOTRYS_IF_COMPLEX_DOUBLE(...)
#endif

/// The two functions of the team path or the vendor path.
#define BOTRYS_PATH_FOR(Exec, Problem)                               \
  template std::size_t workspace_bytes(const Exec&, const Problem&); \
  template void run(const Exec&, const std::string&, const Problem&, std::byte*);

#define BOTRYS_PATH(Exec, Problem)                                      \
  BOTRYS_IF_FLOAT(BOTRYS_PATH_FOR(Exec, Problem<float>))                \
  BOTRYS_IF_DOUBLE(BOTRYS_PATH_FOR(Exec, Problem<double>))              \
  BOTRYS_IF_COMPLEX_FLOAT(BOTRYS_PATH_FOR(Exec, Problem<ComplexFloat>)) \
  BOTRYS_IF_COMPLEX_DOUBLE(BOTRYS_PATH_FOR(Exec, Problem<ComplexDouble>))

/// Expands X(First, Problem) for each problem of the exponential family.
#define BOTRYS_FOR_EACH_FUNCTION(X, First) X(First, ExpmProblem) BOTRYS_FOR_EACH_RELATIVE(X, First)
#define BOTRYS_FOR_EACH_RELATIVE(X, First) \
  X(First, FrechetProblem) X(First, PhiProblem) X(First, TimesProblem) X(First, MultiplyProblem)

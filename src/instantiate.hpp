// Lists for explicit instantiations.
#pragma once

/// The two functions of the team path or the vendor path.
#define BOTRYS_PATH_FOR(Exec, Problem)                               \
  template std::size_t workspace_bytes(const Exec&, const Problem&); \
  template void run(const Exec&, const std::string&, const Problem&, std::byte*);

#define BOTRYS_PATH(Exec, Problem)             \
  BOTRYS_PATH_FOR(Exec, Problem<float>)        \
  BOTRYS_PATH_FOR(Exec, Problem<double>)       \
  BOTRYS_PATH_FOR(Exec, Problem<ComplexFloat>) \
  BOTRYS_PATH_FOR(Exec, Problem<ComplexDouble>)

/// Expands X(First, Problem) for each problem of the exponential family.
#define BOTRYS_FOR_EACH_FUNCTION(X, First) X(First, ExpmProblem) BOTRYS_FOR_EACH_RELATIVE(X, First)
#define BOTRYS_FOR_EACH_RELATIVE(X, First) \
  X(First, FrechetProblem) X(First, PhiProblem) X(First, TimesProblem) X(First, MultiplyProblem)

// Instantiates the two functions of the team path or the vendor path, for all four scalars.
#pragma once

#define BOTRYS_PATH_FOR(Exec, Problem)                               \
  template std::size_t workspace_bytes(const Exec&, const Problem&); \
  template void run(const Exec&, const std::string&, const Problem&, std::byte*);

#define BOTRYS_PATH(Exec, Problem)             \
  BOTRYS_PATH_FOR(Exec, Problem<float>)        \
  BOTRYS_PATH_FOR(Exec, Problem<double>)       \
  BOTRYS_PATH_FOR(Exec, Problem<ComplexFloat>) \
  BOTRYS_PATH_FOR(Exec, Problem<ComplexDouble>)

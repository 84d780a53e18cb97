// The team path as dispatch sees it: any size, on any execution space.
#pragma once

#include <botrys/core/problems.hpp>
#include <cstddef>
#include <string>

namespace botrys::detail::team {

template <class Exec, class T>
std::size_t workspace_bytes(const Exec& exec, const SolveProblem<T>& problem);
template <class Exec, class T>
void run(const Exec& exec, const std::string& label, const SolveProblem<T>& problem,
         std::byte* workspace);

/// Gives each member of a one-axis problem the merged status of its `slices` slices, and NaN in all
/// of them if one has failed.
template <class Exec, class T>
void merge_slices(const Exec& exec, const SolveProblem<T>& problem, const int* statuses,
                  Index slices);

template <class Exec, class T>
std::size_t workspace_bytes(const Exec& exec, const ExpmProblem<T>& problem);
template <class Exec, class T>
void run(const Exec& exec, const std::string& label, const ExpmProblem<T>& problem,
         std::byte* workspace);

}  // namespace botrys::detail::team

/// Expands X(Exec, T) for each scalar.
#define BOTRYS_FOR_EACH_SCALAR(X, Exec) \
  X(Exec, float) X(Exec, double) X(Exec, Complex<float>) X(Exec, Complex<double>)

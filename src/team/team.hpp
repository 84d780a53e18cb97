// The team path as dispatch sees it: any size, on any execution space.
#pragma once

#include <botrys/core/problems.hpp>
#include <cstddef>
#include <string>

namespace botrys::detail::team {

template <class Exec, class Problem>
std::size_t workspace_bytes(const Exec& exec, const Problem& problem);

template <class Exec, class Problem>
void run(const Exec& exec, const std::string& label, const Problem& problem, std::byte* workspace);

/// Gives each member of a one-axis problem the merged status of its `slices` slices, and NaN in all
/// of them if one has failed.
template <class Exec, class T>
void merge_slices(const Exec& exec, const SolveProblem<T>& problem, const int* statuses,
                  Index slices);

}  // namespace botrys::detail::team

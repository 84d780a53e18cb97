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

}  // namespace botrys::detail::team

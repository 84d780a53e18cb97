// The GPU path as dispatch sees it. Its kernels keep each matrix on chip, and need no workspace.
#pragma once

#include <botrys/core/kokkos.hpp>
#include <botrys/core/problems.hpp>
#include <string>

namespace botrys::detail::gpu {

/// Each kernel file specialises this for its problem.
template <class Problem>
void run(const GpuSpace& exec, const std::string& label, const Problem& problem);

}  // namespace botrys::detail::gpu

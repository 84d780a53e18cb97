// The GPU path as dispatch sees it. Its kernels keep each matrix on chip, and need no workspace.
#pragma once

#include <botrys/core/kokkos.hpp>
#include <botrys/core/problems.hpp>
#include <string>

namespace botrys::detail::gpu {

template <class T>
void run(const GpuSpace& exec, const std::string& label, const SolveProblem<T>& problem);

template <class T>
void run(const GpuSpace& exec, const std::string& label, const ExpmProblem<T>& problem);

}  // namespace botrys::detail::gpu

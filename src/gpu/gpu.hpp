// The GPU path as dispatch sees it. Its dense kernels keep each matrix on chip.
#pragma once

#include <botrys/core/kokkos.hpp>
#include <botrys/core/problems.hpp>
#include <string>
#include "runtime/second_look.hpp"

namespace botrys::detail::gpu {

/// Each kernel file specialises this for its problem.
template <class Problem>
void run(const GpuSpace& exec, const std::string& label, const Problem& problem);

/// Or this, for a problem that takes_gpu_workspace. Without any, it only says how much it needs.
template <class Problem>
std::size_t run(const GpuSpace& exec, const std::string& label, const Problem& problem,
                std::byte* workspace);

/// Launches the second look, if there is a label. Returns the bytes of workspace that it needs.
template <class Problem>
std::size_t look_again(const GpuSpace& exec, const std::string* label,
                       const Doubtful<Problem>& doubtful, std::byte* workspace);

}  // namespace botrys::detail::gpu

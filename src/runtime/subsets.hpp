// Checks the indices of `.only`, where they live. On the host a bad one throws at once. A GPU call
// must not wait, so there its kernels skip the index, and the instance remembers the fault.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <cstddef>

namespace botrys::detail {

/// The workspace that check_subset takes.
std::size_t subset_workspace(const Batch& batch, bool in_place);

/// Indices must be in range. In a call that works in place, none may occur twice.
/// `call` must be a string literal.
template <class Exec>
void check_subset(const Exec& exec, const char* call, const Batch& batch, bool in_place);

/// Throws std::invalid_argument for a fault that the instance's finished kernels have found.
template <class Exec>
void throw_subset_fault(const Exec& exec);

}  // namespace botrys::detail

// How many entries the workspace of a call inside a kernel must have. A workspace is a View of rank
// 1 without gaps, of the call's scalar T, in any memory.
#pragma once

#include <botrys/in_kernel/operations.hpp>

namespace botrys::detail::in_kernel::workspaces {

template <class T>
BOTRYS_INLINE constexpr std::size_t inverse_workspace(int n) {
  return inverse_entries(n);
}

template <class T>
BOTRYS_INLINE constexpr std::size_t expm_workspace(int n) {
  return expm_entries(n);
}

template <class T>
BOTRYS_INLINE constexpr std::size_t least_squares_workspace(int rows, int unknowns, int nrhs = 1) {
  return least_squares_entries<OwnType<T>>(rows, unknowns, nrhs);
}

}  // namespace botrys::detail::in_kernel::workspaces

// How many entries the workspace of a call inside a kernel must have. A workspace is a View of rank
// 1 without gaps, of the call's scalar T, in any memory.
#pragma once

#include <botrys/in_kernel/operations.hpp>
#include <botrys/in_kernel/spectral.hpp>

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

template <class T>
BOTRYS_INLINE constexpr std::size_t eigh_workspace(int n) {
  return hermitian_entries<OwnType<T>>(HermitianTask::vectors, n);
}

template <class T>
BOTRYS_INLINE constexpr std::size_t hermitian_function_workspace(int n) {
  return hermitian_entries<OwnType<T>>(HermitianTask::function, n);
}

template <class T>
BOTRYS_INLINE constexpr std::size_t hermitian_function_frechet_workspace(int n) {
  return hermitian_entries<OwnType<T>>(HermitianTask::frechet, n);
}

template <class T>
BOTRYS_INLINE constexpr std::size_t svd_workspace(int rows, int columns, bool full = false) {
  return singular_entries<OwnType<T>>(full ? SingularTask::full : SingularTask::thin, rows,
                                      columns);
}

template <class T>
BOTRYS_INLINE constexpr std::size_t polar_workspace(int rows, int columns) {
  return singular_entries<OwnType<T>>(SingularTask::polar, rows, columns);
}

}  // namespace botrys::detail::in_kernel::workspaces

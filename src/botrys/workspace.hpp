// The scratch memory that botrys keeps between calls. A call with `.dry_run` says how much it
// needs. Kokkos::finalize frees it all.
#pragma once

#include <botrys/detail/core/host.hpp>
#include <cstddef>

namespace botrys {
namespace detail {

template <class Exec>
void reserve_workspace(const Exec& exec, std::size_t bytes);
template <class Exec>
std::size_t workspace_size(const Exec& exec);
template <class Exec>
void release_workspace(const Exec& exec);

}  // namespace detail

/// Allocates now, so that calls on `exec` that need at most `bytes` do not. It stays until it is
/// released.
template <class Exec>
void reserve_workspace(const Exec& exec, std::size_t bytes) {
  detail::reserve_workspace(detail::executor_of(exec), bytes);
}

/// The bytes held for `exec`. All host instances draw on one pool.
template <class Exec>
std::size_t workspace_size(const Exec& exec) {
  return detail::workspace_size(detail::executor_of(exec));
}

/// Waits for `exec` and frees what is held for it. Graphs captured on it must not replay after
/// this.
template <class Exec>
void release_workspace(const Exec& exec) {
  detail::release_workspace(detail::executor_of(exec));
}

}  // namespace botrys

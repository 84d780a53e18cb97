// The caller's thread or team as the team algorithms want it; see teams/serial_team.hpp.
#pragma once

#include <botrys/detail/teams/host_team.hpp>
#include <botrys/in_kernel/arguments.hpp>
#include <botrys/in_kernel/default_modes.hpp>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#include <botrys/detail/gpu/caller_block.hpp>
#endif

namespace botrys::detail::in_kernel {

struct CallerThread : SerialTeam {
  static constexpr bool in_lockstep = false;

  static BOTRYS_INLINE int threads() { return 1; }
};

template <class T>
BOTRYS_INLINE constexpr std::size_t scratch_bytes(std::size_t entries) {
  return (entries + 1) * sizeof(T);  // one of them for alignment
}

/// Scratch memory that the team has not taken, which stays free. Where there is too little, none.
template <class T, class Handle>
BOTRYS_INLINE Argument<T> borrow(const Handle& handle, std::size_t entries) {
  const auto space = handle.team_scratch(0);  // a copy, so that the team's own does not advance
  auto* memory = static_cast<T*>(space.get_shmem_aligned(entries * sizeof(T), alignof(T)));
  return {{memory, 1, 0}, memory == nullptr ? 0 : static_cast<int>(entries), 1};
}

/// Returns f(team), once all threads have arrived.
template <class Handle, class F>
BOTRYS_INLINE int with_team(const Handle& handle, F f) {
  handle.team_barrier();
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return f(gpu::CallerBlock());
#else
  const DefaultModes modes(&handle);
  return handle.team_size() == 1 ? f(CallerThread{}) : f(HostTeam(handle));
#endif
}

}  // namespace botrys::detail::in_kernel

// Launches the teams of a kernel: Kokkos teams on a GPU, and groups of threads on the host.
#pragma once

#include <algorithm>
#include <botrys/detail/core/host.hpp>
#include <botrys/detail/teams/host_team.hpp>
#include <string>

#include "tuning/paths.hpp"

namespace botrys::detail::team {

/// A Kokkos team on a GPU, with a warp of vector lanes for each thread; see teams/serial_team.hpp.
template <class Handle>
struct DeviceTeam {
  static constexpr bool in_lockstep = true;

  const Handle& handle;

  BOTRYS_INLINE int threads() const { return handle.team_size() * 32; }

  template <class F>
  BOTRYS_INLINE void each(Index count, F f) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(handle, count), f);
    handle.team_barrier();
  }

  template <class F>
  BOTRYS_INLINE void each(Index rows, Index columns, F f) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(handle, rows), [&](Index i) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(handle, columns), [&](Index j) { f(i, j); });
    });
    handle.team_barrier();
  }

  template <class F>
  BOTRYS_INLINE Index max(Index count, F f) const {
    Index result = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorRange(handle, count),
        [&](Index i, Index& best) { best = larger<Index>(best, f(i)); },
        Kokkos::Max<Index>(result));
    handle.team_barrier();
    return larger<Index>(result, 0);
  }

  template <class F>
  BOTRYS_INLINE Index max(Index rows, Index columns, F f) const {
    return max(rows * columns, [&](Index e) { return f(e / columns, e % columns); });
  }
};

/// How many teams of what size run a kernel, and where each keeps its `bytes` of working memory.
/// Each team takes every league-th work item, so the workspace does not grow with the batch.
template <class Exec>
class League {
 public:
  League(const Exec& exec, Index items, Index n, std::size_t bytes)
      : exec_(exec),
        items_(items),
        bytes_(round_up<std::size_t>(bytes, 64)),
        on_chip_(bytes_ <= tuning::gpu_team_scratch) {
    const Index wanted = tuning::gpu_teams;
    const auto have_room =
        static_cast<Index>(tuning::workspace_budget / 2 / std::max<std::size_t>(bytes_, 1));
    teams_ =
        std::max<Index>(1, std::min(items, on_chip_ ? 64 * wanted : std::min(wanted, have_room)));
    threads_ = tuning::gpu_team_warps(n);
  }

  std::size_t workspace_bytes() const { return on_chip_ ? 0 : teams_ * bytes_; }

  /// Calls work(team, work item, memory) for every work item.
  template <class Work>
  void run(const std::string& label, std::byte* workspace, Work work) const {
    const Kernel<Work> kernel{work, items_, on_chip_ ? nullptr : workspace, bytes_};
    const auto policy = [&](Index threads) {
      Policy policy(exec_, static_cast<int>(teams_), static_cast<int>(threads), 32);
      if (on_chip_) policy.set_scratch_size(0, Kokkos::PerTeam(bytes_ + 16));
      return without_waiting(policy);
    };
    const Index most =
        threads_ == 1 ? 1 : policy(1).team_size_max(kernel, Kokkos::ParallelForTag{});
    Kokkos::parallel_for(label, policy(std::min(threads_, most)), kernel);
  }

  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<512>>;
  using Team = DeviceTeam<typename Policy::member_type>;

  template <class Work>
  struct Kernel {
    Work work;
    Index items;
    std::byte* workspace;
    std::size_t bytes;

    KOKKOS_FUNCTION void operator()(const typename Policy::member_type& handle) const {
      void* memory = workspace != nullptr ? workspace + handle.league_rank() * bytes
                                          : handle.team_scratch(0).get_shmem_aligned(bytes, 16);
      const Team team{handle};
      for (Index item = handle.league_rank(); item < items; item += handle.league_size())
        work(team, item, memory);
    }
  };

 private:
  const Exec& exec_;
  Index items_;
  std::size_t bytes_;
  bool on_chip_;
  Index teams_;
  Index threads_;
};

template <>
class League<Host> {
 public:
  using Team = HostTeam;

  League(const Host& host, Index items, Index n, std::size_t bytes);

  std::size_t workspace_bytes() const { return teams_ * bytes_; }

  template <class Work>
  void run(const std::string& label, std::byte* workspace, const Work& work) const {
    on_teams(label, [&](const Team& team, Index first, Index teams) {
      for (Index item = first; item < items_; item += teams)
        work(team, item, workspace + first * bytes_);
    });
  }

 private:
  /// Calls work(team, its number, how many teams there are) on each thread of each team.
  void on_teams(const std::string& label,
                const std::function<void(const Team&, Index, Index)>& work) const;

  const Host& host_;
  Index items_;
  std::size_t bytes_;
  Index teams_;
  int team_size_;
};

}  // namespace botrys::detail::team

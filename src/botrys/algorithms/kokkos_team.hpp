// A Kokkos team as the team algorithms want it; see solo.hpp.
#pragma once

#include <botrys/algorithms/solo.hpp>
#include <botrys/core/kokkos.hpp>

namespace botrys::detail {

template <class Handle>
struct KokkosTeam {
  static constexpr bool in_lockstep = is_gpu<typename Handle::execution_space>;

  const Handle& handle;

  /// Vector lanes count, and on a GPU the library's own teams have a warp of them.
  BOTRYS_INLINE int threads() const { return handle.team_size() * (in_lockstep ? 32 : 1); }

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
    if (handle.team_size() == 1 && !in_lockstep) return Solo{}.max(rows, columns, f);
    return max(rows * columns, [&](Index e) { return f(e / columns, e % columns); });
  }
};

}  // namespace botrys::detail

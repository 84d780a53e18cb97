// A team of one thread. It also defines what the team algorithms ask of any team: every thread
// makes each call, and on return sees all that the team wrote during it.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/reals.hpp>

namespace botrys::detail {

/// `Unrolls` is for counts that the compiler knows.
template <bool Unrolls>
struct OneThread {
  static constexpr bool alone = true, unrolls = Unrolls;

  /// Calls f(i) once for each i in [0, count).
  template <class F>
  BOTRYS_INLINE void each(Index count, F f) const {
    if constexpr (Unrolls) {
      BOTRYS_UNROLL for (Index i = 0; i < count; ++i) f(i);
    } else {
      BOTRYS_ROLLED for (Index i = 0; i < count; ++i) f(i);
    }
  }

  /// Calls f(i, j) once for each entry of a rectangle; neighbouring j run side by side.
  template <class F>
  BOTRYS_INLINE void each(Index rows, Index columns, F f) const {
    each(rows,
         [&](Index i) BOTRYS_INLINED { each(columns, [&](Index j) BOTRYS_INLINED { f(i, j); }); });
  }

  /// The largest of f(i) over [0, count), which are integers from 0 up; 0 if there are none.
  /// Several threads may call f for the same i.
  template <class F>
  BOTRYS_INLINE Index max(Index count, F f) const {
    Index result = 0;
    each(count, [&](Index i) { result = larger<Index>(result, f(i)); });
    return result;
  }

  /// Likewise over a rectangle.
  template <class F>
  BOTRYS_INLINE Index max(Index rows, Index columns, F f) const {
    return max(rows, [&](Index i) { return max(columns, [&](Index j) { return f(i, j); }); });
  }
};

using SerialTeam = OneThread<false>;

template <class Team>
concept IsSerial = Team::alone;

/// A team that spends code for speed says how many `threads()` it has, and whether they are
/// `in_lockstep`, as on a GPU.
template <class Team>
concept Sized = requires(const Team& team) {
  team.threads();
};

}  // namespace botrys::detail

// A team of one thread. It also defines what the team algorithms ask of any team: every thread
// makes each call, and on return sees all that the team wrote during it.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <botrys/core/reals.hpp>

namespace botrys::detail {

struct Solo {
  /// Calls f(i) once for each i in [0, count).
  template <class F>
  BOTRYS_INLINE void each(Index count, F f) const {
    BOTRYS_ROLLED for (Index i = 0; i < count; ++i) f(i);
  }

  /// Calls f(i, j) once for each entry of a rectangle; neighbouring j run side by side.
  template <class F>
  BOTRYS_INLINE void each(Index rows, Index columns, F f) const {
    each(rows, [&](Index i) { each(columns, [&](Index j) { f(i, j); }); });
  }

  /// The largest of f(i) over [0, count), which are integers from 0 up; 0 if there are none.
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

}  // namespace botrys::detail

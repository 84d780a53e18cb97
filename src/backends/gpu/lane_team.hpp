// G neighbouring lanes of a warp as a team (see teams/serial_team.hpp), for counts that fit in int.
#pragma once

#include <botrys/detail/core/descriptor.hpp>

#include "backends/gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

template <int G>
struct LaneTeam {
  int lane;
  unsigned lanes;  ///< Those that keep step with this one.

  /// All teams of the warp will make the same calls.
  static BOTRYS_DEVICE LaneTeam in_step(unsigned thread) {
    return {static_cast<int>(thread % G), ~0U};
  }
  /// Each may go its own way.
  static BOTRYS_DEVICE LaneTeam apart(unsigned thread) {
    return {static_cast<int>(thread % G), ~0U >> (warp_size - G) << (thread % warp_size / G * G)};
  }

  template <class F>
  BOTRYS_DEVICE void each(int count, F f) const {
    BOTRYS_ROLLED for (int i = lane; i < count; i += G) f(i);
    sync_warp(lanes);
  }

  template <class F>
  BOTRYS_DEVICE void each(int rows, int columns, F f) const {
    visit(rows, columns, f);
    sync_warp(lanes);
  }

  template <class F>
  BOTRYS_DEVICE Index max(int rows, int columns, F f) const {
    Index result = 0;
    visit(rows, columns, [&](int i, int j) { result = larger<Index>(result, f(i, j)); });
    BOTRYS_UNROLL for (int bits = 1; bits < G; bits *= 2) {
      result = larger(result, shuffle_xor(result, bits, lanes));
    }
    sync_warp(lanes);
    return result;
  }

  template <class F>
  BOTRYS_DEVICE Index max(int count, F f) const {
    return max(count, 1, [&](int i, int) { return f(i); });
  }

 private:
  template <class F>
  BOTRYS_DEVICE void visit(int rows, int columns, F f) const {
    if (columns == 1) {
      BOTRYS_ROLLED for (int i = lane; i < rows; i += G) f(i, 0);
      return;
    }
    BOTRYS_ROLLED for (int j = lane; j < columns; j += G) {
      BOTRYS_UNROLL_BY_4 for (int i = 0; i < rows; ++i) f(i, j);
    }
  }
};

}  // namespace botrys::detail::gpu

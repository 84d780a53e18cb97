// The engine (see algorithms/engine.hpp) of a GPU thread that has whole matrices in its registers.
#pragma once

#include <botrys/algorithms/lanes_engine.hpp>
#include <botrys/gpu/warp.hpp>

namespace botrys::detail::gpu {

/// Matrices are padded to N x N. Threads that are a matrix apart would each move a few bytes of
/// every sector of memory, so the lanes of a warp move their matrices together where they can.
template <class T, int N>
struct ThreadEngine : LanesEngine<T, FixedSize<N>> {
  /// A warp's shared memory. Each lane has a row, with its matrix in the order of memory.
  using Tray = T[warp_size][N * N | 1];

  Tray& tray;
  int lane, n;

  BOTRYS_DEVICE void load(detail::Matrix<const T> from, StoredMatrix<T>& to) const {
#ifndef DIRECT_LOADS
    if (moves_together(from)) {
      each_of_warp(from.data, [](T& held, const T& entry) BOTRYS_LAMBDA { held = entry; });
      return this->each([&](auto at) BOTRYS_LAMBDA { to[at] = on_tray(from, at); });
    }
#endif
    this->each([&](auto at)
                   BOTRYS_LAMBDA { to[at] = at.i < n && at.j < n ? from(at.i, at.j) : T{}; });
  }

  BOTRYS_DEVICE void store(StoredMatrix<T>& from, detail::Matrix<T> to) const {
    if (moves_together(to)) {
      this->each([&](auto at) BOTRYS_LAMBDA { on_tray(to, at) = from[at]; });
      return each_of_warp(to.data, [](const T& held, T& entry) BOTRYS_LAMBDA { entry = held; });
    }
    this->each([&](auto at) BOTRYS_LAMBDA {
      if (at.i < n && at.j < n) to(at.i, at.j) = from[at];
    });
  }

  template <class U>
  BOTRYS_DEVICE bool moves_together(detail::Matrix<U> m) const {
    const bool solid =
        (m.row_stride == N && m.column_stride == 1) || (m.row_stride == 1 && m.column_stride == N);
    return n == N && solid && whole_warp_is_here();
  }

  template <class U, class At>
  BOTRYS_DEVICE T& on_tray(detail::Matrix<U> m, At at) const {
    return tray[lane][m.column_stride == 1 ? at.index : at.j * N + at.i];
  }

  /// Calls move(entry of the tray, entry in memory) over the matrices of all lanes.
  template <class U, class Move>
  BOTRYS_DEVICE void each_of_warp(U* own, Move move) const {
    sync_warp();
    BOTRYS_UNROLL for (int round = 0; round < N * N; ++round) {
      const unsigned place = round * warp_size + lane;
      const unsigned owner = place / (N * N), k = place % (N * N);
      const long long start = shuffle<warp_size>(reinterpret_cast<long long>(own), owner);
      move(tray[owner][k], reinterpret_cast<U*>(start)[k]);  // NOLINT(performance-no-int-to-ptr)
    }
    sync_warp();
  }
};

}  // namespace botrys::detail::gpu

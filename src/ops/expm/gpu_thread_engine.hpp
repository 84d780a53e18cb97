// The engine (see expm/engine.hpp) of a GPU thread that has whole matrices in its registers.
#pragma once

#include <botrys/detail/expm/interleaved_engine.hpp>
#include <botrys/detail/gpu/warp.hpp>

namespace botrys::detail::gpu {

/// Matrices are padded to N x N. Threads that are a matrix apart would each write a few bytes of
/// every sector of memory, so the lanes of a warp store their matrices together where they can.
/// Loads are faster left to the cache.
template <class T, int N>
struct ThreadEngine : InterleavedEngine<T, FixedSize<N>> {
  /// A warp's shared memory. Each lane has a row, with its matrix in the order of memory.
  using Tray = T[warp_size][N * N | 1];

  Tray& tray;
  int lane, size;  ///< The size is without the padding.

  BOTRYS_DEVICE void load(detail::Matrix<const T> from, StoredMatrix<T>& to) const {
    this->each([&](auto at) BOTRYS_INLINED {
      to[at] = at.i < size && at.j < size ? from(at.i, at.j) : T{};
    });
  }

  BOTRYS_DEVICE void store(StoredMatrix<T>& from, detail::Matrix<T> to) const {
    const bool by_rows = to.row_stride == N && to.column_stride == 1,
               by_columns = to.row_stride == 1 && to.column_stride == N;
    if (size == N && (by_rows || by_columns) && whole_warp_is_here()) {
      this->each([&](auto at) BOTRYS_INLINED {
        tray[lane][by_rows ? at.index : at.j * N + at.i] = from[at];
      });
      return empty_tray(to.data);
    }
    this->each([&](auto at) BOTRYS_INLINED {
      if (at.i < size && at.j < size) to(at.i, at.j) = from[at];
    });
  }

  /// Each lane says where its row goes.
  BOTRYS_DEVICE void empty_tray(T* own) const {
    sync_warp();
    BOTRYS_UNROLL for (int round = 0; round < N * N; ++round) {
      const unsigned place = round * warp_size + lane;
      const unsigned owner = place / (N * N), k = place % (N * N);
      const long long start = shuffle<warp_size>(reinterpret_cast<long long>(own), owner);
      reinterpret_cast<T*>(start)[k] = tray[owner][k];  // NOLINT(performance-no-int-to-ptr)
    }
    sync_warp();
  }
};

}  // namespace botrys::detail::gpu

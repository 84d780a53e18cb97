// Solves by the factors of narrow bands on a GPU. A thread has one right-hand side, which passes
// through a tile of shared memory in stretches, so that memory is read in whole lines in any
// layout. Between its two sweeps it rests in X.
#pragma once

#include <botrys/algorithms/narrow_band.hpp>
#include <botrys/core/status_codes.hpp>

#include "gpu/division.hpp"
#include "gpu/launch.hpp"

namespace botrys::detail::gpu {

/// Every column of the members at some positions of the batch.
template <class T>
struct Sides {
  Batch batch;
  BandShape shape;
  Matrices<const T> lu;
  Matrices<const int> pivots;
  Matrices<const T> b;
  Matrices<T> x;
  Index columns, first, members;
  Index first_matrix;  ///< The one that the workspace starts with, or -1 if the factors are given.
  int* outcomes;       ///< Of each member.

  BOTRYS_FUNCTION Index count() const { return members * columns; }
  BOTRYS_FUNCTION Member holder(Index position, Member member) const {
    return first_matrix < 0 ? member : Member{0, position / batch.span - first_matrix};
  }
};

template <class T, int K>
struct BandSweepKernel {
  static constexpr int threads = 64, blocks = K <= 4 && sizeof(T) <= 8 ? 12 : 6;
  static constexpr int length = sizeof(T) == 16 ? 16 : 32, pitch = length + 1;

  /// A warp's right-hand sides in one operand.
  template <class U>
  struct Place {
    U** starts;  ///< Null for a lane without one.
    Index stride;
  };

  /// Calls move(tile entry, entry in memory) for the positions of a stretch that exist.
  template <class U, class Move>
  static BOTRYS_DEVICE void traverse(T* tile, Place<U> place, BandShape shape, int first, int lane,
                                     Move move) {
    sync_warp();
    const auto exists = [&](int k) BOTRYS_LAMBDA { return first + k >= 0 && first + k < shape.n; };
    if (place.stride == 1) {
      const int k = lane % length, offset = shape.unknown(first + k);
      BOTRYS_UNROLL_BY_4 for (int side = lane / length; exists(k) && side < warp_size;
                              side += warp_size / length) {
        if (place.starts[side] != nullptr)
          move(tile + side * pitch + k, place.starts[side] + offset);
      }
    } else if (U* start = place.starts[lane]) {
      BOTRYS_UNROLL_BY_4 for (int k = 0; k < length; ++k) {
        if (exists(k))
          move(tile + lane * pitch + k, start + shape.unknown(first + k) * place.stride);
      }
    }
  }

  static BOTRYS_DEVICE void run(const Sides<T>& all, Index block, int thread) {
    __shared__ T tiles[threads * pitch];
    __shared__ const T* b_starts[threads];
    __shared__ T* x_starts[threads];
    const int lane = thread % warp_size, warp_start = thread - lane, n = all.shape.n;
    const Index side = block * threads + thread, m = all.columns == 1 ? side : side / all.columns;
    const Member member = side < all.count() ? all.batch.at(all.first + m) : Member{};
    b_starts[thread] = member ? &all.b[member](0, side - m * all.columns) : nullptr;
    x_starts[thread] = member ? &all.x[member](0, side - m * all.columns) : nullptr;
    const Place<const T> b{b_starts + warp_start, all.b.row_stride};
    const Place<T> x{x_starts + warp_start, all.x.row_stride};
    T *tile = tiles + warp_start * pitch, *own = tiles + thread * pitch;
    const auto load = [&](auto place, int first) BOTRYS_LAMBDA {
      traverse(tile, place, all.shape, first, lane,
               [](T* staged, const T* entry) BOTRYS_LAMBDA { start_copy(staged, entry); });
      finish_warp_copies();
    };
    const auto store = [&](int first) BOTRYS_LAMBDA {
      traverse(tile, x, all.shape, first, lane,
               [](const T* staged, T* entry) BOTRYS_LAMBDA { *entry = *staged; });
    };

    const Member holder = member ? all.holder(all.first + m, member) : Member{0, 0};
    NarrowSweeps<K, T, const T, const int> sweeps{all.shape, all.shape.square(all.lu[holder]),
                                                  all.pivots[holder]};
    bool finite_b = true, good_pivots = true, finite_x = true;
    BOTRYS_ROLLED for (int first = -length; first < n; first += length) {
      load(b, first + K);
      const int begin = larger(0, -K - first), end = smaller(length, n - first);
      BOTRYS_UNROLL_BY_4 for (int k = begin; k < end; ++k) {
        const int j = first + k;
        const T entering = j + K < n ? own[k] : T{};
        finite_b &= is_finite(entering);
        if (j >= 0)
          good_pivots &= static_cast<unsigned>(sweeps.pivots(j, 0)) - (j + 1) <=
                         static_cast<unsigned>(smaller(all.shape.below, n - 1 - j));
        own[k] = sweeps.forward(j, entering);
      }
      if (first >= 0 && first + length < n) store(first);
    }
    ByOrdinaryPivot by;
    BOTRYS_ROLLED for (int first = (n - 1) / length * length; first >= 0; first -= length) {
      if (first + length < n) load(x, first);
      BOTRYS_UNROLL_BY_4 for (int k = smaller(length, n - first) - 1; k >= 0; --k) {
        finite_x &= is_finite(own[k] = sweeps.backward(first + k, own[k], by));
      }
      store(first);
    }
    if (member && !(finite_b && good_pivots && finite_x))
      atomicMax(all.outcomes + m, finite_b ? 1 : 2);
  }
};

}  // namespace botrys::detail::gpu

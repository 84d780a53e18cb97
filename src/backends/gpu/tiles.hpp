// How the warps that share a matrix hold it in their registers, and multiply two such on the FP64
// tensor cores.
//
// Each warp owns a strip of rows of 8 x 8 tiles, and in it every `across`-th tile. The layout of a
// tensor core's sums also serves for its left operand. So where a warp owns whole rows, only the
// right operand passes through shared memory.
#pragma once

#include <botrys/detail/core/descriptor.hpp>

#include "backends/gpu/fragments.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// Entry is double, or a complex of it.
template <class Entry, tuning::GpuTiling Tiling>
class Tiles {
 protected:
  static constexpr int N = Tiling.size, across = Tiling.across;
  static constexpr int tiles = N / 8, strip = tiles / Tiling.down, wide = tiles / across;

  // A right operand has its even rows first and then its odd ones. These distances keep both its
  // writers and its readers in different banks. A left operand follows, `depth` tiles at a time.
  static constexpr int row_distance = N + 4, half_plane = N / 2 * row_distance + 8;
  static constexpr int depth = tiles / Tiling.phases;
  static constexpr int left_pairs = across == 1 ? 0 : tiles * depth * warp_size;

 public:
  /// Row r and column c.
  struct Position {
    int h, t, e;  ///< Known to the compiler: the tile, and which of its two entries.
    int r, c;

    // Engines hold their matrices transposed.
    BOTRYS_DEVICE int offset() const { return r - c; }
    BOTRYS_DEVICE double row(const double* vector) const { return vector[c]; }
    BOTRYS_DEVICE double column(const double* vector) const { return vector[r]; }
  };

  struct Matrix {
    Entry entries[strip][wide][2];

    BOTRYS_DEVICE Entry& operator[](Position at) { return entries[at.h][at.t][at.e]; }
  };

  /// The shared memory through which operands pass.
  static constexpr int slot_bytes = ((half_plane + left_pairs) * parts<Entry> + 1) * sizeof(Pair);

  template <class F>
  BOTRYS_DEVICE void each(F f) const {
    BOTRYS_UNROLL for (int h = 0; h < strip; ++h) along_row(h, f);
  }

 protected:
  BOTRYS_DEVICE Tiles(void* slot, unsigned thread)
      : slot_(static_cast<double*>(slot)),
        lane_(thread % warp_size),
        down_(Tiling.down == 1 ? 0 : thread / warp_size / across),
        across_(thread / warp_size % across) {}

  BOTRYS_DEVICE static void sync() { Tiling.warps() == 1 ? sync_warp() : __syncthreads(); }

  BOTRYS_DEVICE int tile_row(int h) const { return down_ * strip + h; }
  BOTRYS_DEVICE int tile_column(int t) const { return t * across + across_; }
  BOTRYS_DEVICE int row(int h) const { return tile_row(h) * 8 + lane_ / 4; }

  template <class F>
  BOTRYS_DEVICE void along_row(int h, F f) const {
    BOTRYS_UNROLL for (int i = 0; i < 2 * wide; ++i) {
      f(Position{h, i / 2, i % 2, row(h), tile_column(i / 2) * 8 + lane_ % 4 * 2 + i % 2});
    }
  }

  BOTRYS_DEVICE void product(const Matrix& left, const Matrix& right, Matrix& result) const {
    Piece sums[strip][wide] = {};
    sync();
    each_tile([&](int h, int t) BOTRYS_INLINED { publish_right(piece(right, h, t), h, t); });
    if constexpr (across == 1) {
      sync();
      BOTRYS_UNROLL for (int k = 0; k < tiles; ++k) {
        step(sums, k, [&](int h) BOTRYS_INLINED { return piece(left, h, k); });
      }
    } else {
      BOTRYS_UNROLL for (int first = 0; first < tiles; first += depth) {
        if (first > 0) sync();
        each_tile([&](int h, int t) BOTRYS_INLINED {
          if (t * across / depth * depth == first)
            publish_left(piece(left, h, t), h, tile_column(t) - first);
        });
        sync();
        BOTRYS_ROLLED for (int k = 0; k < depth; ++k) {
          step(sums, first + k, [&](int h) BOTRYS_INLINED { return published_left(h, k); });
        }
      }
    }
    each([&](Position at) BOTRYS_INLINED { result[at] = sums[at.h][at.t].entry(at.e); });
  }

  double* slot_;
  int lane_;
  int down_, across_;  ///< The place of this warp.

 private:
  using Piece = Fragment<Entry>;

  template <class F>
  BOTRYS_DEVICE static void each_tile(F f) {
    BOTRYS_UNROLL for (int i = 0; i < strip * wide; ++i) f(i / wide, i % wide);
  }

  BOTRYS_DEVICE static Piece piece(const Matrix& a, int h, int t) {
    return Piece::of(a.entries[h][t][0], a.entries[h][t][1]);
  }

  BOTRYS_DEVICE double* right_plane(int part) const { return slot_ + part * 2 * half_plane; }

  BOTRYS_DEVICE Pair& left_pair(int part, int h, int k) const {
    auto* pairs = reinterpret_cast<Pair*>(right_plane(parts<Entry>));
    return pairs[part * left_pairs + (k * tiles + tile_row(h)) * warp_size + lane_];
  }

  BOTRYS_DEVICE void publish_right(Piece own, int h, int t) const {
    const int r = row(h), c = tile_column(t) * 8 + lane_ % 4 * 2;
    BOTRYS_UNROLL for (int part = 0; part < parts<Entry>; ++part) {
      double* to = right_plane(part) + (r & 1) * half_plane + (r >> 1) * row_distance + c;
      *reinterpret_cast<Pair*>(to) = own.pairs[part];
    }
  }

  BOTRYS_DEVICE void publish_left(Piece own, int h, int k) const {
    BOTRYS_UNROLL for (int p = 0; p < parts<Entry>; ++p) left_pair(p, h, k) = own.pairs[p];
  }

  BOTRYS_DEVICE Piece published_left(int h, int k) const {
    Piece found;
    BOTRYS_UNROLL for (int p = 0; p < parts<Entry>; ++p) found.pairs[p] = left_pair(p, h, k);
    return found;
  }

  /// Adds the terms of the k-th tile along the depth.
  template <class Left>
  BOTRYS_DEVICE void step(Piece (&sums)[strip][wide], int k, Left left_of) const {
    Piece left[strip];
    BOTRYS_UNROLL for (int h = 0; h < strip; ++h) left[h] = left_of(h);
    BOTRYS_UNROLL for (int t = 0; t < wide; ++t) {
      Piece right;
      BOTRYS_UNROLL for (int part = 0; part < parts<Entry>; ++part) {
        const double* from =
            right_plane(part) + (4 * k + lane_ % 4) * row_distance + 8 * tile_column(t) + lane_ / 4;
        right.pairs[part] = {from[0], from[half_plane]};
      }
      BOTRYS_UNROLL for (int h = 0; h + 1 < strip; h += 2) {
        add_tile_products(sums[h][t], sums[h + 1][t], left[h], left[h + 1], right, lane_);
      }
      if (strip % 2 == 1) add_tile_product(sums[strip - 1][t], left[strip - 1], right, lane_);
    }
  }
};

}  // namespace botrys::detail::gpu

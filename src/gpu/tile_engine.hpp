// The engine (see algorithms/engine.hpp) on the FP64 tensor cores, with matrices in registers.
// It works in double whatever the caller's precision: tensor cores have no full float.
//
// Each of `Warps` warps owns a strip of 8 x 8 tiles. The layout of a tensor core's sums also serves
// for its left operand, so only the right operand passes through shared memory. Matrices are held
// transposed, which keeps the column sums of a norm within four lanes.
#pragma once

#include <botrys/algorithms/engine.hpp>
#include <botrys/core/descriptor.hpp>

#include "gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

template <class T, int N, int Warps>
class TileEngine {
  static constexpr int tiles = N / 8, strip = tiles / Warps;

  // A right operand has its even rows first and then its odd ones. These distances keep both its
  // writers and its readers in different banks.
  static constexpr int row_distance = N + 4, half_plane = N / 2 * row_distance + 8;

  /// Row r and column c of the transposed matrix.
  struct Position {
    int h, t, e;  ///< Known to the compiler: the tile, and which of its two entries.
    int r, c;

    BOTRYS_DEVICE int offset() const { return r - c; }
    BOTRYS_DEVICE double row(const double* vector) const { return vector[c]; }
    BOTRYS_DEVICE double column(const double* vector) const { return vector[r]; }
  };

 public:
  using Precision = RealOf<T>;
  using Real = double;
  using Entry = WithReal<T, double>;

  struct Matrix {
    Entry entries[strip][tiles][2];

    BOTRYS_DEVICE Entry& operator[](Position at) { return entries[at.h][at.t][at.e]; }
  };

  /// The engine's own shared memory.
  struct alignas(16) Shared {
    double vectors[engine_vectors][N];
    unsigned maxima[Warps];
  };

  /// A staged matrix, which has this pitch, and the right operands take turns in one slot.
  static constexpr int pitch = N + 2;
  static constexpr int slot_bytes = (2 * half_plane * parts<T> + 2) * sizeof(double);

  BOTRYS_DEVICE TileEngine(Shared& shared, T* slot, int thread, int n)
      : shared_(shared),
        slot_(slot),
        warp_(Warps == 1 ? 0 : thread / warp_size),
        lane_(thread & (warp_size - 1)),
        n_(n) {}

  BOTRYS_DEVICE Matrix load() const {
    Matrix a;
    each([&](Position at) BOTRYS_LAMBDA {
      const bool inside = (at.t < tiles - 1 || at.c < n_) && (at.h < strip - 1 || at.r < n_);
      a[at] = inside ? convert<Entry>(slot_[at.c * pitch + at.r]) : Entry{};
    });
    return a;
  }

  BOTRYS_DEVICE void store(Matrix& a) const {
    sync();
    each([&](Position at) BOTRYS_LAMBDA { slot_[at.c * pitch + at.r] = convert<T>(a[at]); });
  }

  BOTRYS_DEVICE Matrix matrix(int /*slot*/) const { return {}; }
  BOTRYS_DEVICE double* vector(int slot) const { return shared_.vectors[slot]; }
  BOTRYS_DEVICE double one(int k) const { return k < n_ ? 1 : 0; }

  template <class F>
  BOTRYS_DEVICE void each(F f) const {
    BOTRYS_UNROLL for (int h = 0; h < strip; ++h) along_row(h, f);
  }

  template <class F>
  BOTRYS_DEVICE void each_diagonal(Matrix& a, F f) const {
    sync();
    if (lane_ / 8 == lane_ % 4) {
      const int e = lane_ / 4 % 2;
      BOTRYS_UNROLL for (int h = 0; h < strip; ++h) {
        const auto candidates = [&](auto visit) BOTRYS_LAMBDA {
          BOTRYS_UNROLL for (int i = 0; i < 2 * Warps; ++i) {
            visit(2 * warp_ + e == i, a.entries[h][i / 2 * strip + h][i % 2]);
          }
        };
        Entry entry = a.entries[h][h][0];
        candidates([&](bool mine, Entry& held) BOTRYS_LAMBDA { entry = pick(mine, held, entry); });
        f(row(h), entry);
        candidates([&](bool mine, Entry& held) BOTRYS_LAMBDA { held = pick(mine, entry, held); });
      }
    }
    sync();
  }

  template <class F>
  BOTRYS_DEVICE double largest(F f) const {
    unsigned high = 0, low = 0;
    each([&](Position at) BOTRYS_LAMBDA {
      const double value = f(at);
      high = larger(high, leading_bits(value));
      low |= __double2loint(value);
    });
    return overall_max(high | (low != 0));  // so that the smallest subnormals are not taken for 0
  }

  template <class F>
  BOTRYS_DEVICE double norm(F f) const {
    unsigned high = 0;
    BOTRYS_UNROLL for (int h = 0; h < strip; ++h) high = larger(high, leading_bits(row_sum(h, f)));
    return overall_max(high);
  }

  template <class F>
  BOTRYS_DEVICE void sums(F f, double* rows, double* columns) const {
    double down[tiles][2] = {};
    each([&](Position at) BOTRYS_LAMBDA { down[at.t][at.e] += f(at); });
    BOTRYS_UNROLL for (int h = 0; h < strip; ++h) {
      const double sum = row_sum(h, f);
      if (lane_ % 4 == 0) columns[row(h)] = sum;
    }
    along_row(0, [&](Position at) BOTRYS_LAMBDA {
      BOTRYS_UNROLL for (int bits = 4; bits < warp_size; bits *= 2) {
        down[at.t][at.e] += exchange(down[at.t][at.e], bits);
      }
    });
    BOTRYS_ROLLED for (int w = 0; w < Warps; ++w) {  // in turn, to fix the order of the sum
      if (w == warp_ && lane_ < 4) {
        along_row(0, [&](Position at) BOTRYS_LAMBDA {
          rows[at.c] = (w == 0 ? 0 : rows[at.c]) + down[at.t][at.e];
        });
      }
      sync();
    }
  }

  BOTRYS_DEVICE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    publish(a);  // transposed, the factors change places
    Pair sums[parts<T>][strip][tiles] = {};
    BOTRYS_UNROLL for (int k = 0; k < tiles; ++k) {
      BOTRYS_UNROLL for (int t = 0; t < tiles; ++t) {
        BOTRYS_UNROLL for (int right_part = 0; right_part < parts<T>; ++right_part) {
          const double* from =
              plane(right_part) + (4 * k + lane_ % 4) * row_distance + 8 * t + lane_ / 4;
          const Pair right{from[0], from[half_plane]};
          BOTRYS_UNROLL for (int left_part = 0; left_part < parts<T>; ++left_part) {
            const Pair signed_right =
                left_part + right_part == 2 ? Pair{-right.even, -right.odd} : right;
            auto& sum = sums[left_part ^ right_part];
            BOTRYS_UNROLL for (int h = 0; h + 1 < strip; h += 2) {
              multiply_tiles(sum[h][t], sum[h + 1][t], pair(b, h, k, left_part),
                             pair(b, h + 1, k, left_part), signed_right, lane_);
            }
            if (strip % 2 == 1)
              multiply_tile(sum[strip - 1][t], pair(b, strip - 1, k, left_part), signed_right,
                            lane_);
          }
        }
      }
    }
    each([&](Position at) BOTRYS_LAMBDA {
      const auto part = [&](int p) BOTRYS_LAMBDA {
        return at.e == 0 ? sums[p][at.h][at.t].even : sums[p][at.h][at.t].odd;
      };
      c[at] = from_real<Entry>(part(0));
      if constexpr (is_complex<T>) c[at].im = part(1);
    });
  }

 private:
  BOTRYS_DEVICE static void sync() { Warps == 1 ? sync_warp() : __syncthreads(); }

  BOTRYS_DEVICE int row(int h) const { return (warp_ * strip + h) * 8 + lane_ / 4; }

  template <class F>
  BOTRYS_DEVICE void along_row(int h, F f) const {
    BOTRYS_UNROLL for (int i = 0; i < 2 * tiles; ++i) {
      f(Position{h, i / 2, i % 2, row(h), i / 2 * 8 + lane_ % 4 * 2 + i % 2});
    }
  }

  template <class F>
  BOTRYS_DEVICE double row_sum(int h, F f) const {
    double sum = 0;
    along_row(h, [&](Position at) BOTRYS_LAMBDA { sum += f(at); });
    sum += exchange(sum, 1);
    return sum + exchange(sum, 2);
  }

  BOTRYS_DEVICE double overall_max(unsigned high) const {
    high = GroupMax<warp_size>{static_cast<int>(smaller(high, 0x7fffffffU))}.finish();
    if constexpr (Warps > 1) {
      sync();
      if (lane_ == 0) shared_.maxima[warp_] = high;
      sync();
      BOTRYS_UNROLL for (int w = 0; w < Warps; ++w) high = larger(high, shared_.maxima[w]);
    }
    return __hiloint2double(high, 0);
  }

  BOTRYS_DEVICE double* plane(int part) const {
    return reinterpret_cast<double*>(slot_) + part * 2 * half_plane;
  }

  BOTRYS_DEVICE static Pair pair(const Matrix& a, int h, int t, [[maybe_unused]] int part) {
    const auto& two = a.entries[h][t];
    if constexpr (is_complex<T>) {
      if (part == 1) return {two[0].im, two[1].im};
    }
    return {real_part(two[0]), real_part(two[1])};
  }

  BOTRYS_DEVICE void publish(const Matrix& a) const {
    sync();
    each([&](Position at) BOTRYS_LAMBDA {
      BOTRYS_UNROLL for (int part = 0; part < parts<T>; ++part) {
        double* to = plane(part) + (at.r & 1) * half_plane + (at.r >> 1) * row_distance + at.c;
        if (at.e == 0) *reinterpret_cast<Pair*>(to) = pair(a, at.h, at.t, part);
      }
    });
    sync();
  }

  Shared& shared_;
  T* slot_;
  int warp_;
  int lane_;
  int n_;
};

}  // namespace botrys::detail::gpu

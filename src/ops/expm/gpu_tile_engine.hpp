// The engine (see expm/engine.hpp) on the tensor cores, with matrices in registers (see
// backends/gpu/tiles.hpp). It works in double whatever the caller's precision. Matrices are held
// transposed, which keeps the column sums of a norm within few lanes.
#pragma once

#include <botrys/detail/expm/engine.hpp>

#include "backends/gpu/tiles.hpp"

namespace botrys::detail::gpu {

template <class T, tuning::GpuTiling Tiling>
class TileEngine : public Tiles<WithReal<T, double>, Tiling> {
  using Base = Tiles<WithReal<T, double>, Tiling>;
  using Base::along_row, Base::row, Base::sync, Base::lane_, Base::down_, Base::across_;
  using Base::N, Base::across, Base::strip, Base::wide;
  using typename Base::Position;

 public:
  using Precision = RealOf<T>;
  using Real = double;
  using Entry = WithReal<T, double>;
  using Base::each;
  using typename Base::Matrix;

  /// The engine's own shared memory.
  struct alignas(16) Shared {
    double vectors[engine_vectors][N];
    double shares[across == 1 ? 1 : across * N];  ///< Of row sums, from each warp.
    unsigned maxima[Tiling.warps()];
  };

  /// The operands of products pass through the slot.
  BOTRYS_DEVICE TileEngine(Shared& shared, void* slot, int thread, int n)
      : Base(slot, thread), shared_(shared), n_(n) {}

  /// From anything that has entries from(i, j).
  template <class From>
  BOTRYS_DEVICE void load(From from, Matrix& a) const {
    each([&](Position at)
             BOTRYS_INLINED { a[at] = inside(at) ? convert<Entry>(from(at.c, at.r)) : Entry{}; });
  }

  template <class To>
  BOTRYS_DEVICE void store(Matrix& a, To to) const {
    sync();
    each([&](Position at) BOTRYS_INLINED {
      if (inside(at)) to(at.c, at.r) = convert<T>(a[at]);
    });
  }

  BOTRYS_DEVICE int n() const { return n_; }
  BOTRYS_DEVICE Matrix matrix(int /*slot*/) const { return {}; }
  BOTRYS_DEVICE double* vector(int slot) const { return shared_.vectors[slot]; }
  BOTRYS_DEVICE double one(int k) const { return k < n_ ? 1 : 0; }

  /// The first warp has the two entries next to the corner, in its lanes 0 and 4.
  BOTRYS_DEVICE bool may_be_triangular(Matrix& a) const {
    const Entry entry = pick(lane_ == 0, a.entries[0][0][1], a.entries[0][0][0]);
    const bool zero = down_ + across_ == 0 && (lane_ | 4) == 4 && size(entry) == 0;
    return Tiling.warps() == 1 ? lanes_where(zero) != 0 : __syncthreads_and(!zero) == 0;
  }

  /// A lane has a diagonal entry in at most one tile of each row, or if that is more, of each
  /// column.
  template <class F>
  BOTRYS_DEVICE void each_diagonal(Matrix& a, F f) const {
    sync();
    constexpr bool by_rows = strip <= wide;
    BOTRYS_UNROLL for (int line = 0; line < (by_rows ? strip : wide); ++line) {
      const bool owned = by_rows ? this->tile_row(line) % across == across_
                                 : this->tile_column(line) / strip == down_;
      if (!owned || lane_ / 8 != lane_ % 4) continue;
      const auto candidates = [&](auto visit) BOTRYS_INLINED {
        BOTRYS_UNROLL for (int i = 0; i < 2 * (by_rows ? wide : strip); ++i) {
          const int h = by_rows ? line : i / 2, t = by_rows ? i / 2 : line;
          if (!may_be_diagonal(h, t)) continue;
          visit(this->tile_row(h) == this->tile_column(t) && lane_ / 4 % 2 == i % 2,
                a.entries[h][t][i % 2]);
        }
      };
      Entry entry{};
      candidates([&](bool mine, Entry& held) BOTRYS_INLINED { entry = pick(mine, held, entry); });
      f((by_rows ? this->tile_row(line) : this->tile_column(line)) * 8 + lane_ / 4, entry);
      candidates([&](bool mine, Entry& held) BOTRYS_INLINED { held = pick(mine, entry, held); });
    }
    sync();
  }

  template <class F>
  BOTRYS_DEVICE double largest(F f) const {
    unsigned high = 0, low = 0;
    each([&](Position at) BOTRYS_INLINED {
      const double value = f(at);
      high = larger(high, leading_bits(value));
      low |= __double2loint(value);
    });
    high = warp_max(high | (low != 0));  // so that the smallest subnormals are not taken for 0
    return overall_max(high);
  }

  template <class F>
  BOTRYS_DEVICE double norm(F f) const {
    unsigned high = 0;
    each_row_sum(f,
                 [&](int, double sum) BOTRYS_INLINED { high = larger(high, leading_bits(sum)); });
    return across == 1 ? overall_max(warp_max(high)) : __hiloint2double(warp_max(high), 0);
  }

  template <class F>
  BOTRYS_DEVICE void sums(F f, double* rows, double* columns) const {
    double down[wide][2] = {};
    each([&](Position at) BOTRYS_INLINED { down[at.t][at.e] += f(at); });
    each_column_sum(f, [&](int r, double sum) BOTRYS_INLINED { columns[r] = sum; });
    along_row(0, [&](Position at) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int bits = 4; bits < warp_size; bits *= 2) {
        down[at.t][at.e] += shuffle_xor(down[at.t][at.e], bits);
      }
    });
    BOTRYS_ROLLED for (int w = 0; w < Tiling.down; ++w) {  // in turn, to fix the order of the sum
      if (w == down_ && lane_ < 4) {
        along_row(0, [&](Position at) BOTRYS_INLINED {
          rows[at.c] = (w == 0 ? 0 : rows[at.c]) + down[at.t][at.e];
        });
      }
      sync();
    }
  }

  template <class F, class Visit>
  BOTRYS_DEVICE void each_column_sum(F f, Visit visit) const {
    each_row_sum(f, [&](int r, double sum) BOTRYS_INLINED {
      if (across == 1 ? lane_ % 4 == 0 : down_ + across_ == 0) visit(r, sum);
    });
    sync();
  }

  BOTRYS_DEVICE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    this->product(b, a, c);  // transposed, the factors change places
  }

 private:
  BOTRYS_DEVICE bool inside(Position at) const {
    return ((at.t + 1) * across * 8 <= Tiling.least || at.c < n_) &&
           (N - (strip - 1 - at.h) * 8 <= Tiling.least || at.r < n_);
  }

  /// In any warp.
  BOTRYS_DEVICE static constexpr bool may_be_diagonal(int h, int t) {
    bool found = false;
    BOTRYS_UNROLL for (int w = 0; w < Tiling.down; ++w) found |= (w * strip + h) / across == t;
    return found;
  }

  /// Calls visit(r, the sum of f along row r). Each warp sees its own rows if it owns them whole,
  /// and else all.
  template <class F, class Visit>
  BOTRYS_DEVICE void each_row_sum(F f, Visit visit) const {
    if (across > 1) sync();
    BOTRYS_UNROLL for (int h = 0; h < strip; ++h) {
      double sum = 0;
      along_row(h, [&](Position at) BOTRYS_INLINED { sum += f(at); });
      sum += shuffle_xor(sum, 1);
      sum += shuffle_xor(sum, 2);
      if (across == 1) visit(row(h), sum);
      if (across > 1 && lane_ % 4 == 0) shared_.shares[across_ * N + row(h)] = sum;
    }
    if constexpr (across > 1) {
      sync();
      for (int r = lane_; r < N; r += warp_size) {
        double sum = shared_.shares[r];
        BOTRYS_UNROLL for (int w = 1; w < across; ++w) sum += shared_.shares[w * N + r];
        visit(r, sum);
      }
    }
  }

  BOTRYS_DEVICE static unsigned warp_max(unsigned high) {
    return GroupMax<warp_size>{static_cast<int>(smaller(high, 0x7fffffffU))}.finish();
  }

  BOTRYS_DEVICE double overall_max(unsigned high) const {
    if constexpr (Tiling.warps() > 1) {
      sync();
      if (lane_ == 0) shared_.maxima[down_ * across + across_] = high;
      sync();
      BOTRYS_UNROLL for (const unsigned other : shared_.maxima) high = larger(high, other);
    }
    return __hiloint2double(high, 0);
  }

  Shared& shared_;
  int n_;
};

}  // namespace botrys::detail::gpu

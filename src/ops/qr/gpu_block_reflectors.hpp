// Householder reflectors on a SharedMatrix, a panel of 8 at a time (larft, larfb). Their product is
// I - V T V^H, which the tensor cores apply. V stays under the panel's diagonal, and T beside its
// rows, in place of B.
#pragma once

#include <botrys/detail/qr/geqrf.hpp>

#include "backends/gpu/fragments.hpp"
#include "backends/gpu/shared_matrix.hpp"
#include "ops/qr/problem.hpp"

namespace botrys::detail::gpu {

template <class T, int Warps>
struct alignas(16) ReflectorRecords {
  /// For each column of a panel: each warp's part of a sum, and then the entry in the top row.
  /// Steps take turns with the two, which saves a barrier.
  T shares[2][Warps + 1][tile_size];
  /// Row t has v_j^H v_t for each j < t, and then tau.
  T products[tile_size][tile_size];
  Index largest[Warps];
};

/// The rows [k, end) of a panel in the registers of a whole block. Each thread has every few
/// entries of one column.
template <class Shared>
class ReflectedPanel {
  using T = typename Shared::Scalar;
  using Real = RealOf<T>;
  static constexpr int warps = Shared::warps, apart = Shared::threads / tile_size,
                       most = ceil_div(Shared::size, apart);

 public:
  BOTRYS_DEVICE ReflectedPanel(const Shared& smem, int k, int end)
      : smem_(smem), k_(k), rows_(end - k), column_(smem.lane % tile_size) {}

  BOTRYS_DEVICE void factor() {
    each_entry([&](T& entry, int i) BOTRYS_INLINED { entry = smem_(k_ + i, k_ + column_); });
    BOTRYS_ROLLED for (int t = 0; t < tile_size; ++t) larf(t);
    each_entry([&](T& entry, int i) BOTRYS_INLINED { smem_(k_ + i, k_ + column_) = entry; });
    sync_warp();
    if (smem_.thread < tile_size) store_row_of_t();
    smem_.sync();
  }

 private:
  /// Of this thread's column: its product with column t below row t, and its entry in that row.
  struct Sum {
    T below, top;
  };

  /// Calls f(entry, row of the panel), as often in each lane of a warp.
  template <class F>
  BOTRYS_DEVICE void each_entry(F f) {
    const int first = static_cast<unsigned>(smem_.thread) / tile_size;
    BOTRYS_UNROLL for (int r = 0; r < most; ++r) {
      if (smem_.warp * (warp_size / tile_size) + r * apart >= rows_) break;
      f(entries_[r], first + r * apart);
    }
  }

  /// Column t is taken times `boost`.
  BOTRYS_DEVICE Sum sum(int t, Real boost) {
    auto& shares = smem_.records->shares[turn_ ^= 1];
    T own{};
    each_entry([&](T entry, int i) BOTRYS_INLINED {
      const T x = scaled(boost, shuffle<tile_size>(entry, t));
      if (i >= tile_size || i > t) own = add_product(own, conjugate(x), column_ == t ? x : entry);
      if (i < tile_size && i == t) shares[warps][column_] = entry;
    });
    BOTRYS_UNROLL for (int bit = tile_size; bit < warp_size; bit *= 2) {
      own = own + shuffle<warp_size>(own, smem_.lane ^ bit);
    }
    if (smem_.lane < tile_size) shares[smem_.warp][column_] = own;
    smem_.sync();
    T all = shares[0][column_];
    BOTRYS_UNROLL for (int w = 1; w < warps; ++w) all = all + shares[w][column_];
    return {all, shares[warps][column_]};
  }

  BOTRYS_DEVICE void larf(int t) {
    Squares<Real> squares{0, 0, 1};
    Sum own{};
    T first{};
    BOTRYS_ROLLED for (;; squares.boost = squares.full_boost()) {
      own = sum(t, squares.boost);
      first = shuffle<tile_size>(own.top, t);
      squares.below = shuffle<tile_size>(real_part(own.below), t);
      squares.all = add_square(squares.below, scaled(squares.boost, first));
      if (squares.boost != 1 || !squares.need_boost()) break;
    }
    const Reflector<T> reflector(squares, first);
    const T tau = reflector.tau(),
            dot = add_product(own.top, conjugate(reflector.inverse()), own.below),
            weight = column_ > t ? conjugate(tau) * dot : T{};
    each_entry([&](T& entry, int i) BOTRYS_INLINED {
      const T v = reflector.v(shuffle<tile_size>(entry, t));
      if (i >= tile_size || i > t) {
        entry = column_ == t ? v : subtract_product(entry, v, weight);
      } else if (i == t) {
        entry = column_ == t ? reflector.beta() : entry + scaled(-1, weight);
      }
    });
    if (smem_.thread < tile_size)
      smem_.records->products[t][column_] = column_ == t ? tau : conjugate(dot);
  }

  BOTRYS_DEVICE void store_row_of_t() const {
    TileRow<T> row;
    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      const T* products = smem_.records->products[t];
      T factor = from_real<T>(t == column_ ? 1 : 0);
      BOTRYS_UNROLL for (int j = 0; j < t; ++j) {
        factor = subtract_product(factor, row[j], products[j]);
      }
      row[t] = factor * products[t];
    }
    run_at(smem_(k_ + column_, Shared::size)) = row;
  }

  const Shared& smem_;
  int k_, rows_, column_;
  int turn_ = 0;
  T entries_[most];
};

/// A warp applies the reflectors of the panel at k to a tile of columns, down to row `end`. It
/// works on their transpose, in which each product leaves its result as the next one takes it.
template <class Shared>
class BlockReflector {
  using T = typename Shared::Scalar;
  using Tile = Fragment<T>;

 public:
  /// `adjoint` is for turning A into R. A panel that was not `factored` stands for the identity.
  BOTRYS_DEVICE BlockReflector(const Shared& smem, int k, int end, bool adjoint, bool factored)
      : smem_(smem), k_(k), end_(end), g_(smem.lane / 4), p_(smem.lane % 4 * 2) {
    const auto entry = [&](int p) BOTRYS_INLINED {
      if (!factored) return T{};
      const T stored = smem(k + (adjoint ? p : g_), Shared::size + (adjoint ? g_ : p));
      return scaled(-1, conjugate_if(adjoint, stored));
    };
    minus_t_ = Tile::of(entry(p_), entry(p_ + 1));
  }

  /// To this warp's share of the columns [first, last). The first warp has the first tile.
  BOTRYS_DEVICE void apply(int first, int last) const {
    constexpr int stride = Shared::warps * tile_size;
    BOTRYS_ROLLED for (int j = first + smem_.warp * tile_size; j < last; j += stride) {
      transform(j, end_, [&](int i) BOTRYS_INLINED { return smem_(i, j + g_); });
    }
  }

  /// Overwrites the panel with what its reflectors make of those columns of the identity.
  BOTRYS_DEVICE void expand() const {
    BOTRYS_ROLLED for (int i = p_; i < k_; i += tile_size) {
      smem_(i, k_ + g_) = smem_(i + 1, k_ + g_) = T{};
    }
    transform(k_, k_ + tile_size,
              [&](int i) BOTRYS_INLINED { return from_real<T>(i == k_ + g_ ? 1 : 0); });
  }

 private:
  struct Operands {
    Tile columns, v;
  };

  BOTRYS_DEVICE T v(int i, int t) const {
    return select(i > k_ + t, smem_(i, k_ + t), from_real<T>(i == k_ + t ? 1 : 0));
  }

  /// Calls use(i, load(i)) for each tile of rows, with a few loads under way at once.
  template <class Load, class Use>
  BOTRYS_DEVICE void each_tile(int end, Load load, Use use) const {
    constexpr int at_once = Shared::on_chip ? 2 : 4;
    BOTRYS_ROLLED for (int first = k_; first < end; first += at_once * tile_size) {
      Operands loaded[at_once];
      BOTRYS_UNROLL for (int u = 0; u < at_once; ++u) {
        loaded[u] = load(smaller(first + u * tile_size, end - tile_size));
      }
      sync_warp();
      BOTRYS_UNROLL for (int u = 0; u < at_once; ++u) {
        if (first + u * tile_size < end) use(first + u * tile_size, loaded[u]);
      }
    }
  }

  /// entry(i) is row i of this lane's column, which has only zeros from `filled` on.
  template <class Entry>
  BOTRYS_DEVICE void transform(int j, int filled, Entry entry) const {
    const int lane = smem_.lane;
    const auto columns = [&](int i)
                             BOTRYS_INLINED { return Tile::of(entry(i + p_), entry(i + p_ + 1)); };
    Tile products{}, weights{};
    each_tile(
        filled,
        [&](int i) BOTRYS_INLINED {
          return Operands{columns(i),
                          Tile::of(conjugate(v(i + p_, g_)), conjugate(v(i + p_ + 1, g_)))};
        },
        [&](int, Operands tile)
            BOTRYS_INLINED { add_tile_product(products, tile.columns, tile.v, lane); });
    add_tile_product(weights, products, minus_t_, lane);
    each_tile(
        end_,
        [&](int i) BOTRYS_INLINED {
          return Operands{columns(i), Tile::of(v(i + g_, p_), v(i + g_, p_ + 1))};
        },
        [&](int i, Operands tile) BOTRYS_INLINED {
          add_tile_product(tile.columns, weights, tile.v, lane);
          smem_(i + p_, j + g_) = tile.columns.entry(0);
          smem_(i + p_ + 1, j + g_) = tile.columns.entry(1);
        });
  }

  const Shared& smem_;
  int k_, end_;
  int g_, p_;  ///< This lane has the entries p and p + 1 of line g of each tile.
  Tile minus_t_;
};

}  // namespace botrys::detail::gpu

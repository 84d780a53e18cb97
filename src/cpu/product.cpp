#include "cpu/product.hpp"

#include <array>

namespace botrys::detail::cpu {
namespace {

/// How a tile reads its left operand: a vector for each entry.
template <class T>
struct EntryPerVector {
  static constexpr int max_columns = is_complex<T> ? 2 : 4;
  static constexpr int max_rows = (vector_registers / parts<T> - 1) / (max_columns + 1);

  static BOTRYS_INLINE Wide<T> entry(const Wide<T>* row, Index k) { return row[k]; }
};

/// Or one lane of a vector, copied to all lanes.
template <class T>
struct EntryPerLane {
  static constexpr int max_columns = is_complex<T> || vector_registers < 32 ? 2 : 4;
  static constexpr int max_rows = 8;

  static BOTRYS_INLINE Wide<T> entry(const Wide<T>* row, Index k) {
    const auto* reals = reinterpret_cast<const RealOf<T>*>(row);
    if constexpr (is_complex<T>) {
      reals += k + (k & -width<T>);
      return {splat<Vector<T>>(reals[0]), splat<Vector<T>>(reals[width<T>])};
    } else {
      return splat<Vector<T>>(reals[k]);
    }
  }
};

template <class T, class Left>
struct Product {
  using W = Wide<T>;
  using Tile = void (*)(const W* a, const W* b, W* c, Index n, Index pitch);

  /// The tallest tile whose sums fit in registers beside a row of b and an entry of a.
  static constexpr int rows_for(int columns) {
    return smaller(Left::max_rows, (vector_registers / parts<T> - 1) / columns - 1);
  }

  template <int Rows, int Columns>
  static void tile(const W* a, const W* b, W* c, Index n, Index pitch) {
    W sums[Rows][Columns] = {};
    BOTRYS_ROLLED for (Index k = 0; k < n; ++k, b += pitch) {
      BOTRYS_UNROLL for (int i = 0; i < Rows; ++i) {
        const W left = Left::entry(a + i * pitch, k);
        BOTRYS_UNROLL for (int j = 0; j < Columns; ++j) sums[i][j] = add_product(sums[i][j], left, b[j]);
      }
    }
    BOTRYS_UNROLL for (int i = 0; i < Rows; ++i) {
      BOTRYS_UNROLL for (int j = 0; j < Columns; ++j) c[i * pitch + j] = sums[i][j];
    }
  }

  template <int... I>
  static constexpr std::array<Tile, sizeof...(I)> all_tiles(std::integer_sequence<int, I...>) {
    constexpr int rows = Left::max_rows;
    return {tile<smaller(I % rows + 1, rows_for(I / rows + 1)), I / rows + 1>...};
  }

  /// Tiles are made as equal as they can be, since a thin one cannot keep the pipeline full.
  static BOTRYS_INLINE void multiply(const W* a, const W* b, W* c, int n, int pitch,
                                     Prefetcher& prefetcher) {
    static constexpr auto tiles =
        all_tiles(std::make_integer_sequence<int, Left::max_rows * Left::max_columns>());
    const int wide = ceil_div(pitch, ceil_div(pitch, Left::max_columns));
    for (int j = 0; j < pitch; j += wide) {
      const int columns = smaller(wide, pitch - j);
      const int tall = ceil_div(n, ceil_div(n, rows_for(columns)));
      for (int i = 0; i < n; i += tall) {
        prefetcher.step(6);
        const Index row = Index{i} * pitch;
        tiles[(columns - 1) * Left::max_rows + smaller(tall, n - i) - 1](a + row, b + j, c + row + j, n, pitch);
      }
    }
  }
};

}  // namespace

template <class T>
void multiply_lanes(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, int n, Prefetcher& prefetcher) {
  Product<T, EntryPerVector<T>>::multiply(a, b, c, n, n, prefetcher);
}

template <class T>
void multiply_rows(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, int n, int pitch,
                   Prefetcher& prefetcher) {
  Product<T, EntryPerLane<T>>::multiply(a, b, c, n, pitch, prefetcher);
}

using W = Wide<BOTRYS_SCALAR>;
template void multiply_lanes<BOTRYS_SCALAR>(const W*, const W*, W*, int, Prefetcher&);
template void multiply_rows<BOTRYS_SCALAR>(const W*, const W*, W*, int, int, Prefetcher&);

}  // namespace botrys::detail::cpu

#include "backends/cpu/product.hpp"
#include "backends/cpu/tile.hpp"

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

template <class T, class Left, int Rows, int Columns>
void tile(const Wide<T>* a, const Wide<T>* b, Wide<T>* c, Index depth, Index lda, Index ld) {
  Wide<T> sums[Rows][Columns] = {};
  BOTRYS_ROLLED for (Index k = 0; k < depth; ++k, b += ld) {
    update_tile(
        sums, [&](int i) BOTRYS_INLINED { return Left::entry(a + i * lda, k); },
        [&](int j) BOTRYS_INLINED { return b[j]; });
  }
  each_in_tile(sums, [&](Wide<T> sum, int i, int j) BOTRYS_INLINED { c[i * ld + j] = sum; });
}

/// The tallest tile whose sums fit in registers beside a row of b and an entry of a.
template <class T, class Left>
constexpr int most_rows(int columns) {
  return smaller(Left::max_rows, (vector_registers / parts<T> - 1) / columns - 1);
}

template <class T, class Left>
typename Product<T>::Tile tile_of(int rows, int columns) {
  constexpr int most = Left::max_rows;
  static constexpr auto tiles = []<int... I>(std::integer_sequence<int, I...>) {
    return std::array{
        tile<T, Left, smaller(I % most + 1, most_rows<T, Left>(I / most + 1)), I / most + 1>...};
  }
  (std::make_integer_sequence<int, most * Left::max_columns>());
  return tiles[(columns - 1) * most + rows - 1];
}

}  // namespace

/// Tiles are made as equal as they can be, since a thin one cannot keep the pipeline full.
template <class T>
template <class Left>
Product<T> Product<T>::with(int rows, int ld, int depth, int lda) {
  Product product;
  product.rows_ = rows;
  product.depth_ = depth;
  product.lda_ = lda;
  product.ld_ = ld;
  const int wide = product.wide_ = ceil_div(ld, ceil_div(ld, Left::max_columns));
  const int tall = product.tall_ = ceil_div(rows, ceil_div(rows, most_rows<T, Left>(wide)));
  product.lines_ = std::is_same_v<Left, EntryPerLane<T>> ? 6 : lines_for<T>(tall * wide) * 2;
  for (const int down : {0, 1}) {
    for (const int across : {0, 1}) {
      product.tiles_[down][across] = tile_of<T, Left>(down == 1 ? (rows - 1) % tall + 1 : tall,
                                                      across == 1 ? (ld - 1) % wide + 1 : wide);
    }
  }
  return product;
}

template <class T>
Product<T> Product<T>::in_lanes(int rows, int columns, int depth) {
  return with<EntryPerVector<T>>(rows, columns, depth, depth);
}

template <class T>
Product<T> Product<T>::by_rows(int n) {
  const int ld = ceil_div(n, width<T>);
  return with<EntryPerLane<T>>(n, ld, n, ld);
}

template <class T>
void Product<T>::operator()(const Wide<T>* a, const Wide<T>* b, Wide<T>* c,
                            Prefetcher& prefetcher) const {
  for (Index j = 0; j < ld_; j += wide_) {
    for (Index i = 0; i < rows_; i += tall_) {
      prefetcher.step(lines_);
      tiles_[i + tall_ >= rows_][j + wide_ >= ld_](a + i * lda_, b + j, c + i * ld_ + j, depth_,
                                                   lda_, ld_);
    }
  }
}

template class Product<BOTRYS_SCALAR>;

}  // namespace botrys::detail::cpu

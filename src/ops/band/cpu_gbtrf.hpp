// Interleaved gbtrf: the factors of a group of bands, one in each SIMD lane. It can also load the
// caller's.
#pragma once

#include <botrys/detail/band/gbtrf.hpp>
#include <botrys/detail/band/signs.hpp>

#include "backends/cpu/interleaved_loader.hpp"
#include "ops/band/problem.hpp"
#include "ops/lu/cpu_getrf_interleaved.hpp"

namespace botrys::detail::cpu {

/// Divides by multiplying with a reciprocal, and notes the lanes in which that is not safe.
template <class T>
struct ByReciprocal {
  PivotRange<Wide<T>> range;

  BOTRYS_INLINE Wide<T> inverse(Wide<T> pivot) { return invert_diagonal<T>(pivot, false, range); }

  BOTRYS_INLINE auto operator()(Wide<T> pivot) {
    return [factor = inverse(pivot)](Wide<T> x) BOTRYS_INLINED { return x * factor; };
  }
};

/// Some diagonals of the caller's bands, in lanes.
template <class T>
class InterleavedDiagonals {
 public:
  /// The first or the last place of each may be one that must not be read.
  InterleavedDiagonals(Arena& arena, Matrices<const T> source, int rows, int n, bool skips_first,
                       bool skips_last)
      : source_(source.from_column(skips_first ? 1 : 0)),
        first_(skips_first ? rows : 0),
        rows_(rows),
        lanes_(arena.take<Wide<T>>(Index{rows} * n)),
        empty_(rows == 0 || n - int{skips_first} - int{skips_last} <= 0),
        loader_(arena, source, empty_ ? 0 : rows,
                empty_ ? 0 : n - int{skips_first} - int{skips_last}, {1, rows, 0}) {}

  Matrices<const Wide<T>> load(const Pack& pack) const {
    if (!empty_) loader_.load(source_, pack, lanes_ + first_);
    return {lanes_, 0, 0, 1, rows_};
  }

  void prefetch(Prefetcher& prefetcher, Member next) const {
    if (!empty_) loader_.prefetch(prefetcher, source_[next].data, width<T>);
  }

 private:
  Matrices<const T> source_;
  int first_, rows_;
  Wide<T>* lanes_;
  bool empty_;
  InterleavedLoader<T> loader_;
};

template <class T>
class InterleavedGbtrf {
  using W = Wide<T>;
  using Rows = IntOf<Vector<T>>;

 public:
  InterleavedGbtrf(Arena& arena, const Band<T>& band, BandShape shape)
      : band_(band),
        shape_(shape),
        upper_(arena, band.upper, band.above, goes_straight(band) ? 0 : band.n,
               !band.periodic && !band.by_rows, !band.periodic && band.by_rows),
        diagonal_(arena, band.diagonal, 1, goes_straight(band) ? 0 : band.n, false, false),
        lower_(arena, band.lower, band.below, goes_straight(band) ? 0 : band.n,
               !band.periodic && band.by_rows, !band.periodic && !band.by_rows),
        straight_(arena, band.upper, band.by_rows ? 0 : band.below + band.above + 1, band.n,
                  layout()),
        storage_{arena.take<W>(Index{shape.rows()} * shape.n), 1, shape.rows()},
        pivots_{arena.take<Rows>(shape.n), 1, 0} {}

  Matrix<W> storage() const { return storage_; }
  Matrix<Rows> pivots() const { return pivots_; }
  InterleavedLayout layout() const { return {1, shape_.rows(), 0}; }

  void prefetch(Prefetcher& prefetcher, Member next) const {
    if (band_.by_rows) {
      for (const auto* diagonals : {&upper_, &diagonal_, &lower_})
        diagonals->prefetch(prefetcher, next);
    } else {
      straight_.prefetch(prefetcher, band_.upper[next].data, width<T>);
    }
  }

  /// Returns the lanes whose factors are doubtful.
  [[gnu::flatten]] unsigned factor(const Pack& pack, bool pivoting, Prefetcher& prefetcher) const {
    if (goes_straight(band_)) {
      load_straight(pack);
    } else {
      const Band<W> band{upper_.load(pack), diagonal_.load(pack), lower_.load(pack), band_.n,
                         band_.below,       band_.above,          band_.by_rows,     band_.periodic,
                         band_.transposed,  band_.conjugated};
      spread_band(SerialTeam{}, band, {0, 0}, shape_, storage_);
    }
    const Rows largest = largest_in_band(SerialTeam{}, shape_, storage_, pivoting);
    ByReciprocal<T> by;
    BandSteps all{0, shape_.n};
    gbtrf(PrefetchingTeam{{}, prefetcher, lines_for<T>(shape_.reach() / 3 + 1)}, shape_, storage_,
          pivots_, pivoting, by, all);
    return lane_bits(band_is_doubtful(SerialTeam{}, shape_, storage_, pivots_, largest));
  }

  /// Takes the caller's pivots, and returns the lanes with one out of range.
  unsigned take_pivots(const Matrices<const int>& prefactored, const Pack& pack) const {
    const int n = shape_.n;
    for (int l = 0; l < width<T>; ++l) {
      const Matrix<const int> own = prefactored[pack[l]];
      for (int j = 0; j < n; ++j) pivots_.data[j][l] = own(j, 0);
    }
    MaskOf<Vector<T>> bad{};
    for (int j = 0; j < n; ++j) {
      const auto valid =
          (pivots_.data[j] > j) & (pivots_.data[j] <= smaller(n, j + 1 + shape_.below));
      pivots_.data[j] = select(valid, pivots_.data[j], Rows{} + (j + 1));
      bad |= !valid;
    }
    return lane_bits(bad);
  }

 private:
  /// A band that needs no rearranging goes straight into the storage of its factors.
  static bool goes_straight(const Band<T>& band) {
    return !band.by_rows && !band.periodic && !band.transposed;
  }

  BOTRYS_INLINE void load_straight(const Pack& pack) const {
    const int n = shape_.n, main = shape_.reach();
    straight_.load(band_.upper, pack, storage_.data + shape_.below);
    for (int j = 0; j < n; ++j) {
      const int first = larger(shape_.below, main - j), end = smaller(main + n - j, shape_.rows());
      const auto clear = [&](Index row) BOTRYS_INLINED { storage_(row, j) = W{}; };
      SerialTeam{}.each(first, clear);
      SerialTeam{}.each(shape_.rows() - end, [&](Index row) BOTRYS_INLINED { clear(end + row); });
    }
  }

  const Band<T>& band_;
  BandShape shape_;
  InterleavedDiagonals<T> upper_, diagonal_, lower_;
  InterleavedLoader<T> straight_;
  Matrix<W> storage_;
  Matrix<Rows> pivots_;
};

}  // namespace botrys::detail::cpu

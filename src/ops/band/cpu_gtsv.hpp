// tridiagonal_solve (gtsv) with one right-hand side on the CPU, with one system in each SIMD lane.
// The forward substitution is fused with the elimination, so no multiplier is kept. It rounds as
// band/gbtrf.hpp does, and doubts as band/signs.hpp does.
#pragma once

#include "ops/band/cpu_gbtrf.hpp"

namespace botrys::detail::cpu {

template <class T>
class InterleavedGtsv {
  using W = Wide<T>;
  static constexpr int w = width<T>;

  /// A row of the system. It gives way to that of U: the reciprocal of its pivot, and what follows.
  struct Row {
    W below, diagonal, above, rhs;
  };

 public:
  InterleavedGtsv(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.shape.n),
        // Entry (j + 1, j) is the j-th of `below_`, and (j, j + 1) of `above_`.
        below_(off_diagonal(problem.a, !problem.a.transposed)),
        above_(off_diagonal(problem.a, problem.a.transposed)),
        size_(pack_size<T>(sizeof(T) * (problem.b.interleaved() ? 4 : 1) * n_,
                           problem.b.interleaved())),
        layout_{4, 0, 4 * (n_ | 1)},
        rows_(arena.take<Row>(size_ / w * (n_ | 1))),
        loaders_{{arena, below_, n_ - 1, 1, layout_},
                 {arena, problem.a.diagonal.transposed(), n_, 1, layout_},
                 {arena, above_, n_ - 1, 1, layout_},
                 {arena, problem.b, n_, 1, layout_},
                 {arena, problem.x, n_, 1, layout_}},

        contiguous_(below_.row_stride == 1 && above_.row_stride == 1 &&
                    problem.a.diagonal.column_stride == 1 && problem.b.row_stride == 1) {}

  int items_in_step() const { return size_; }

  void run(ItemRange items) {
    const Matrices<const T> operands[] = {below_, problem_.a.diagonal.transposed(), above_,
                                          problem_.b, problem_.x.read_only()};
    const auto queue = [&](Member next) {
      for (int i = 0; i < 5; ++i) loaders_[i].prefetch(prefetcher_, operands[i][next].data, size_);
    };
    for_each_pack(problem_.batch, items, size_, prefetcher_, queue, [&](Index first, int count) {
      Pack pack(problem_.batch, first, count, 0);
      W* const starts[] = {&rows_[1].below, &rows_->diagonal, &rows_->above, &rows_->rhs};
      const bool streams = contiguous_ && pack.consecutive() && count == size_;
      for (int i = 0; i < 4 && !streams; ++i) loaders_[i].load(operands[i], pack, starts[i]);
      Slots failed = 0;
      for (int g = 0; g < pack.groups<T>(); ++g) {
        const auto fetch = [&](int row) BOTRYS_INLINED {
          if (!streams) return;
          BOTRYS_ROLLED for (int i = 0; i < 4; ++i) {
            load_square(operands[i], pack[g * w], row, n_ - row - (i % 2 == 0 ? 1 : 0),
                        starts[i] + 4 * (g * (n_ | 1) + row));
          }
        };
        failed |= Slots{solve(rows_ + g * (n_ | 1), fetch)} << (g * w);
      }
      pack.report_success(problem_.info);
      pack.doubt(problem_.doubts, failed);
      loaders_[4].store(&rows_->rhs, pack, problem_.x);
    });
  }

 private:
  static Matrices<const T> off_diagonal(const Band<T>& a, bool lower) {
    return (lower ? a.lower : a.upper).from_column(lower == a.by_rows ? 1 : 0).transposed();
  }

  /// Up to `w` rows of one operand, for the `w` members from `first` on.
  static BOTRYS_INLINE void load_square(const Matrices<const T>& from, Member first, int row,
                                        int count, W* to) {
    const T* line = from[first].data + row;
    W lines[w];
    if (count >= w) {
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
        lines[l] = load_wide(line + l * from.inner_stride, w);
      }
    } else {
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
        lines[l] = load_wide(line + l * from.inner_stride, larger(count, 0));
      }
    }
    transpose(lines);
    BOTRYS_UNROLL for (int t = 0; t < w; ++t) {
      if (t < count) to[4 * t] = lines[t];
    }
  }

  /// Returns the lanes that cannot be trusted. fetch(row) brings in the `w` rows from that one on,
  /// unless they are there. The processor does that while each row waits for the division before
  /// it.
  template <class Fetch>
  unsigned solve(Row* rows, Fetch fetch) {
    const int n = n_;
    const auto read = [rows, conjugated = problem_.a.conjugated](int j) BOTRYS_INLINED {
      return Row{conjugate_if(conjugated, rows[j].below),
                 conjugate_if(conjugated, rows[j].diagonal),
                 conjugate_if(conjugated, rows[j].above), rows[j].rhs};
    };
    fetch(0);
    rows[n - 1].above = W{};
    Row own = read(0);
    ByReciprocal<T> by;
    const BandCancellation<RealOf<T>> small(n);
    // The largest products that were subtracted from own.diagonal and own.above, and the last of
    // those from own.diagonal, times small.of_row.
    Vector<T> in_diagonal{}, in_above{}, last{};
    MaskOf<Vector<T>> cancelled{};
    BOTRYS_ROLLED for (int j = 1; j < n; ++j) {
      if (j % w == w / 2) fetch(j + w / 2);
      prefetcher_.step(lines_for<T>(4));
      const Row next = read(j);
      const auto interchanges = size(next.below) > size(own.diagonal);
      const Row u{by.inverse(select(interchanges, next.below, own.diagonal)),
                  select(interchanges, next.diagonal, own.above),
                  select(interchanges, next.above, W{}), select(interchanges, next.rhs, own.rhs)};
      const W multiplier = select(interchanges, own.diagonal, next.below) * u.below;
      const Vector<T> l = size(multiplier), pivot = larger(size(next.below), size(own.diagonal));
      cancelled |= select(interchanges, l * pivot < last, pivot < small.of_pivot * in_diagonal);
      in_diagonal = larger(select(interchanges, in_above, Vector<T>{}), l * size(u.diagonal));
      in_above = l * size(u.above);
      last = l * (small.of_row * size(u.diagonal));
      own.diagonal =
          subtract_product(select(interchanges, own.above, next.diagonal), multiplier, u.diagonal);
      own.above = subtract_product(select(interchanges, W{}, next.above), multiplier, u.above);
      own.rhs = subtract_product(select(interchanges, own.rhs, next.rhs), multiplier, u.rhs);
      rows[j - 1] = u;
    }
    W nearest = rows[n - 1].rhs = own.rhs * by.inverse(own.diagonal), second{};
    BOTRYS_ROLLED for (int j = n - 2; j >= 0; --j) {
      prefetcher_.step(lines_for<T>(2));
      Row& u = rows[j];
      u.rhs =
          subtract_product(subtract_product(u.rhs, u.above, second), u.diagonal, nearest) * u.below;
      second = std::exchange(nearest, u.rhs);
    }
    cancelled |= size(own.diagonal) < small.of_pivot * in_diagonal;
    return by.range.unsafe_lanes() | lane_bits(cancelled | !is_finite(nearest));
  }

  const BandSolveProblem<T>& problem_;
  int n_;
  Matrices<const T> below_, above_;
  int size_;
  InterleavedLayout layout_;
  Row* rows_;
  InterleavedLoader<T> loaders_[5];

  bool contiguous_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

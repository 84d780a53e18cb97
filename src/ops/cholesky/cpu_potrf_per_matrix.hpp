// Left-looking potrf on one matrix after another, with SIMD down the columns of a copy. Each tile
// is brought up to date once, in registers. What lies above the diagonal reaches no result.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/lu/signs.hpp>

#include "backends/cpu/copies.hpp"
#include "backends/cpu/pack.hpp"
#include "backends/cpu/tile.hpp"
#include "ops/cholesky/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class PerMatrixPotrf {
  using W = Wide<T>;
  static constexpr int w = width<T>;
  /// The columns and the vectors of a tile.
  static constexpr int wide = smaller(w, 4), tall = vector_registers / 8 / parts<T>;

 public:
  PerMatrixPotrf(const CholeskyProblem<T>& problem, Arena& arena)
      : problem_(problem),
        side_(round_up(problem.n, w)),
        l_{arena.take<T>(side_ * (side_ + w)), 1, (side_ / w | 1) * w} {}

  static int items_in_step() { return 1; }

  void run(ItemRange items) {
    const int n = problem_.n;
    const auto queue = [&](Member next) { prefetcher_.add_members(problem_.a, next, 1, n * n); };
    std::memset(l_.data, 0, sizeof(T) * side_ * l_.column_stride);
    for_each_pack(problem_.batch, items, 1, prefetcher_, queue, [&](Index item, int /*count*/) {
      const Member member = problem_.batch.member(item, 0);
      if (!member) return;
      copy(problem_.a[member], l_, n, lower_triangle);
      if (!factor() || cholesky_is_doubtful(SerialTeam{}, problem_.a[member], l_, n))
        return problem_.doubts.raise(member);
      copy(l_.read_only(), problem_.l[member], n, lower_triangle);
      report(problem_.info, member, status::success);
    });
  }

 private:
  /// Any entry that is not finite reaches the diagonal.
  bool factor() {
    positive_ = true;
    for (int j = 0; j < problem_.n && positive_; j += wide) {
      int i = j / w * w;
      finish<1, true>(i, j);
      for (i += w; i + tall * w <= side_; i += tall * w) finish<tall, false>(i, j);
      for (; tall > 2 && i + 2 * w <= side_; i += 2 * w) finish<2, false>(i, j);
      if (i < side_) finish<1, false>(i, j);
    }
    return positive_;
  }

  /// The tile at (i, j). That on the diagonal finds the inverses for those below it.
  template <int Vectors, bool OnDiagonal>
  BOTRYS_INLINE void finish(int i, int j) {
    const Matrix<T> l{l_.data, 1, l_.column_stride};
    const auto each_vector = [](auto f) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int v = 0; v < Vectors; ++v) f(v);
    };
    W sums[wide][Vectors];
    const auto factor = [&](int c, int q)
                            BOTRYS_INLINED { return conjugate(convert<W>(l(j + c, q))); };
    prefetcher_.step(lines_for<T>(2 * wide * Vectors));
    each_in_tile(sums, [&](W& sum, int c, int v)
                           BOTRYS_INLINED { sum = load_wide(&l(i + v * w, j + c), w); });
    BOTRYS_ROLLED for (int q = 0; q < j; ++q) {
      update_tile(
          sums, [&](int c) BOTRYS_INLINED { return factor(c, q); },
          [&](int v) BOTRYS_INLINED { return load_wide(&l(i + v * w, q), w); },
          [](W sum, W in_row, W column)
              BOTRYS_INLINED { return subtract_product(sum, column, in_row); });
    }
    BOTRYS_UNROLL for (int c = 0; c < wide; ++c) {
      if (OnDiagonal && j + c == problem_.n) return;
      BOTRYS_UNROLL for (int q = 0; q < c; ++q) {
        each_vector([&](int v) BOTRYS_INLINED {
          sums[c][v] = subtract_product(sums[c][v], sums[q][v], factor(c, j + q));
        });
      }
      RealOf<T> root = 0;
      if constexpr (OnDiagonal) {
        root = std::sqrt(real_part(lane(sums[c][0], j + c - i)));
        inverses_[c] = 1 / root;
        positive_ &= root > 0 && inverses_[c] > 0;
      }
      each_vector([&](int v) BOTRYS_INLINED {
        store_wide(&l(i + v * w, j + c), sums[c][v] = scaled(inverses_[c], sums[c][v]), w);
      });
      if (OnDiagonal) l(j + c, j + c) = from_real<T>(root);
    }
  }

  const CholeskyProblem<T>& problem_;
  int side_;
  Matrix<T> l_;
  RealOf<T> inverses_[wide] = {};
  bool positive_ = true;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

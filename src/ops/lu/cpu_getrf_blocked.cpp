// Interleaved getrf, blocked, for any n. A panel of columns is factored, and then applied to later
// ones with its rows of U in registers. Interchanges reach back only to the start of the panel. The
// columns are taken in strips that stay in the first-level cache, while the earlier panels stream
// past.
#include "backends/cpu/panels.hpp"
#include "ops/lu/cpu_getrf_interleaved.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T>
struct BlockedLu {
  using W = Wide<T>;
  using Rows = typename InterleavedGetrf<T>::Rows;

  /// Factors the K columns from k on, and updates those to their right, up to `end`.
  template <int K>
  static BOTRYS_INLINE void factor_panel(W* a, Rows* pivots, W* diagonal, int n, Index ld, int k,
                                         int end, Prefetcher& prefetcher) {
    W* panel = a + k * ld;
    W inverse{};
    BOTRYS_UNROLL for (int t = 0; t < K; ++t) {
      // One pass scales the column before, brings this one up to date, and searches it.
      W* column = panel + t * ld;
      W u[K];
      BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
        W entry = column[k + q];
        BOTRYS_UNROLL for (int p = 0; p < q; ++p) {
          entry = subtract_product(entry, panel[p * ld + k + q], u[p]);
        }
        column[k + q] = u[q] = entry;
      }
      const auto catch_up = [&](Index i) BOTRYS_INLINED {
        W entry = column[i];
        if (t == 0) return entry;
        column[i - ld] = column[i - ld] * inverse;
        BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
          entry = subtract_product(entry, panel[q * ld + i], u[q]);
        }
        return column[i] = entry;
      };
      Rows row = Rows{} + (k + t);
      PivotSearch<Wide<T>> search(row, catch_up(k + t));
      BOTRYS_ROLLED for (Index i = k + t + 1; i < n; ++i) search.consider(row += 1, catch_up(i));

      inverse = search.inverse();
      pivots[k + t] = search.row;
      diagonal[k + t] = search.pivot;
      prefetcher.step(lines_for<T>(n - k + 4));
      laswp(panel, a + end * ld, ld, k + t, pivots[k + t]);
      column[k + t] = inverse;
    }
    W* last = panel + (K - 1) * ld;
    BOTRYS_ROLLED for (Index i = k + K; i < n; ++i) last[i] = last[i] * inverse;
    in_pieces<update_width<W>>(k + K, end, [&](auto wide, int j) BOTRYS_INLINED {
      prefetcher.step(lines_for<T>(4 * wide));
      apply_panel<K, wide>(panel, true, a + j * ld, ld, n, k);
    });
  }

  /// Applies the panel at k, with its interchanges, to other columns.
  template <int K>
  static BOTRYS_INLINE void apply_factored(const W* lu, const Rows* pivots, int n, Index ld, int k,
                                           W* c, int columns) {
    for (int t = k; t < k + K; ++t) laswp(c, c + columns * ld, ld, t, pivots[t]);
    in_pieces<update_width<W>>(0, columns, [&](auto wide, int j) BOTRYS_INLINED {
      apply_panel<K, wide>(lu + k * ld, true, c + j * ld, ld, n, k);
    });
  }

  static unsigned factor(W* a, Rows* pivots, W* diagonal, int n, int ld, Prefetcher& prefetcher) {
    Vector<T> largest[4] = {};  // chains that overlap in the pipeline
    BOTRYS_ROLLED for (int j = 0; j < n; ++j) {
      const W* column = a + j * ld;
      in_pieces<4>(0, n, [&](auto rows, int i) BOTRYS_INLINED {
        BOTRYS_UNROLL for (int r = 0; r < decltype(rows)::value; ++r) {
          largest[r] = larger(largest[r], size(column[i + r]));
        }
      });
    }

    in_strips<W>(n, [&](int first, int end) BOTRYS_INLINED {
      BOTRYS_ROLLED for (int k = 0; k < first; k += panel_width) {
        prefetcher.step(lines_for<T>(3 * (end - first)));
        apply_factored<panel_width>(a, pivots, n, ld, k, a + first * ld, end - first);
      }
      in_pieces<panel_width>(first, end, [&](auto panel, int k) BOTRYS_INLINED {
        factor_panel<panel>(a, pivots, diagonal, n, ld, k, end, prefetcher);
      });
    });
    return doubtful_lanes<T>(
        a, pivots, diagonal, n, ld, panel_width,
        binade(larger(larger(largest[0], largest[1]), larger(largest[2], largest[3]))));
  }

  static void solve(const W* lu, const Rows* pivots, int n, int ld, W* b, int columns) {
    in_pieces<panel_width>(0, n, [&](auto panel, int k) BOTRYS_INLINED {
      apply_factored<panel>(lu, pivots, n, ld, k, b, columns);
    });
    trsm<-1>(lu, false, n, ld, b, columns, NoProgress{});
  }

  static void complete_interchanges(W* lu, const Rows* pivots, int n, int ld) {
    in_pieces<panel_width>(0, n, [&](int panel, int k) {
      for (int t = k; t < k + panel && k > 0; ++t) laswp(lu, lu + k * ld, ld, t, pivots[t]);
    });
  }
};

}  // namespace

template <class T>
unsigned doubtful_lanes(const Wide<T>* a, const IntOf<Vector<T>>* pivots, const Wide<T>* diagonal,
                        int n, int ld, int panel, IntOf<Vector<T>> largest) {
  IntOf<Vector<T>> scales[tuning::cpu_per_matrix_lu_from];
  const auto lu = [=](Index i, Index j)
                      BOTRYS_INLINED { return i == j ? diagonal[i] : a[j * ld + i]; };
  const auto interchange = [&](int k) {
    const int steps = k >= n / panel * panel ? 1 : k % panel == 0 ? panel : 0;
    auto* reals = reinterpret_cast<Vector<T>*>(scales);
    for (int t = k; t < k + steps; ++t) laswp(reals, reals + 1, 1, t, pivots[t]);
  };
  return lane_bits(lu_is_doubtful(SerialTeam{}, lu, n, largest, scales, interchange));
}

template <class T>
InterleavedGetrf<T> blocked_lu() {
  return {BlockedLu<T>::factor, BlockedLu<T>::solve, BlockedLu<T>::complete_interchanges};
}

template InterleavedGetrf<BOTRYS_SCALAR> blocked_lu();
template unsigned doubtful_lanes<BOTRYS_SCALAR>(const Wide<BOTRYS_SCALAR>*,
                                                const IntOf<Vector<BOTRYS_SCALAR>>*,
                                                const Wide<BOTRYS_SCALAR>*, int, int, int,
                                                IntOf<Vector<BOTRYS_SCALAR>>);

}  // namespace botrys::detail::cpu

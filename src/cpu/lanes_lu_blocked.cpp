// Blocked, right-looking LU in lanes, for any n. A panel of columns is factored, and then applied
// to the rest with its rows of U in registers. Exchanges reach back only to the start of the panel.
#include "cpu/lanes_lu.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T>
struct BlockedLu {
  using W = Wide<T>;
  using Rows = typename LanesLu<T>::Rows;

  static constexpr int panel_width = 4;
  /// How many columns are updated at once: their part of U takes half of the registers.
  static constexpr int update_width = vector_registers / (2 * panel_width * parts<T>);

  /// In the columns [column, end), exchanges row k with each lane's pivot row. It visits only rows
  /// that some lane names; a row named twice is written twice, with the same values.
  [[gnu::noinline]] static void exchange_rows(W* column, const W* end, Index pitch, int k,
                                              const Rows& pivot_row) {
    if (!any(pivot_row != k)) return;
    Index rows[width<T>];
    Rows chosen[width<T>];
    BOTRYS_UNROLL for (int l = 0; l < width<T>; ++l) {
      rows[l] = pivot_row[l];
      chosen[l] = pivot_row == pivot_row[l];
    }
    // As bit operations, since the masks outnumber the mask registers.
    const auto blend = [](Rows mask, Vector<T> yes, Vector<T> no) BOTRYS_LAMBDA {
      using L = Lanes<Vector<T>>;
      return L::from_bits((L::to_bits(yes) & mask) | (L::to_bits(no) & ~mask));
    };
    BOTRYS_ROLLED for (; column < end; column += pitch) {
      BOTRYS_ROLLED for (int part = 0; part < parts<T>; ++part) {
        auto* reals = reinterpret_cast<Vector<T>*>(column) + part;
        const Vector<T> top = reals[k * parts<T>];
        Vector<T> u = top, old[width<T>];
        BOTRYS_UNROLL for (int l = 0; l < width<T>; ++l) {
          old[l] = reals[rows[l] * parts<T>];
          u = blend(chosen[l], old[l], u);
        }
        BOTRYS_UNROLL for (int l = 0; l < width<T>; ++l) {
          reals[rows[l] * parts<T>] = blend(chosen[l], top, old[l]);
        }
        reals[k * parts<T>] = u;
      }
    }
  }

  /// Applies the K factored columns at `panel`, whose diagonal starts in row k, to J columns.
  template <int K, int J>
  static BOTRYS_INLINE void update(const W* panel, W* c, Index pitch, int n, int k) {
    W u[J][K];
    BOTRYS_UNROLL for (int j = 0; j < J; ++j) {
      BOTRYS_UNROLL for (int t = 0; t < K; ++t) {
        W entry = c[j * pitch + k + t];
        BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
          entry = subtract_product(entry, panel[q * pitch + k + t], u[j][q]);
        }
        c[j * pitch + k + t] = u[j][t] = entry;
      }
    }
    BOTRYS_ROLLED for (Index i = k + K; i < n; ++i) {
      W l[K];
      BOTRYS_UNROLL for (int t = 0; t < K; ++t) l[t] = panel[t * pitch + i];
      BOTRYS_UNROLL for (int j = 0; j < J; ++j) {
        W entry = c[j * pitch + i];
        BOTRYS_UNROLL for (int t = 0; t < K; ++t) entry = subtract_product(entry, l[t], u[j][t]);
        c[j * pitch + i] = entry;
      }
    }
  }

  template <int K, class Between>
  static BOTRYS_INLINE void update_columns(const W* panel, W* c, int columns, Index pitch, int n,
                                           int k, Between between) {
    BOTRYS_ROLLED for (; columns >= update_width;
                       columns -= update_width, c += update_width * pitch) {
      between();
      update<K, update_width>(panel, c, pitch, n, k);
    }
    BOTRYS_ROLLED for (; columns > 0; --columns, c += pitch) update<K, 1>(panel, c, pitch, n, k);
  }

  /// Factors the K columns from k on, and updates all that is to their right.
  template <int K>
  static BOTRYS_INLINE void factor_panel(W* a, Rows* pivots, int n, Index pitch, int k,
                                         PivotRange<T>& range, Prefetcher& prefetcher) {
    W* panel = a + k * pitch;
    W inverse{};
    BOTRYS_UNROLL for (int t = 0; t < K; ++t) {
      // One pass scales the column before, brings this one up to date, and searches it.
      W* column = panel + t * pitch;
      W u[K];
      BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
        W entry = column[k + q];
        BOTRYS_UNROLL for (int p = 0; p < q; ++p) {
          entry = subtract_product(entry, panel[p * pitch + k + q], u[p]);
        }
        column[k + q] = u[q] = entry;
      }
      const auto catch_up = [&](Index i) BOTRYS_LAMBDA {
        W entry = column[i];
        if (t == 0) return entry;
        column[i - pitch] = column[i - pitch] * inverse;
        BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
          entry = subtract_product(entry, panel[q * pitch + i], u[q]);
        }
        return column[i] = entry;
      };
      Rows row = Rows{} + (k + t);
      PivotSearch<T> search(row, catch_up(k + t));
      BOTRYS_ROLLED for (Index i = k + t + 1; i < n; ++i) search.consider(row += 1, catch_up(i));
      range.include(search);
      inverse = search.inverse();
      pivots[k + t] = search.row;
      prefetcher.step(lines_for<T>(n - k + 4));
      exchange_rows(panel, a + n * pitch, pitch, k + t, pivots[k + t]);
      column[k + t] = inverse;
    }
    W* last = panel + (K - 1) * pitch;
    BOTRYS_ROLLED for (Index i = k + K; i < n; ++i) last[i] = last[i] * inverse;
    update_columns<K>(panel, last + pitch, n - k - K, pitch, n, k,
                      [&]() BOTRYS_LAMBDA { prefetcher.step(lines_for<T>(16)); });
  }

  /// Calls f(width, k) for each panel, with the width as a constant.
  template <class F>
  static BOTRYS_INLINE void for_each_panel(int n, F f) {
    int k = 0;
    BOTRYS_ROLLED for (; k + panel_width <= n; k += panel_width) {
      f(std::integral_constant<int, panel_width>{}, k);
    }
    BOTRYS_ROLLED for (; k < n; ++k) f(std::integral_constant<int, 1>{}, k);
  }

  static unsigned factor(W* a, Rows* pivots, int n, int pitch, Prefetcher& prefetcher) {
    PivotRange<T> range;
    for_each_panel(n, [&](auto panel, int k) BOTRYS_LAMBDA {
      factor_panel<panel>(a, pivots, n, pitch, k, range, prefetcher);
    });
    return range.odd_lanes();
  }

  static void solve(const W* lu, const Rows* pivots, int n, int pitch, W* b, int columns) {
    const W* end = b + Index{columns} * pitch;
    for_each_panel(n, [&](auto panel, int k) BOTRYS_LAMBDA {
      const int last = k + panel;
      BOTRYS_ROLLED for (int t = k; t < last; ++t) exchange_rows(b, end, pitch, t, pivots[t]);
      update_columns<panel>(lu + Index{k} * pitch, b, columns, pitch, n, k, [] {});
    });
    for (; b < end; b += pitch) {
      int k = n;
      BOTRYS_ROLLED for (; k >= panel_width; k -= panel_width) {
        back_substitute<panel_width>(lu, pitch, k - panel_width, b);
      }
      BOTRYS_ROLLED for (; k > 0; --k) back_substitute<1>(lu, pitch, k - 1, b);
    }
  }

  /// Finishes the K unknowns from k on, and takes them out of the rows above.
  template <int K>
  static BOTRYS_INLINE void back_substitute(const W* lu, Index pitch, int k, W* b) {
    const W* panel = lu + k * pitch;
    W x[K];
    BOTRYS_UNROLL for (int t = K - 1; t >= 0; --t) {
      W entry = b[k + t];
      BOTRYS_UNROLL for (int q = K - 1; q > t; --q) {
        entry = subtract_product(entry, panel[q * pitch + k + t], x[q]);
      }
      b[k + t] = x[t] = entry * panel[t * pitch + k + t];
    }
    BOTRYS_ROLLED for (Index i = k - 1; i >= 0; --i) {
      W entry = b[i];
      BOTRYS_UNROLL for (int t = K - 1; t >= 0; --t) {
        entry = subtract_product(entry, panel[t * pitch + i], x[t]);
      }
      b[i] = entry;
    }
  }
};

}  // namespace

template <class T>
LanesLu<T> blocked_lu() {
  return {BlockedLu<T>::factor, BlockedLu<T>::solve};
}

template LanesLu<BOTRYS_SCALAR> blocked_lu();

}  // namespace botrys::detail::cpu

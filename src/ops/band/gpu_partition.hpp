// A tridiagonal system, cut into segments that are eliminated side by side.
//
// The rows [s, e) touch the unknowns s - 1 to e. No other row touches those strictly between s and
// e - 1, so they can be eliminated with partial pivoting, which leaves two rows in the four at the
// interfaces. Two such segments merge into one in the same way. All this is ordinary elimination
// with the columns in another order, so unlike cyclic reduction it needs no dominant diagonal. The
// two ends of a periodic system are simply the same interface.
//
// Each row has a scale: the binade of the largest term that was subtracted from it. A pivot that is
// `limit` binades below its row's scale is doubtful (see lu/signs.hpp).
#pragma once

#include <botrys/detail/gpu/division.hpp>
#include "backends/gpu/intrinsics.hpp"

namespace botrys::detail::gpu {

/// Unknowns s - 1 and s.
template <class T>
struct Interface {
  T before, after;
};

/// Two rows, each with the coefficients of the left interface, of the right, and its right-hand
/// side, and then their scales. Once merged into its left neighbour, it holds the two pivot rows
/// instead.
template <class T>
struct Segment {
  using Bits = Lanes<RealOf<T>>;

  T entries[11];

  BOTRYS_DEVICE int scale(int row) const {
    return static_cast<int>(Bits::to_bits(real_part(entries[10])) >> 16 * row & 0xffff);
  }
  BOTRYS_DEVICE void set_scales(int first, int second) {
    entries[10] = from_real<T>(Bits::from_bits(first | second << 16));
  }
};

/// Moves the row with the largest entry in column K to place K, divides it by that entry, and
/// eliminates below it. A pivot that is doubtful or out of the safe range turns all to NaN.
template <int K, class T, int Rows, int Columns>
BOTRYS_DEVICE void eliminate_column(T (&rows)[Rows][Columns], int (&scales)[Rows], int limit) {
  constexpr int one = Format<RealOf<T>>::bias;
  BOTRYS_UNROLL for (int r = K + 1; r < Rows; ++r) {
    const bool better = size(rows[r][K]) > size(rows[K][K]);
    const auto swap_if_better = [&](auto& top, auto& other) BOTRYS_INLINED {
      const auto old = top;
      top = select(better, other, old);
      other = select(better, old, other);
    };
    BOTRYS_UNROLL for (int c = K; c < Columns; ++c) swap_if_better(rows[K][c], rows[r][c]);
    swap_if_better(scales[K], scales[r]);
  }
  int spread = scales[K] - binade(rows[K][K]);  // of the pivot row's terms, above its pivot
  const T factor = select(in_safe_range(size(rows[K][K])) && spread < limit,
                          reciprocal_in_range(rows[K][K]), not_a_number<T>());
  BOTRYS_UNROLL for (int c = K + 1; c < Columns; ++c) {
    rows[K][c] = rows[K][c] * factor;
    if (c + 1 < Columns) spread = larger(spread, binade(rows[K][c]) - one);
    BOTRYS_UNROLL for (int r = K + 1; r < Rows; ++r) {
      rows[r][c] = subtract_product(rows[r][c], rows[r][K], rows[K][c]);
    }
  }
  BOTRYS_UNROLL for (int r = K + 1; r < Rows; ++r) {
    scales[r] = larger(scales[r], binade(rows[r][K]) + spread);
  }
}

/// The unknown of a pivot row, from the row after its pivot and the unknowns that belong to that.
template <class T, class... Known>
BOTRYS_DEVICE T solve_row(const T* row, Known... known) {
  T sum = row[sizeof...(known)];
  ((sum = subtract_product(sum, *row++, known)), ...);
  return sum;
}

/// A whole system of n rows that is not periodic, from the first row down. rows[i] has the three
/// diagonals and the right-hand side, or zeros from row n on.
template <class T, int M>
BOTRYS_DEVICE void solve_in_order(const T (&rows)[M][4], int n, int limit, T (&x)[M]) {
  T waiting[] = {rows[0][1], rows[0][2], rows[0][3]}, pivot_rows[M][3];
  int scales[2] = {};
  BOTRYS_UNROLL for (int i = 0; i < M; ++i) {
    if (i >= n) continue;
    T window[2][4] = {{waiting[0], waiting[1], T{}, waiting[2]}};
    BOTRYS_UNROLL for (int c = 0; i + 1 < M && c < 4; ++c) window[1][c] = rows[i + 1][c];
    scales[0] = scales[1];
    scales[1] = 0;
    eliminate_column<0>(window, scales, limit);
    BOTRYS_UNROLL for (int c = 0; c < 3; ++c) {
      pivot_rows[i][c] = window[0][c + 1];
      waiting[c] = window[1][c + 1];
    }
  }
  T next{}, after_next{};
  BOTRYS_UNROLL for (int i = M - 1; i >= 0; --i) {
    if (i >= n) continue;
    x[i] = solve_row(pivot_rows[i], next, after_next);
    after_next = next;
    next = x[i];
  }
}

/// From 2 to M rows in one thread's registers.
template <class T, int M>
class Leaf {
 public:
  /// rows[i] has the three diagonals and the right-hand side.
  BOTRYS_DEVICE Segment<T> reduce(const T (&rows)[M][4], int count, int limit) {
    // The columns: the unknown that is next to go and the two after it, the left interface, the
    // right-hand side.
    T window[3][6] = {{},
                      {rows[0][2], T{}, T{}, rows[0][0], rows[0][1], rows[0][3]},
                      {rows[1][1], rows[1][2], T{}, T{}, rows[1][0], rows[1][3]}};
    int scales[3] = {};
    BOTRYS_UNROLL for (int i = 2; i < M; ++i) {
      if (i >= count) continue;
      const T entering[] = {rows[i][0], rows[i][1], rows[i][2], T{}, T{}, rows[i][3]};
      BOTRYS_UNROLL for (int c = 0; c < 6; ++c) window[0][c] = entering[c];
      scales[0] = 0;
      eliminate_column<0>(window, scales, limit);
      BOTRYS_UNROLL for (int c = 1; c < 6; ++c) pivot_rows_[i - 2][c - 1] = window[0][c];
      BOTRYS_UNROLL for (int r = 1; r < 3; ++r) {
        window[r][0] = window[r][1];
        window[r][1] = window[r][2];
        window[r][2] = T{};
      }
    }
    const T *p = window[1], *q = window[2];
    Segment<T> segment{{p[3], p[4], p[0], p[1], p[5], q[3], q[4], q[0], q[1], q[5]}};
    segment.set_scales(scales[1], scales[2]);
    return segment;
  }

  BOTRYS_DEVICE void expand(Interface<T> left, Interface<T> right, int count, T (&x)[M]) const {
    T next = right.before, after_next = right.after;
    x[0] = left.after;
    BOTRYS_UNROLL for (int i = M - 1; i > 0; --i) {
      if (i + 1 < count && i < M - 1) {
        const T found = solve_row(pivot_rows_[i - 1], next, after_next, left.before, left.after);
        after_next = next;
        next = found;
      }
      x[i] = next;
    }
  }

 private:
  T pivot_rows_[M - 2][5];
};

/// The segments of some systems, `count` of each, and their count + 1 interfaces. All threads of a
/// block call each function.
template <class T>
struct SegmentTree {
  Segment<T>* segments;
  Interface<T>* interfaces;
  int systems, count;
  int thread, threads;
  int limit;

  /// Gaps spread over the banks the segments that one level of the tree takes.
  static constexpr BOTRYS_FUNCTION Index spread(Index index) { return index + index / 16; }

  BOTRYS_DEVICE Segment<T>& segment(int system, int index) const {
    return segments[spread(system * count + index)];
  }
  BOTRYS_DEVICE Interface<T>& interface_of(int system, int index) const {
    return interfaces[system * (count + 1) + index];
  }

  /// Merges each system into its first segment.
  BOTRYS_DEVICE void reduce() const {
    __syncthreads();
    for (int step = 1; step < count; step *= 2) {
      each_pair(step, [&](int system, int left) BOTRYS_INLINED {
        merge(segment(system, left), segment(system, left + step));
      });
    }
  }

  /// Finds the end interfaces of whole systems.
  BOTRYS_DEVICE void close() const {
    for (int system = thread; system < systems; system += threads) {
      const T* e = segment(system, 0).entries;
      T rows[2][3] = {{e[0] + e[2], e[1] + e[3], e[4]}, {e[5] + e[7], e[6] + e[8], e[9]}};
      int scales[2];
      BOTRYS_UNROLL for (int r = 0; r < 2; ++r) {  // the sums above may have cancelled too
        const T* row = e + 5 * r;
        scales[r] =
            larger(segment(system, 0).scale(r), larger(smaller(binade(row[0]), binade(row[2])),
                                                       smaller(binade(row[1]), binade(row[3]))));
      }
      eliminate_column<0>(rows, scales, limit);
      eliminate_column<1>(rows, scales, limit);
      const T first = solve_row(rows[1] + 2);
      interface_of(system, 0) =
          interface_of(system, count) = {solve_row(rows[0] + 1, first), first};
    }
  }

  /// Finds all interfaces from those at the ends.
  BOTRYS_DEVICE void expand() const {
    __syncthreads();
    for (int step = count > 1 ? 1 << (31 - __clz(count - 1)) : 0; step > 0; step /= 2) {
      each_pair(step, [&](int system, int left) BOTRYS_INLINED {
        const T* rows = segment(system, left + step).entries;
        const Interface<T> a = interface_of(system, left),
                           b = interface_of(system, smaller(left + 2 * step, count));
        const T after = solve_row(rows + 6, a.before, a.after, b.before, b.after);
        interface_of(system, left + step) = {
            solve_row(rows, after, a.before, a.after, b.before, b.after), after};
      });
    }
  }

 private:
  template <class F>
  BOTRYS_DEVICE void each_pair(int step, F f) const {
    const unsigned pairs = (count + step - 1) / (2U * step);
    BOTRYS_ROLLED for (unsigned pair = thread; pair < systems * pairs; pair += threads) {
      f(pair / pairs, pair % pairs * 2 * step);
    }
    __syncthreads();
  }

  BOTRYS_DEVICE void merge(Segment<T>& first, Segment<T>& second) const {
    T *left = first.entries, *right = second.entries;
    int scales[] = {first.scale(0), first.scale(1), second.scale(0), second.scale(1)};
    // The columns: the interface between them, the left one, the right one, the right-hand side.
    T rows[4][7];
    BOTRYS_UNROLL for (int r = 0; r < 2; ++r) {
      const T *a = left + 5 * r, *b = right + 5 * r;
      const T own[2][7] = {{a[2], a[3], a[0], a[1], T{}, T{}, a[4]},
                           {b[0], b[1], T{}, T{}, b[2], b[3], b[4]}};
      BOTRYS_UNROLL for (int c = 0; c < 7; ++c) {
        rows[r][c] = own[0][c];
        rows[2 + r][c] = own[1][c];
      }
    }
    eliminate_column<0>(rows, scales, limit);
    eliminate_column<1>(rows, scales, limit);
    BOTRYS_UNROLL for (int c = 1; c < 7; ++c) right[c - 1] = rows[0][c];
    BOTRYS_UNROLL for (int c = 2; c < 7; ++c) right[4 + c] = rows[1][c];
    BOTRYS_UNROLL for (int c = 0; c < 10; ++c) left[c] = rows[2 + c / 5][2 + c % 5];
    first.set_scales(scales[2], scales[3]);
  }
};

}  // namespace botrys::detail::gpu

// The micro-kernels of interleaved getrf, potrf and trsm: a panel of a few columns, applied to
// other columns with their rows of U in registers. Matrices are stored by columns, `ld` apart. A
// panel holds vectors, or scalars that all lanes share.
//
// With Direction = -1, both indices of the panel and the rows of the columns count backwards from
// the last, which turns an upper triangle into a lower one.
#pragma once

#include <botrys/detail/core/forms.hpp>

#include "backends/cpu/simd.hpp"
#include "backends/sizes.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

inline constexpr int panel_width = 4;

/// Calls f(width, first) for pieces of [first, end) that are Width wide, and then 1 wide.
template <int Width, class F>
BOTRYS_INLINE void in_pieces(int first, int end, F f) {
  BOTRYS_ROLLED for (; first + Width <= end; first += Width) f(Constant<Width>{}, first);
  BOTRYS_ROLLED for (; first < end; ++first) f(Constant<1>{}, first);
}

/// Calls f(first, end) for strips of columns that fit in the first-level cache.
template <class W, class F>
BOTRYS_INLINE void in_strips(int n, F f) {
  const int strip = tuning::cpu_interleaved_strip(n, sizeof(W));
  for (int first = 0, end = 0; first < n; first = end) {
    end = n - first < strip + panel_width ? n : first + strip;
    f(first, end);
  }
}

/// How many columns are updated at once: their part of U takes half of the registers.
template <class W>
inline constexpr int update_width = vector_registers / (2 * panel_width * parts<W>);

/// Subtracts panel * u from the rows [first, n) of J columns.
template <int Direction = 1, int J, int K, class A, class W>
BOTRYS_INLINE void subtract_panel(const A* panel, const W (&u)[J][K], W* c, Index ld, Index first,
                                  Index n) {
  BOTRYS_ROLLED for (Index i = first; i < n; ++i) {
    W l[K];
    BOTRYS_UNROLL for (int t = 0; t < K; ++t) l[t] = convert<W>(panel[Direction * (t * ld + i)]);
    BOTRYS_UNROLL for (int j = 0; j < J; ++j) {
      W entry = c[j * ld + Direction * i];
      BOTRYS_UNROLL for (int t = 0; t < K; ++t) entry = subtract_product(entry, l[t], u[j][t]);
      c[j * ld + Direction * i] = entry;
    }
  }
}

/// Applies the K columns at `panel`, whose diagonal starts in row k, to J columns. A diagonal that
/// is not a unit one holds reciprocals.
template <int K, int J, int Direction = 1, class A, class W>
BOTRYS_INLINE void apply_panel(const A* panel, bool unit, W* c, Index ld, int n, int k) {
  W u[J][K];
  BOTRYS_UNROLL for (int t = 0; t < K; ++t) {
    BOTRYS_UNROLL for (int j = 0; j < J; ++j) {
      W& entry = c[j * ld + Direction * (k + t)];
      u[j][t] = entry;
      BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
        u[j][t] =
            subtract_product(u[j][t], convert<W>(panel[Direction * (q * ld + k + t)]), u[j][q]);
      }
      if (!unit) u[j][t] = u[j][t] * convert<W>(panel[Direction * (t * ld + k + t)]);
      entry = u[j][t];
    }
  }
  subtract_panel<Direction>(panel, u, c, ld, k + K, n);
}

/// Overwrites the columns of b with the solutions by the lower triangle of a, or by the upper one.
/// It calls progress(entries) as it finishes them.
template <int Direction, class A, class W, class Progress>
void trsm(const A* a, bool unit, int n, Index ld, W* b, int columns, Progress progress) {
  if (Direction < 0) {
    a += (n - 1) * (ld + 1);
    b += n - 1;
  }
  in_pieces<update_width<W>>(0, columns, [&](auto wide, int j) BOTRYS_INLINED {
    in_pieces<panel_width>(0, n, [&](auto panel, int k) BOTRYS_INLINED {
      progress(panel * wide);
      apply_panel<panel, decltype(wide)::value, Direction>(a + Direction * k * ld, unit, b + j * ld,
                                                           ld, n, k);
    });
  });
}

struct NoProgress {
  void operator()(int /*entries*/) const {}
};

/// Forward and then back substitution, by whichever of the two triangles there are.
template <class A, class W, class Progress>
BOTRYS_INLINE void substitute(Factors factors, const A* a, int n, Index ld, W* b, int columns,
                              Progress progress) {
  if (factors.lower != TriangleKind::absent)
    trsm<1>(a, factors.lower == TriangleKind::unit, n, ld, b, columns, progress);
  if (factors.upper != TriangleKind::absent)
    trsm<-1>(a, factors.upper == TriangleKind::unit, n, ld, b, columns, progress);
}

/// In the columns [column, end), interchanges row k with each lane's pivot row. It visits only rows
/// that some lane names; a row named twice is written twice, with the same values.
template <class W, class Rows>
[[gnu::noinline]] void laswp(W* column, const W* end, Index ld, int k, const Rows& pivot_row) {
  using V = RealOf<W>;
  constexpr int w = lanes_of<V>;
  if (!any(pivot_row != k)) return;
  Index rows[w];
  Rows chosen[w];
  BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
    rows[l] = pivot_row[l] * parts<W>;
    chosen[l] = pivot_row == pivot_row[l];
  }
  // As bit operations, since the masks outnumber the mask registers.
  const auto blend = [](Rows mask, V yes, V no) BOTRYS_INLINED {
    return Lanes<V>::from_bits((Lanes<V>::to_bits(yes) & mask) | (Lanes<V>::to_bits(no) & ~mask));
  };
  BOTRYS_ROLLED for (; column < end; column += ld) {
    BOTRYS_ROLLED for (int part = 0; part < parts<W>; ++part) {
      V* reals = reinterpret_cast<V*>(column) + part;
      const V top = reals[k * parts<W>];
      V u = top, old[w];
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) {
        old[l] = reals[rows[l]];
        u = blend(chosen[l], old[l], u);
      }
      BOTRYS_UNROLL for (int l = 0; l < w; ++l) reals[rows[l]] = blend(chosen[l], top, old[l]);
      reals[k * parts<W>] = u;
    }
  }
}

}  // namespace botrys::detail::cpu

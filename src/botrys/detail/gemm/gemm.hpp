// A product by plain code, for one thread: a small square of C at a time, straight from memory.
#pragma once

#include <botrys/detail/gemm/problem.hpp>

namespace botrys::detail {

/// The side of such a square.
inline constexpr int gemm_tile = 4;

/// Forms the square that starts at an entry of C. Past the edge it repeats the last row or column.
template <class T>
BOTRYS_INLINE void form_tile(const GemmProblem<T>& problem, Member member, Index row,
                             Index column) {
  const T *a[gemm_tile], *b[gemm_tile];
  BOTRYS_UNROLL for (int t = 0; t < gemm_tile; ++t) {
    a[t] = &problem.a[member](smaller(row + t, problem.rows - 1), 0);
    b[t] = &problem.b[member](0, smaller(column + t, problem.columns - 1));
  }
  T sums[gemm_tile * gemm_tile] = {};
  BOTRYS_UNROLL_BY_4 for (Index k = 0; k < problem.depth; ++k) {
    BOTRYS_UNROLL for (int e = 0; e < gemm_tile * gemm_tile; ++e) {
      sums[e] = add_product(
          sums[e], conjugate_if(problem.conjugate_a, a[e / gemm_tile][k * problem.a.column_stride]),
          conjugate_if(problem.conjugate_b, b[e % gemm_tile][k * problem.b.row_stride]));
    }
  }
  BOTRYS_UNROLL for (int e = 0; e < gemm_tile * gemm_tile; ++e) {
    const Index i = row + e / gemm_tile, j = column + e % gemm_tile;
    if (i >= problem.rows || j >= problem.columns) continue;
    T& entry = problem.c[member](i, j);
    entry = problem.combine(sums[e], [&] { return entry; });
  }
}

/// Likewise where the problem only copies.
template <class T>
BOTRYS_INLINE void copy_tile(const GemmProblem<T>& problem, Member member, Index row,
                             Index column) {
  T entries[gemm_tile * gemm_tile] = {};
  const auto each_entry = [&](auto f) BOTRYS_INLINED {
    BOTRYS_UNROLL for (int e = 0; e < gemm_tile * gemm_tile; ++e) {
      const Index i = row + e / gemm_tile, j = column + e % gemm_tile;
      if (i < problem.rows && j < problem.columns) f(entries[e], i, j);
    }
  };
  each_entry([&](T& entry, Index i, Index j) BOTRYS_INLINED { entry = problem.a[member](i, j); });
  each_entry([&](T entry, Index i, Index j) BOTRYS_INLINED {
    problem.c[member](i, j) = conjugate_if(problem.conjugate_a, entry);
  });
}

template <class T>
BOTRYS_INLINE Index tile_count(const GemmProblem<T>& problem) {
  return ceil_div<Index>(problem.rows, gemm_tile) * ceil_div<Index>(problem.columns, gemm_tile);
}

/// Does one of a member's tile_count(problem) squares.
template <class T, class Count>
BOTRYS_INLINE void do_tile(const GemmProblem<T>& problem, Member member, Count tile) {
  const Count across = ceil_div<Count>(problem.columns, gemm_tile);
  const Index row = tile / across * gemm_tile, column = tile % across * gemm_tile;
  problem.copies ? copy_tile(problem, member, row, column)
                 : form_tile(problem, member, row, column);
}

}  // namespace botrys::detail

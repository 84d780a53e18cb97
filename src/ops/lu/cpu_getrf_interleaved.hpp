// LU with partial pivoting (getrf) on one group of matrices, one in each SIMD lane.
//
// Matrices and right-hand sides are stored by columns, `ld` apart. The diagonal of the factors
// holds the reciprocals of the pivots. pivots[k] is the row that each lane interchanged with row k.
#pragma once

#include <botrys/detail/lu/pivot_search.hpp>

#include "backends/cpu/prefetcher.hpp"
#include "backends/cpu/simd.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
struct InterleavedGetrf {
  using Rows = IntOf<Vector<T>>;

  /// Returns a bit for each lane whose factors are doubtful.
  /// `diagonal` gets the pivots themselves.
  unsigned (*factor)(Wide<T>* a, Rows* pivots, Wide<T>* diagonal, int n, int ld,
                     Prefetcher& prefetcher);
  /// Overwrites the columns of b with the solutions.
  void (*solve)(const Wide<T>* lu, const Rows* pivots, int n, int ld, Wide<T>* b, int columns);
  /// Applies the later row interchanges to L, which factor() leaves out. That gives it LAPACK's
  /// order.
  void (*complete_interchanges)(Wide<T>* lu, const Rows* pivots, int n, int ld);
};

/// For n up to tuning::cpu_fixed_solve<T>; the leading dimension is n.
template <class T>
InterleavedGetrf<T> fixed_size_lu(int n);

template <class T>
InterleavedGetrf<T> blocked_lu();

/// The lanes that lu_is_doubtful names. The interchanges of each panel of this width reach back to
/// its start; in the last n % width columns, they do not reach back at all.
template <class T>
unsigned doubtful_lanes(const Wide<T>* a, const IntOf<Vector<T>>* pivots, const Wide<T>* diagonal,
                        int n, int ld, int panel, IntOf<Vector<T>> largest);

template <class T>
InterleavedGetrf<T> lu_for(int n) {
  return n <= tuning::cpu_fixed_solve<T> ? fixed_size_lu<T>(n) : blocked_lu<T>();
}

/// The reciprocals of diagonal entries that the caller gave, of which only the real parts may
/// count.
template <class T>
BOTRYS_INLINE Wide<T> invert_diagonal(Wide<T> entries, bool real, PivotRange<Wide<T>>& range) {
  const PivotSearch<Wide<T>> only(IntOf<Vector<T>>{},
                                  real ? from_real<Wide<T>>(real_part(entries)) : entries);
  range.include(only);
  return only.inverse();
}

}  // namespace botrys::detail::cpu

// LU with partial pivoting on one group of matrices, one in each SIMD lane.
//
// Matrices and right-hand sides are stored by columns, `pitch` apart. The diagonal of the factors
// holds the reciprocals of the pivots. pivots[k] is the row that each lane exchanged with row k.
#pragma once

#include <botrys/algorithms/pivots.hpp>

#include "cpu/prefetcher.hpp"
#include "cpu/simd.hpp"

namespace botrys::detail::cpu {

template <class T>
struct LanesLu {
  using Rows = IntOf<Vector<T>>;

  /// Returns a bit for each lane that met a pivot out of the ordinary; its factors are useless.
  unsigned (*factor)(Wide<T>* a, Rows* pivots, int n, int pitch, Prefetcher& prefetcher);
  /// Overwrites the columns of b with the solutions.
  void (*solve)(const Wide<T>* lu, const Rows* pivots, int n, int pitch, Wide<T>* b, int columns);
};

/// For n up to tuning::cpu_fixed_solve<T>; the pitch is n.
template <class T>
LanesLu<T> fixed_size_lu(int n);

template <class T>
LanesLu<T> blocked_lu();

/// The running search for each lane's pivot. The first of equal candidates wins.
template <class T>
struct PivotSearch {
  using Rows = typename LanesLu<T>::Rows;

  Rows row;
  Wide<T> pivot{};
  Vector<T> best{};

  BOTRYS_INLINE void consider(Rows at, Wide<T> entry) {
    const Vector<T> candidate = size(entry);
    const auto better = candidate > best;
    row = select(better, at, row);
    pivot = select(better, entry, pivot);
    best = larger(candidate, best);
  }

  BOTRYS_INLINE Wide<T> inverse() const {
    return reciprocal(pivot, [](Vector<T> x) BOTRYS_LAMBDA { return 1 / x; });
  }

  BOTRYS_INLINE unsigned odd_lanes() const { return lane_bits(!is_ordinary(best)); }
};

}  // namespace botrys::detail::cpu

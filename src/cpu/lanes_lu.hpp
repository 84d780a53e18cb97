// LU with partial pivoting on one group of matrices, one in each SIMD lane.
//
// Matrices and right-hand sides are stored by columns, `pitch` apart. The diagonal of the factors
// holds the reciprocals of the pivots. pivots[k] is the row that each lane exchanged with row k.
#pragma once

#include <botrys/algorithms/pivots.hpp>

#include "cpu/prefetcher.hpp"
#include "cpu/simd.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
struct LanesLu {
  using Rows = IntOf<Vector<T>>;

  /// Returns a bit for each lane that met a pivot out of the ordinary; its factors are useless.
  /// `diagonal` gets the pivots themselves.
  unsigned (*factor)(Wide<T>* a, Rows* pivots, Wide<T>* diagonal, int n, int pitch,
                     Prefetcher& prefetcher);
  /// Overwrites the columns of b with the solutions.
  void (*solve)(const Wide<T>* lu, const Rows* pivots, int n, int pitch, Wide<T>* b, int columns);
  /// Applies the exchanges that L was spared, which gives it LAPACK's order.
  void (*complete_exchanges)(Wide<T>* lu, const Rows* pivots, int n, int pitch);
};

/// For n up to tuning::cpu_fixed_solve<T>; the pitch is n.
template <class T>
LanesLu<T> fixed_size_lu(int n);

template <class T>
LanesLu<T> blocked_lu();

template <class T>
LanesLu<T> lu_for(int n) {
  return n <= tuning::cpu_fixed_solve<T> ? fixed_size_lu<T>(n) : blocked_lu<T>();
}

/// The running search for each lane's pivot. The first of equal candidates wins.
template <class T>
struct PivotSearch {
  using Rows = typename LanesLu<T>::Rows;

  Rows row;
  Wide<T> pivot;
  Rows best;  ///< The bits of a size. As integers they compare sooner, and NaN comes out on top.

  BOTRYS_INLINE PivotSearch(Rows at, Wide<T> entry) : row(at), pivot(entry), best(key(entry)) {}

  BOTRYS_INLINE void consider(Rows at, Wide<T> entry) {
    const Rows candidate = key(entry);
    const auto better = candidate > best;
    row = select(better, at, row);
    pivot = select(better, entry, pivot);
    best = larger(candidate, best);
  }

  BOTRYS_INLINE Wide<T> inverse() const {
    return reciprocal(pivot, [](Vector<T> x) BOTRYS_LAMBDA { return 1 / x; });
  }

  static BOTRYS_INLINE Rows key(Wide<T> entry) { return Lanes<Vector<T>>::to_bits(size(entry)); }
};

/// The smallest and the largest of each lane's pivots.
template <class T>
class PivotRange {
 public:
  BOTRYS_INLINE void include(const PivotSearch<T>& search) {
    low_ = smaller(low_, search.best);
    high_ = larger(high_, search.best);
  }

  BOTRYS_INLINE unsigned odd_lanes() const {
    return lane_bits(low_ < bits(OrdinaryPivot<RealOf<T>>::smallest)) |
           lane_bits(high_ > bits(OrdinaryPivot<RealOf<T>>::largest));
  }

 private:
  using Rows = typename LanesLu<T>::Rows;

  static BOTRYS_INLINE Rows bits(RealOf<T> x) {
    return Lanes<Vector<T>>::to_bits(splat<Vector<T>>(x));
  }

  Rows low_ = bits(1), high_ = bits(1);
};

/// The reciprocals of diagonal entries that the caller gave, of which only the real parts may
/// count.
template <class T>
BOTRYS_INLINE Wide<T> invert_diagonal(Wide<T> entries, bool real, PivotRange<T>& range) {
  const PivotSearch<T> only(IntOf<Vector<T>>{},
                            real ? from_real<Wide<T>>(real_part(entries)) : entries);
  range.include(only);
  return only.inverse();
}

}  // namespace botrys::detail::cpu

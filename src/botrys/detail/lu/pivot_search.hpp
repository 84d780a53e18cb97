// Finding pivots without branches. Entries are scalars, or SIMD vectors with a matrix in each lane.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/division.hpp>
#include <botrys/detail/lu/signs.hpp>

namespace botrys::detail {

/// The running search for each lane's pivot. The first of equal candidates wins.
template <class W>
struct PivotSearch {
  using Rows = IntOf<RealOf<W>>;
  using Bits = typename Lanes<RealOf<W>>::Bits;

  Rows row;
  W pivot;
  Bits best;  ///< The bits of a size. As integers they compare sooner, and NaN comes out on top.

  BOTRYS_INLINE PivotSearch(Rows at, W entry) : row(at), pivot(entry), best(key(entry)) {}

  BOTRYS_INLINE void consider(Rows at, W entry) {
    const Bits candidate = key(entry);
    const auto better = candidate > best;
    row = select(better, at, row);
    pivot = select(better, entry, pivot);
    best = larger(candidate, best);
  }

  BOTRYS_INLINE W inverse() const { return reciprocal(pivot); }

  static BOTRYS_INLINE Bits key(W entry) { return size_key(size(entry)); }
};

/// The smallest and the largest of each lane's pivots.
template <class W>
class PivotRange {
 public:
  BOTRYS_INLINE void include(const PivotSearch<W>& search) {
    low_ = smaller(low_, search.best);
    high_ = larger(high_, search.best);
  }

  BOTRYS_INLINE unsigned unsafe_lanes() const {
    return bits_of(low_ < bits(SafeRange<Element>::smallest)) |
           bits_of(high_ > bits(SafeRange<Element>::largest));
  }

 private:
  using Bits = typename PivotSearch<W>::Bits;
  using Element = ElementOf<RealOf<W>>;

  static BOTRYS_INLINE Bits bits(Element x) {
    return Lanes<RealOf<W>>::to_bits(splat<RealOf<W>>(x));
  }

  Bits low_ = bits(1), high_ = bits(1);
};

}  // namespace botrys::detail

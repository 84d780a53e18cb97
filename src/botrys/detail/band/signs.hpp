// The signs of lu/signs.hpp, for the factors of a band (gbtrf). For a team of one, entries may
// be SIMD vectors.
#pragma once

#include <botrys/detail/band/storage.hpp>
#include <botrys/detail/lu/signs.hpp>

namespace botrys::detail {

/// The factors by which an entry is small beside the product that was subtracted from it.
template <class E>
struct BandCancellation {
  /// A row that has cancelled as a whole loses each pivot search, and so sinks through the band
  /// while its entries may grow back. It is caught as it cancels, by a limit that few of the many
  /// other entries meet by chance.
  static constexpr E of_row = Format<E>::epsilon * (Format<E>::single ? 4 : 4096);
  E of_pivot;

  BOTRYS_INLINE explicit BandCancellation(int n)
      : of_pivot(power_of_two<E>(-DoubtLimits<E>{n}.cancellation())) {}
};

/// The largest of the products l(k,j) u(j,k). It follows the pivot's row back through the
/// interchanges, which L has not undergone.
template <class T, class Int>
BOTRYS_INLINE RealOf<T> largest_term(BandShape shape, Matrix<T> a, Matrix<Int> pivots, int k) {
  RealOf<T> largest{};
  Int row = pivots(k, 0) - 1;
  const int first = larger(0, k - shape.reach());
  BOTRYS_ROLLED for (int j = k - 1; j >= first; --j) {
    const int last = smaller(j + shape.below, shape.n - 1);
    BOTRYS_ROLLED for (int i = j + 1; i <= last; ++i) {
      largest = select(row == i, larger(largest, size(a(i, j)) * size(a(j, k))), largest);
    }
    row = select(row == pivots(j, 0) - 1, Int{} + j, row);
  }
  return largest;
}

/// Whether the factors can be much larger than the band.
BOTRYS_INLINE bool band_can_grow(BandShape shape, bool pivoting) {
  return !pivoting || shape.reach() > 10;
}

/// The binade of the largest entry of a band that is yet to be factored, if that will be needed.
template <class Team, class T>
BOTRYS_INLINE auto largest_in_band(const Team& team, BandShape shape, Matrix<T> storage,
                                   bool pivoting) {
  using Int = IntOf<RealOf<T>>;
  if (!band_can_grow(shape, pivoting)) return Int{} + 2 * Format<ElementOf<RealOf<T>>>::bias;
  const Matrix<T> a = shape.square(storage);
  return largest_integer(team, shape.n, [&](Index j) BOTRYS_INLINED {
    const Index first = larger<Index>(0, j - shape.above),
                end = smaller<Index>(shape.n, j + shape.below + 1);
    LargestEntry<RealOf<T>> largest;
    BOTRYS_ROLLED for (Index i = first; i < end; ++i) largest.include(a(i, j));
    return largest.binade();
  });
}

/// Whether the factors need a second look. `largest` is from largest_in_band.
template <class Team, class T, class Int>
BOTRYS_INLINE auto band_is_doubtful(const Team& team, BandShape shape, Matrix<T> storage,
                                    Matrix<Int> pivots, Int largest) {
  using Real = RealOf<T>;
  using Element = ElementOf<Real>;
  const Matrix<T> a = shape.square(storage);
  const BandCancellation<Element> small(shape.n);
  const Real ceiling =
      power_of_two<Real>(smaller(largest + (LimitsFor<T>{1}.growth() + 1 - Format<Element>::bias),
                                 Int{} + Format<Element>::bias));
  const auto is_doubtful = [&](int k) BOTRYS_INLINED {
    const Real pivot = size(a(k, k));
    Real in_u = pivot, all = pivot;  // the sum is for what is not finite
    BOTRYS_ROLLED for (int j = larger(0, k - shape.reach()); j < k; ++j) {
      in_u = larger(in_u, size(a(j, k)));
      all += size(a(j, k));
    }
    MaskOf<Real> doubtful = (in_u >= ceiling) | (pivot < SafeRange<Element>::smallest);

    const int below = smaller(shape.below, shape.n - 1 - k);
    const bool updated = k > 0 && shape.below > 0;
    const Real u = updated ? small.of_row * size(a(k - 1, k)) : Real{},
               displaced = updated ? size(a(k, k - 1)) : Real{};
    Int offset = pivots(k, 0) - (k + 1);
    BOTRYS_ROLLED for (int t = 1; t <= below; ++t) {
      const Real l = size(a(k + t, k)),
                 own = updated && t < shape.below ? size(a(k + t, k - 1)) : Real{};
      all += l;
      doubtful |= l * pivot < select((offset -= 1) == 0, displaced, own) * u;
    }

    const auto small_pivot = pivot < 4 * small.of_pivot * in_u;
    if (any(small_pivot))
      doubtful |= small_pivot & (pivot < small.of_pivot * largest_term(shape, a, pivots, k));
    return doubtful | !at_most(all, SafeRange<Element>::largest);
  };
  if constexpr (IsSerial<Team>) {
    MaskOf<Real> doubtful{};
    BOTRYS_ROLLED for (int k = 0; k < shape.n; ++k) doubtful |= is_doubtful(k);
    return doubtful;
  } else {
    return team.max(shape.n, [&](Index k) -> bool { return is_doubtful(static_cast<int>(k)); }) !=
           0;
  }
}

}  // namespace botrys::detail

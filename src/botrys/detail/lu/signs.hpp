// Signs that a computed factorisation (getrf, potrf) cannot be trusted.
//
// Cancellation: the pivot u(k,k) is a(k,k) less a sum of products l(k,j) u(j,k). In a singular
// matrix some pivot is only the rounding error of that sum.
// Growth: the backward error is epsilon times the largest entry of U, which partial pivoting lets
// be 2^(n-1) times that of A.
//
// Sizes are compared by their binades, so no test overflows, and kernels that compute the same
// factors reach the same answer. For a team of one (see teams/serial_team.hpp), entries may be SIMD
// vectors.
#pragma once

#include <botrys/detail/core/division.hpp>
#include <botrys/detail/core/forms.hpp>
#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

/// Limits in binades, for matrices of size n with the precision of E.
template <class E>
struct DoubtLimits {
  int n;

  /// Rounding errors add up as n at first, and in long sums as its root.
  BOTRYS_INLINE constexpr int accumulation() const {
    return smaller(ceil_log2(n), ceil_log2(n) / 2 + 4);
  }

  /// A pivot this far below its terms has no correct digit.
  BOTRYS_INLINE constexpr int noise() const {
    return Format<E>::mantissa_bits - accumulation() - 3;
  }

  /// One this far below may have none, since an ill-conditioned leading block magnifies the errors.
  /// Float has few bits to spare before random matrices would be doubted.
  BOTRYS_INLINE constexpr int cancellation() const {
    return Format<E>::mantissa_bits - accumulation() - (Format<E>::single ? 2 : 12);
  }

  /// The same for Cholesky, where that magnification is squared.
  BOTRYS_INLINE constexpr int cholesky_cancellation() const {
    return Format<E>::single ? larger(9, cancellation() - 5) : cancellation() - 8;
  }

  BOTRYS_INLINE constexpr int growth() const { return larger(10, ceil_log2(n)); }
  BOTRYS_INLINE constexpr bool can_grow() const { return n > 10; }

  /// From the binades of the largest entries of U and of A.
  template <class Int, class Other>
  BOTRYS_INLINE auto has_grown(Int in_u, Other in_a) const {
    constexpr int unreachable = 1 << 12;
    return in_u > in_a + (can_grow() ? growth() : unreachable);
  }
};

template <class T>
using LimitsFor = DoubtLimits<ElementOf<RealOf<T>>>;

/// The largest size of some entries, by whichever maximum is the cheapest. It may pass over a NaN.
template <class Real>
class LargestEntry {
 public:
  template <class T>
  BOTRYS_INLINE void include(T entry) {
    if constexpr (std::is_arithmetic_v<Real>) {
      largest_ = larger(largest_, detail::binade(entry));
    } else {
      largest_ = larger(largest_, size(entry));
    }
  }

  BOTRYS_INLINE void include(LargestEntry other) { largest_ = larger(largest_, other.largest_); }

  BOTRYS_INLINE IntOf<Real> binade() const {
    if constexpr (std::is_arithmetic_v<Real>) {
      return largest_;
    } else {
      return detail::binade(largest_);
    }
  }

 private:
  std::conditional_t<std::is_arithmetic_v<Real>, int, Real> largest_{};
};

/// The binade of the largest entry.
template <class Team, class Entries>
BOTRYS_INLINE auto largest_binade(const Team& team, Entries a, Index rows, Index columns) {
  return binade(largest_size(team, rows, columns,
                             [&](Index i, Index j) BOTRYS_INLINED { return size(a(i, j)); }));
}

/// The binade of the largest entry of U above the pivot in column k. A NaN there reaches the pivot.
template <class Lu>
BOTRYS_INLINE auto above_pivot(Lu lu, Index k) {
  LargestEntry<decltype(size(lu(k, k)))> largest;
  BOTRYS_UNROLL_BY_4 for (int j = 0; j < k; ++j) largest.include(lu(j, k));
  return largest.binade();
}

/// Whether some pivot is far below its column of U, and still so once the rows are equilibrated,
/// which spares matrices whose rows merely differ in scale. The scale of a row is the largest entry
/// that it has or that was subtracted from it. So a row that has cancelled as a whole is found too.
/// `scales` has room for n. interchange(k) applies to it those that L had yet to undergo in step k.
template <class Team, class Lu, class Scale, class Interchange>
BOTRYS_INLINE auto has_cancelled_pivot(const Team& team, Lu lu, int n, Scale* scales,
                                       Interchange interchange) {
  using T = std::decay_t<decltype(lu(0, 0))>;
  using Int = IntOf<RealOf<T>>;
  constexpr int one = Format<ElementOf<RealOf<T>>>::bias;
  const int limit = LimitsFor<T>{n}.cancellation();
  team.each(n, [&](Index i) BOTRYS_INLINED { scales[i] = Scale{}; });
  BOTRYS_ROLLED for (int k = 0; k < n; ++k) {
    interchange(k);
    const Int scale = largest_integer(team, n - k, [&](Index j) BOTRYS_INLINED {
      return larger<Int>(scales[k], binade(lu(k, k + j)));
    });
    team.each(n - k, [&](Index i) BOTRYS_INLINED {
      // A multiplier that may have underflowed counts as one that is not yet negligible.
      const Int multiplier = larger(binade(lu(k + i, k)), Int{} + limit) - one;
      scales[k + i] =
          static_cast<Scale>(i == 0 ? scale : larger<Int>(scales[k + i], scale + multiplier));
    });
  }
  return largest_integer(team, n, [&](Index k) BOTRYS_INLINED {
           const Int pivot = binade(lu(k, k));
           Int equilibrated{};
           BOTRYS_ROLLED for (Index j = 0; j < k; ++j) {
             equilibrated = larger(equilibrated, binade(lu(j, k)) - scales[j] + scales[k]);
           }
           return select(
               (above_pivot(lu, k) - pivot >= limit) & (equilibrated - pivot >= limit - 1),
               Int{} + 1, Int{});
         }) != 0;
}

/// Whether the factors lu(i, j) of a matrix, whose largest entry has the binade `largest`, need a
/// second look. The last two arguments are those of has_cancelled_pivot.
template <class Team, class Lu, class Int, class Scale, class Interchange>
BOTRYS_INLINE auto lu_is_doubtful(const Team& team, Lu lu, int n, Int largest, Scale* scales,
                                  Interchange interchange) {
  const LimitsFor<std::decay_t<decltype(lu(0, 0))>> limits{n};
  const int cancellation = limits.cancellation();

  constexpr int small_pivot = 1, unsound = 2;
  const Int sign = largest_integer(team, n, [&](Index k) BOTRYS_INLINED {
    const Int pivot = binade(lu(k, k)), above = above_pivot(lu, k);
    const auto grown = limits.has_grown(larger(above, pivot), largest);
    return select(grown | !in_safe_range(size(lu(k, k))), Int{} + unsound,
                  select(above - pivot >= cancellation, Int{} + small_pivot, Int{}));
  });
  auto doubtful = sign == unsound;
  if (any(sign == small_pivot)) doubtful |= has_cancelled_pivot(team, lu, n, scales, interchange);
  return doubtful;
}

/// For factors in LAPACK's order.
template <class Team, class Lu, class Int>
BOTRYS_INLINE auto lu_is_doubtful(const Team& team, Lu lu, int n, Int largest, Int* scales) {
  return lu_is_doubtful(team, lu, n, largest, scales, [](int) {});
}

/// Whether a diagonal entry of a Cholesky factor, which is `root`, needs a second look. `diagonal`
/// is the binade of that entry of A. NaN in the factor reaches its diagonal.
template <class Real>
BOTRYS_INLINE MaskOf<Real> root_is_doubtful(Real root, IntOf<Real> diagonal, int limit) {
  const MaskOf<Real> cancelled = diagonal - binade(root * root) >= limit;
  return cancelled | !in_safe_range(root * root);
}

template <class Team, class T>
BOTRYS_INLINE bool cholesky_is_doubtful(const Team& team, Matrix<const T> a, Matrix<T> l, int n) {
  const int limit = LimitsFor<T>{n}.cholesky_cancellation();
  return team.max(n, [&](Index k) {
    return root_is_doubtful(real_part(l(k, k)), binade(real_part(a(k, k))), limit);
  }) != 0;
}

/// Whether a pivot has no correct digit, beside the sum of the sizes of its terms.
template <class Real>
BOTRYS_INLINE bool is_noise(Real pivot, Real terms, int n) {
  const Real underflow = terms > 0 ? Format<Real>::smallest : 0, overflow = Format<Real>::largest;
  return pivot <=
         power_of_two<Real>(-DoubtLimits<Real>{n}.noise()) * smaller(terms + underflow, overflow);
}

template <class Real>
BOTRYS_INLINE bool counts_as_zero(Singular singular, Real pivot, Real terms, int n) {
  return singular == Singular::exact_zero ? pivot == 0 : is_noise(pivot, terms, n);
}

}  // namespace botrys::detail

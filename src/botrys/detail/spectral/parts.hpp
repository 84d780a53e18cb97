// What the eigenvalue and singular value decompositions share, for a team (see
// teams/serial_team.hpp). For a team of one, entries may be SIMD vectors with a matrix in each
// lane.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/qr/geqrf.hpp>
#include <botrys/detail/spectral/implicit_qr.hpp>

namespace botrys::detail {

/// An operand in a decomposition's own memory. One that is not wanted has no entries.
template <class T>
struct Stored : Matrix<T> {
  int rows, columns;
};

/// By columns. An odd leading dimension spreads a row over cache sets and memory banks.
template <class T>
BOTRYS_INLINE constexpr Matrix<T> take_matrix(Arena& arena, int rows, int columns) {
  return {arena.take<T>(Index{rows | 1} * columns), 1, rows | 1};
}

/// The status of each matrix, which keeps its first failure.
template <class Real>
struct Outcome {
  IntOf<Real> status{};

  BOTRYS_INLINE MaskOf<Real> failed() const { return status != 0; }
  BOTRYS_INLINE void fail(MaskOf<Real> where, int code) {
    status = select(where & !failed(), IntOf<Real>{} + code, status);
  }
};

/// Scales a matrix to a largest entry near 1, and returns the exponent that it took out. One that
/// is not finite becomes zero, and fails with `code`.
template <class Team, class T>
BOTRYS_INLINE IntOf<RealOf<T>> admit(const Team& team, Matrix<T> a, int m, int n,
                                     Outcome<RealOf<T>>& outcome, int code = status::not_finite) {
  const Scale<RealOf<T>> scale = scale_to_one(team, a.transposed(), a.transposed(), n, m);
  outcome.fail(!scale.finite, code);
  if (any(!scale.finite))
    team.each(n, m, [&](Index j, Index i) { a(i, j) = select(scale.finite, a(i, j), T{}); });
  return scale.exponent;
}

/// Multiplies a result by 2^power, and notes if it is then out of range.
template <class Team, class T>
BOTRYS_INLINE void unscale(const Team& team, Stored<T> a, IntOf<RealOf<T>> power,
                           Outcome<RealOf<T>>& outcome) {
  const PowerOfTwo<RealOf<T>> factor(power);
  team.each(a.columns, a.rows, [&](Index j, Index i) { a(i, j) = factor(a(i, j)); });
  outcome.fail(!is_finite(largest_size(team, a.columns, a.rows,
                                       [&](Index j, Index i) { return largest_part(a(i, j)); })),
               status::overflow);
}

/// Gives a result NaN where it has failed. Elsewhere it turns -0 into 0, since the identity
/// rotations that other lanes bring about may change the sign of a zero.
template <class Team, class T>
BOTRYS_INLINE void seal(const Team& team, Stored<T> a, Outcome<RealOf<T>> outcome) {
  const T addend = select(outcome.failed(), not_a_number<T>(), T{});
  team.each(a.columns, a.rows, [&](Index j, Index i) { a(i, j) = a(i, j) + addend; });
}

/// Forms the first n columns of the product of the reflectors in v (orgqr). Reflector k starts in
/// column k and row k + offset.
template <class Team, class T>
BOTRYS_FUNCTION void form_product(const Team& team, Matrix<T> v, const T* taus, int reflectors,
                                  int offset, Matrix<T> q, int m, int n) {
  team.each(n, m,
            [&](Index j, Index i) { q(i, j) = from_real<T>(splat<RealOf<T>>(i == j ? 1 : 0)); });
  for (int k = reflectors - 1; k >= 0; --k) {
    const int first = k + offset;
    larf(team, v.from(first, k), taus[k], q.from(first, first), m - first, n - first);
  }
}

/// Sorts values by selection, and the columns of their vectors with them. `order` has room for n.
template <bool Descending, class Team, class T>
BOTRYS_INLINE void sort_pairs(const Team& team, RealOf<T>* values, int n, IntOf<RealOf<T>>* order,
                              Vectors<T> left, Vectors<T> right = {}) {
  using Real = RealOf<T>;
  using Int = IntOf<Real>;
  const auto swap_where = [](auto chosen, auto& x, auto& y) BOTRYS_INLINED {
    const auto old = x;
    x = select(chosen, y, old);
    y = select(chosen, old, y);
  };
  once(team, [&] {
    for (int k = 0; k + 1 < n; ++k) {
      Real best = values[k];
      Int place = Int{} + k, row = place;
      for (int j = k + 1; j < n; ++j) {
        const MaskOf<Real> better = Descending ? values[j] > best : values[j] < best;
        best = select(better, values[j], best);
        place = select(better, row += 1, place);
      }
      for_each_value(order[k] = place,
                     [&](Index j, auto chosen) { swap_where(chosen, values[k], values[j]); });
    }
  });
  for (int k = 0; k + 1 < n && left.rows > 0; ++k) {
    for_each_value(order[k], [&](Index j, auto chosen) {
      if (j == k) return;
      team.each(left.rows, [&](Index i) { swap_where(chosen, left.z(i, k), left.z(i, j)); });
      if (right.rows > 0)
        team.each(right.rows, [&](Index i) { swap_where(chosen, right.z(i, k), right.z(i, j)); });
    });
  }
}

/// c = a b, where b may be conjugated. A thread forms a small tile, which repeats the last row or
/// column past the edge. If c is `hermitian`, half of it is mirrored from the other.
template <class Team, class T>
BOTRYS_FUNCTION void multiply_stored(const Team& team, Matrix<T> a, Matrix<T> b, bool conjugated,
                                     int depth, Stored<T> c, bool hermitian = false) {
  constexpr int tall = 4 / parts<T>, wide = 2;
  team.each(ceil_div(c.columns, wide), ceil_div(c.rows, tall), [&](Index across, Index down) {
    if (hermitian && (down + 1) * tall <= across * wide) return;
    const auto row = [&](int r)
                         BOTRYS_INLINED { return smaller<Index>(down * tall + r, c.rows - 1); };
    const auto column = [&](int s) BOTRYS_INLINED {
      return smaller<Index>(across * wide + s, c.columns - 1);
    };
    T sums[tall * wide] = {};
    BOTRYS_ROLLED for (int k = 0; k < depth; ++k) {
      BOTRYS_UNROLL for (int e = 0; e < tall * wide; ++e) {
        sums[e] = add_product(sums[e], a(row(e % tall), k),
                              conjugate_if(conjugated, b(k, column(e / tall))));
      }
    }
    BOTRYS_UNROLL for (int e = 0; e < tall * wide; ++e) c(row(e % tall), column(e / tall)) =
        sums[e];
  });
  if (!hermitian) return;
  team.each(c.columns, c.rows, [&](Index j, Index i) {
    if (i <= j) c(i, j) = i == j ? from_real<T>(real_part(c(i, i))) : conjugate(c(j, i));
  });
}

}  // namespace botrys::detail

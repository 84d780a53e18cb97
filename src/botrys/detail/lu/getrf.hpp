// LU with partial pivoting (getrf) for a team (see teams/serial_team.hpp), at any size and scale.
// No sum is split among threads, so the bits do not depend on the size of the team.
#pragma once

#include <botrys/detail/core/division.hpp>
#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/lu/signs.hpp>
#include <botrys/detail/teams/matrices.hpp>

namespace botrys::detail {

/// One thread's running search for the first of the largest entries.
struct FirstLargest {
  Index row, key = -1;

  template <class T>
  BOTRYS_INLINE void consider(Index i, T entry) {
    const Index own = size_key(size(entry));
    row = select(own > key, i, row);
    key = larger(own, key);
  }
};

/// The first row, from k on, with the largest entry in column k.
template <class Team, class T>
BOTRYS_INLINE Index find_pivot(const Team& team, Matrix<T> a, Index n, Index k) {
  if constexpr (IsSerial<Team>) {
    FirstLargest search{k};
    team.each(n - k, [&](Index i) BOTRYS_INLINED { search.consider(k + i, a(k + i, k)); });
    return search.row;
  } else {
    const auto key = [&](Index i) { return Index{size_key(size(a(k + i, k)))}; };
    const Index best = team.max(n - k, key);
    return k + first_where(team, n - k, [&](Index i) { return key(i) == best; });
  }
}

inline constexpr int team_panel = 4;

/// Subtracts from c, which is square, the product of team_panel columns of l and rows of u. A
/// thread keeps a few rows of l in its registers.
template <class Team, class T>
BOTRYS_INLINE void subtract_panel_product(const Team& team, Matrix<T> l, Matrix<T> u, Matrix<T> c,
                                          int side) {
  constexpr int tall = is_complex<T> ? 2 : 4;
  const int groups = ceil_div(side, tall), step = larger(1, team.threads() / groups);
  team.each(groups * step, [&](Index task) BOTRYS_INLINED {
    const int first = IsSerial<Team> ? 0 : static_cast<int>(task) / groups;
    const int group = static_cast<int>(task) - first * groups;
    T *rows[tall], left[tall][team_panel];
    BOTRYS_UNROLL for (int r = 0; r < tall; ++r) {
      const int i = group + r * groups < side ? group + r * groups : group;
      rows[r] = &c(i, 0);
      BOTRYS_UNROLL for (int t = 0; t < team_panel; ++t) left[r][t] = l(i, t);
    }
    BOTRYS_INDEPENDENT for (int j = first; j < side; j += IsSerial<Team> ? 1 : step) {
      T sums[tall];
      BOTRYS_UNROLL for (int r = 0; r < tall; ++r) sums[r] = rows[r][j * c.column_stride];
      BOTRYS_UNROLL for (int e = 0; e < tall * team_panel; ++e) {
        sums[e % tall] = subtract_product(sums[e % tall], left[e % tall][e / tall], u(e / tall, j));
      }
      BOTRYS_UNROLL for (int r = 0; r < tall; ++r) rows[r][j * c.column_stride] = sums[r];
    }
  });
}

/// Turns a into L and U, and the columns of b into L^-1 P b. The first thread calls interchanged(k,
/// p) in each step.
template <class Team, class T, class Interchanged>
struct Elimination {
  const Team& team;
  Matrix<T> a;
  Index n;
  Interchanged interchanged;
  Matrix<T> b;
  Index columns;
  int outcome = status::success;

  /// Step k, in the least code.
  BOTRYS_INLINE void step(Index k) {
    const Index p = find_pivot(team, a, n, k);
    team.each(p == k ? 1 : n, [&](Index j) {
      swap_values(a(k, j), a(p, j));
      if (j == 0) interchanged(k, p);
    });
    const auto divided = TrueDivision{}(checked(a(k, k), k));
    team.each(n - k - 1, [&](Index below) BOTRYS_INLINED {
      const Index i = k + 1 + below;
      const T l = a(i, k) = divided(a(i, k));
      BOTRYS_ROLLED for (Index j = k + 1; j < n; ++j) {
        a(i, j) = subtract_product(a(i, j), l, a(k, j));
      }
    });
    if (columns > 0) follow_in_b(k, p);
  }

  /// The team_panel steps from k on. All other columns of a wait until those are done.
  BOTRYS_INLINE void panel(Index k) {
    Index pivots[team_panel], next = 0;
    BOTRYS_UNROLL for (int t = 0; t < team_panel; ++t) {
      pivots[t] = IsSerial<Team> && t > 0 ? next : find_pivot(team, a, n, k + t);
      next = step_in_panel(k, t, pivots[t]);
      if (columns > 1) follow_in_b(k + t, pivots[t]);
    }
    const Index end = k + team_panel;
    team.each(n - team_panel, [&](Index other) BOTRYS_INLINED {
      const Index j = other < k ? other : other + team_panel;
      T u[team_panel];
      BOTRYS_UNROLL for (int t = 0; t < team_panel; ++t) {
        u[t] = a(pivots[t], j);
        a(pivots[t], j) = a(k + t, j);
        BOTRYS_UNROLL for (int q = 0; q < t; ++q) {
          if (j > k) u[t] = subtract_product(u[t], a(k + t, k + q), u[q]);
        }
        a(k + t, j) = u[t];
      }
    });
    if (end == n) return;
    // Neighbouring threads in lockstep, or else the iterations of one thread, go along the dense
    // axis.
    const bool turned = (a.row_stride == 1) != Team::in_lockstep;
    const Matrix<T> l = a.from(end, k), u = a.from(k, end), c = a.from(end, end);
    subtract_panel_product(team, turned ? u.transposed() : l, turned ? l.transposed() : u,
                           turned ? c.transposed() : c, static_cast<int>(n - end));
  }

 private:
  /// A row of a panel, beside that of b if it has one column.
  struct Row {
    T a[team_panel], b;
  };

  /// Any entry that is not finite reaches a pivot.
  BOTRYS_INLINE T checked(T pivot, Index k) {
    if (size(pivot) == 0) outcome = merge_status(outcome, static_cast<int>(k + 1));
    if (!is_finite(pivot)) outcome = status::overflow;
    return pivot;
  }

  BOTRYS_INLINE void follow_in_b(Index k, Index p) const {
    team.each(columns, [&](Index j) { swap_values(b(k, j), b(p, j)); });
    team.each(n - k - 1, columns, [&](Index i, Index j) {
      b(k + 1 + i, j) = subtract_product(b(k + 1 + i, j), a(k + 1 + i, k), b(k, j));
    });
  }

  /// A thread that is alone finds the next pivot on its way, and returns that.
  BOTRYS_INLINE Index step_in_panel(Index first, int t, Index p) {
    const auto read = [&](Index i) BOTRYS_INLINED {
      Row row{{}, columns == 1 ? b(i, 0) : T{}};
      BOTRYS_UNROLL for (int j = 0; j < team_panel; ++j) row.a[j] = a(i, first + j);
      return row;
    };
    const auto write = [&](Index i, const Row& row) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int j = 0; j < team_panel; ++j) a(i, first + j) = row.a[j];
      if (columns == 1) b(i, 0) = row.b;
    };
    const Index k = first + t;
    const Row top = read(p);
    const T pivot = top.a[t], inverse = reciprocal(pivot);
    const bool in_range = in_safe_range(size(pivot));
    if (!in_range) checked(pivot, k);
    FirstLargest next{k + 1};
    once(team, [&] { interchanged(k, p); });  // and all have read the pivot's row
    team.each(n - k - 1, [&](Index below) BOTRYS_INLINED {
      const Index i = k + 1 + below;
      Row row = read(i == p ? k : i);
      const T l = row.a[t] =
          __builtin_expect(in_range, 1) ? row.a[t] * inverse : TrueDivision{}(pivot)(row.a[t]);
      BOTRYS_UNROLL for (int j = t + 1; j < team_panel; ++j) {
        row.a[j] = subtract_product(row.a[j], l, top.a[j]);
      }
      row.b = subtract_product(row.b, l, top.b);
      write(i, row);
      if (t + 1 < team_panel) next.consider(i, row.a[t + 1]);
      if (!IsSerial<Team> && i == p) write(k, top);
    });
    if (IsSerial<Team>) write(k, top);
    return next.row;
  }
};

struct Eliminated {
  int status;   ///< By pivots that are exactly zero, and entries that are not finite.
  int largest;  ///< The binade of the largest entry of A.
};

/// See Elimination. As in LAPACK, a zero pivot does not stop it. Input that is not finite does,
/// before the first step.
template <class Team, class T, class Interchanged>
BOTRYS_INLINE Eliminated factor(const Team& team, Matrix<T> a, Index n, Interchanged interchanged,
                                Matrix<T> b = {}, Index columns = 0) {
  const bool contiguous = Sized<Team> && smaller(a.row_stride, a.column_stride) == 1 &&
                          a.row_stride + a.column_stride == n + 1;
  const auto largest_of = [&](Matrix<T> entries, Index tall, Index wide) BOTRYS_INLINED {
    return largest_integer(team, tall, wide, [&](Index i, Index j) BOTRYS_INLINED {
      return binade(largest_part(entries(i, j)));
    });
  };
  const int largest = contiguous ? largest_of({a.data, 0, 1}, 1, n * n) : largest_of(a, n, n);
  if (largest > 2 * Format<RealOf<T>>::bias) return {status::not_finite, largest};

  Elimination<Team, T, Interchanged> elimination{team, a, n, interchanged, b, columns};
  Index k = 0;
  if constexpr (Sized<Team>) {
    for (; k + team_panel <= n; k += team_panel) elimination.panel(k);
  }
  for (; k < n; ++k) elimination.step(k);
  return {elimination.outcome, largest};
}

}  // namespace botrys::detail

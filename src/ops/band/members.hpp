// What a team does for one member of a banded call, at any size.
#pragma once

#include <botrys/detail/band/signs.hpp>
#include <botrys/detail/band/statuses.hpp>

#include "ops/band/problem.hpp"

namespace botrys::detail {

/// Fast memory, through which a band's columns pass as it is factored. The default is none.
template <class T>
struct BandWindow {
  T* entries = nullptr;
  int size = 0;
};

template <class Team, class T>
BOTRYS_INLINE void factor_through(BandWindow<T> window, const Team& team, BandShape shape,
                                  Matrix<T> storage, Matrix<int> pivots, bool pivoting) {
  const int rows = shape.rows(), columns = window.size / rows;
  const bool passes = window.entries != nullptr;
  TrueDivision by;
  for (BandSteps steps; steps.end < shape.n;) {
    const int first = steps.begin = steps.end,
              count = passes ? smaller(columns, shape.n - first) : 0;
    steps.end = !passes || first + count == shape.n ? shape.n : first + columns - shape.reach();
    team.each(count * rows,
              [&](int e) { window.entries[e] = storage(e % rows, first + e / rows); });
    gbtrf(team, shape, passes ? Matrix<T>{window.entries - Index{first} * rows, 1, rows} : storage,
          pivots, pivoting, by, steps);
    team.each(count * rows,
              [&](int e) { storage(e % rows, first + e / rows) = window.entries[e]; });
  }
}

/// Factors a band that is in its storage, and returns whether the factors can be trusted.
template <class Team, class T>
BOTRYS_INLINE bool factor_band_soundly(const Team& team, BandShape shape, Matrix<T> storage,
                                       Matrix<int> pivots, bool pivoting,
                                       BandWindow<T> window = {}) {
  const int largest = largest_in_band(team, shape, storage, pivoting);
  factor_through(window, team, shape, storage, pivots, pivoting);
  return !band_is_doubtful(team, shape, storage, pivots, largest);
}

/// If the factors take the place of the band, `spare` has room to keep that for a second look.
template <class Team, class T>
BOTRYS_INLINE void factor_band_member(const Team& team, const BandLuProblem<T>& problem,
                                      Member member, T* spare, BandWindow<T> window = {}) {
  const BandShape shape = problem.shape;
  const Matrix<T> storage = problem.lu[member], kept{spare, 1, shape.rows()};
  const auto copy = [&](Matrix<T> from, Matrix<T> to) {
    team.each(shape.n, [&](Index j) {
      for (int row = shape.below; row < shape.rows(); ++row) to(row, j) = from(row, j);
    });
  };
  if (problem.in_place) {
    copy(storage, kept);
    clear_fill(team, shape, storage);
  } else {
    spread_band(team, problem.a, member, shape, storage);
  }
  const bool sound =
      factor_band_soundly(team, shape, storage, problem.pivots[member], problem.pivoting, window);
  if (!sound && problem.in_place) copy(kept, storage);
  once(team, [&] {
    sound ? report(problem.info, member, status::success) : problem.doubts.raise(member);
  });
}

/// One thread overwrites a column y with the solution. The factors may be those of the transpose,
/// if the problem says so.
template <class T, class F, class Y, class By>
BOTRYS_INLINE void solve_band_column(const BandSolveProblem<T>& problem, Matrix<F> factors,
                                     Matrix<const int> pivots, Matrix<Y> y, By by) {
  const BandShape shape = problem.shape;
  // A^H x = b is A^T conj(x) = conj(b).
  const auto conjugate_all = [&] {
    for (int i = 0;
         is_complex<T> && problem.transposed_factors() && problem.a.conjugated && i < shape.n; ++i)
      y(i, 0) = conjugate(y(i, 0));
  };
  const auto folded = [&](int position, int /*column*/) -> Y& {
    return y(shape.unknown(position), 0);
  };
  conjugate_all();
  problem.transposed_factors() ? gbtrs_transposed<1>(shape, factors, pivots, folded, by)
                               : gbtrs<1>(shape, factors, pivots, folded, by, [] {});
  conjugate_all();
}

}  // namespace botrys::detail

// The banded calls for a team (see solo.hpp), at any size and scale. They serve the team path, and
// give the verdict on each member that a tuned kernel finds out of the ordinary.
#pragma once

#include <botrys/algorithms/band.hpp>
#include <botrys/core/arena.hpp>
#include <botrys/core/status_codes.hpp>

namespace botrys::detail {

/// Of the band from `below` under the diagonal to `above` over it.
template <class Team, class T>
BOTRYS_INLINE bool band_is_finite(const Team& team, Matrix<T> a, int n, int below, int above) {
  return team.max(n, [&](Index j) {
    bool finite = true;
    for (Index i = larger<Index>(0, j - above); i <= smaller<Index>(n - 1, j + below); ++i)
      finite &= is_finite(a(i, j));
    return !finite;
  }) == 0;
}

/// The status that factors imply. `unbounded` is the one for entries that are not finite.
template <class Team, class T, class Int>
BOTRYS_INLINE int judge_band(const Team& team, BandShape shape, Matrix<T> storage,
                             Matrix<Int> pivots, int unbounded) {
  const Matrix<T> a = shape.square(storage);
  const int n = shape.n;
  if (!band_is_finite(team, a, n, shape.below, shape.reach())) return unbounded;
  const auto is_bad = [&](Index j) {
    return pivots(j, 0) <= j || pivots(j, 0) > smaller<Index>(n, j + 1 + shape.below);
  };
  if (team.max(n, is_bad) != 0) return status::bad_pivots;
  const Index zero = first_where(team, n, [&](Index j) { return size(a(j, j)) == 0; });
  return zero < n ? static_cast<int>(zero + 1) : status::success;
}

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
    factor_band(team, shape,
                passes ? Matrix<T>{window.entries - Index{first} * rows, 1, rows} : storage, pivots,
                pivoting, by, steps);
    team.each(count * rows,
              [&](int e) { storage(e % rows, first + e / rows) = window.entries[e]; });
  }
}

/// Factors a band that is in its storage, and returns the status. Factors that are not finite get
/// NaN on their diagonal.
template <class Team, class T>
BOTRYS_INLINE int factor_and_judge(const Team& team, BandShape shape, Matrix<T> storage,
                                   Matrix<int> pivots, bool pivoting, BandWindow<T> window = {}) {
  const Matrix<T> a = shape.square(storage);
  const bool finite = band_is_finite(team, a, shape.n, shape.below, shape.above);
  factor_through(window, team, shape, storage, pivots, pivoting);
  const int verdict =
      finite ? judge_band(team, shape, storage, pivots, status::overflow) : status::not_finite;
  if (verdict < 0) team.each(shape.n, [&](Index j) { a(j, j) = not_a_number<T>(); });
  return verdict;
}

template <class Team, class T>
BOTRYS_INLINE void factor_band_member(const Team& team, const BandLuProblem<T>& problem,
                                      Member member, BandWindow<T> window = {}) {
  const Matrix<T> storage = problem.lu[member];
  problem.in_place ? clear_fill(team, problem.shape, storage)
                   : spread_band(team, problem.a, member, problem.shape, storage);
  const int verdict = factor_and_judge(team, problem.shape, storage, problem.pivots[member],
                                       problem.pivoting, window);
  once(team, [&] { report(problem.info, member, verdict); });
}

/// Solves members by one matrix.
template <class T>
class BandSolver {
 public:
  BOTRYS_INLINE constexpr BandSolver(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem) {
    const Index n = problem.given() ? 0 : problem.shape.n;
    own_factors_ = {arena.take<T>(n * problem.shape.rows()), 1, problem.shape.rows()};
    own_pivots_ = {arena.take<int>(n), 1, 0};
  }

  static BOTRYS_INLINE constexpr std::size_t bytes(const BandSolveProblem<T>& problem) {
    Arena arena;
    BandSolver(problem, arena);
    return arena.used();
  }

  template <class Team>
  BOTRYS_INLINE void prepare(const Team& team, Member member) {
    if (problem_.given()) {
      factors_ = problem_.lu[member];
      pivots_ = problem_.pivots[member];
      verdict_ = judge_band(team, problem_.shape, factors_, pivots_, status::not_finite);
      return;
    }
    factors_ = own_factors_.read_only();
    pivots_ = own_pivots_.read_only();
    spread_band(team, problem_.a, member, problem_.shape, own_factors_);
    verdict_ = factor_and_judge(team, problem_.shape, own_factors_, own_pivots_, problem_.pivoting);
  }

  /// Solves the columns for which is_due(column) holds, and reports and returns the status. The
  /// others are solved already.
  template <class Team, class IsDue>
  BOTRYS_INLINE int solve(const Team& team, Member member, IsDue is_due) const {
    const int n = problem_.shape.n;
    const Index columns = problem_.columns;
    const Matrix<const T> b = problem_.b[member];
    const Matrix<T> x = problem_.x[member];
    const bool finite = team.max(columns, n, [&](Index c, Index i) {
      return is_due(c) && !is_finite(b(i, c));
    }) == 0;
    int verdict = finite ? verdict_ : status::not_finite;
    if (verdict == status::success) {
      team.each(columns, [&](Index c) {
        if (is_due(c)) solve_column(b.from(0, c), x.from(0, c));
      });
      if (!all_finite(team, x.transposed(), columns, n)) verdict = status::overflow;
    }
    if (verdict != status::success) fill_with_nan(team, x.transposed(), columns, n);
    once(team, [&] { report(problem_.info, member, verdict); });
    return verdict;
  }

  /// For a member whose columns before `first` are solved.
  template <class Team>
  BOTRYS_INLINE void redo(const Team& team, Member member, Index first) {
    prepare(team, member);
    solve(team, member, [&](Index column) { return column >= first; });
  }

 private:
  BOTRYS_INLINE void solve_column(Matrix<const T> b, Matrix<T> x) const {
    const BandShape shape = problem_.shape;
    // A^H x = b is A^T conj(x) = conj(b).
    const bool conjugated = problem_.turned() && problem_.a.conjugated;
    for (int i = 0; i < shape.n; ++i) x(i, 0) = conjugate_if(conjugated, b(i, 0));
    const auto y = [&](int position, int /*column*/) -> T& {
      return x(shape.unknown(position), 0);
    };
    TrueDivision by;
    problem_.turned() ? sweep_band_transposed<1>(shape, factors_, pivots_, y, by)
                      : sweep_band<1>(shape, factors_, pivots_, y, by, [] {});
    for (int i = 0; is_complex<T> && conjugated && i < shape.n; ++i) x(i, 0) = conjugate(x(i, 0));
  }

  const BandSolveProblem<T>& problem_;
  Matrix<T> own_factors_{};
  Matrix<int> own_pivots_{};
  Matrix<const T> factors_{};
  Matrix<const int> pivots_{};
  int verdict_ = status::success;
};

}  // namespace botrys::detail

// The second look (see backends/second_look/second_look.hpp) at the factors of bands, and solves by
// them. It interchanges rows even where the call allowed it not to.
#pragma once

#include "ops/band/members.hpp"

#include "ops/lu/extended_lu.hpp"

namespace botrys::detail {

/// Factors a member's band, and returns its status.
template <class Team, class T>
BOTRYS_FUNCTION int factor_extended(const Team& team, const ExtendedLu<ExtendedOf<T>>& lu,
                                    const Band<T>& a, Member member, BandShape shape,
                                    FactorUse use) {
  const auto row_is_bad = [&](Index i) {
    bool finite = true;
    a.each_in_row(member, static_cast<int>(i), [&](int, T entry) { finite &= is_finite(entry); });
    return !finite;
  };
  if (team.max(shape.n, row_is_bad) != 0) return status::not_finite;
  return lu.factor(team, use, [&] { spread_band(team, a, member, shape, lu.storage()); });
}

template <class T>
class SecondLook<BandLuProblem<T>> {
 public:
  BOTRYS_INLINE SecondLook(const BandLuProblem<T>& problem, Arena& arena)
      : problem_(problem), lu_(problem.shape, arena) {}

  int size() const { return problem_.shape.below; }

  /// Factors that fail with a negative status get NaN.
  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) {
    const BandShape shape = problem_.shape;
    const Matrix<T> storage = problem_.lu[member];
    int outcome = last_.status(problem_.batch, member, [&] {
      return factor_extended(team, lu_, problem_.a, member, shape, FactorUse::storing);
    });
    if (outcome >= 0) {
      team.each(shape.n, shape.rows(),
                [&](Index j, Index row) { storage(row, j) = rounded<T>(lu_.storage()(row, j)); });
      outcome = check_band_factors(team, shape, storage, lu_.row_interchanges(), status::overflow);
    }
    if (outcome < 0) fill_with_nan(team, storage, shape.rows(), shape.n);
    team.each(shape.n, [&](Index k) {
      problem_.pivots[member](k, 0) =
          outcome < 0 ? static_cast<int>(k + 1) : lu_.row_interchanges()(k, 0);
    });
    return outcome;
  }

 private:
  const BandLuProblem<T>& problem_;
  ExtendedLu<ExtendedOf<T>> lu_;
  LastPrepared last_;
};

template <class T>
class SecondLook<BandSolveProblem<T>> {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE SecondLook(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        lu_(problem.prefactored() ? BandShape{} : problem.shape, arena),
        columns_(problem.shape.n, problem.columns, arena) {}

  int size() const { return problem_.shape.below; }

  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) {
    const BandSolveProblem<T>& p = problem_;
    const auto prepare = [&] {
      return last_.status(p.batch, member, [&] {
        return p.prefactored()
                   ? check_band_factors(team, p.shape, p.lu[member], p.pivots[member],
                                        status::not_finite)
                   : factor_extended(team, lu_, p.a, member, p.shape, FactorUse::solving);
      });
    };
    const auto apply = [&](Matrix<W> y, int count) {
      const auto by = [](W pivot) { return [pivot](W x) { return divide(x, pivot); }; };
      team.each(count, [&](Index j) {
        p.prefactored()
            ? solve_band_column(p, p.lu[member], p.pivots[member], y.from(0, j), by)
            : solve_band_column(p, lu_.storage(), lu_.row_interchanges(), y.from(0, j), by);
      });
      return status::success;
    };
    return columns_.settle(team, p.doubts, member, p.b[member], p.x[member], prepare, apply);
  }

 private:
  const BandSolveProblem<T>& problem_;
  ExtendedLu<W> lu_;
  DoubtfulColumns<T> columns_;
  LastPrepared last_;
};

}  // namespace botrys::detail

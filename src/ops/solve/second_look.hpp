// The second look (see backends/second_look/second_look.hpp) at every kind of dense solve.
#pragma once

#include "ops/lu/second_look.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail {

template <class T>
class SecondLook<SolveProblem<T>> {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE SecondLook(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        lu_(problem.factors.prefactored ? 0 : n_, arena),
        columns_(n_, problem.columns, arena) {}

  int size() const { return n_; }

  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) {
    const Matrix<T> x = problem_.x[member];
    // An inverse that has some of its columns may have overwritten A. The others overflowed.
    const auto is_stored = [&](Index j) { return !problem_.doubts.has(member, j); };
    if (problem_.inverts && team.max(n_, is_stored) != 0) {
      fill_with_nan(team, x, n_, n_);
      return status::overflow;
    }

    const bool prefactored = problem_.factors.prefactored;
    const auto stored = [&](Index i, Index j) { return factor_entry(problem_, member, i, j); };
    const auto b = [&](Index i, Index j) {
      return problem_.inverts ? from_real<T>(i == j ? 1 : 0) : problem_.b[member](i, j);
    };
    const auto prepare = [&] {
      return last_.status(problem_.batch, member, [&] {
        return prefactored ? check_factors(team, stored, n_, problem_.pivots[member])
                           : factor_extended(team, lu_, problem_.a, member, n_, FactorUse::solving);
      });
    };
    const auto apply = [&](Matrix<W> y, int count) {
      const auto lu = [&](Index i, Index j) {
        return prefactored ? extend(stored(i, j)) : lu_.storage()(i, j);
      };
      const Matrix<const int> rows = prefactored ? problem_.pivots[member] : lu_.row_interchanges();
      const bool pivots_last = problem_.factors.pivots_last;
      if (!pivots_last) interchange(team, rows, y, count, false);
      substitute(team, lu, n_, problem_.factors, y, count);
      if (pivots_last || !prefactored)
        interchange(team, prefactored ? rows : lu_.column_interchanges(), y, count, true);
      return status::success;
    };
    return columns_.settle(team, problem_.doubts, member, b, x, prepare, apply);
  }

 private:
  template <class Team>
  BOTRYS_INLINE void interchange(const Team& team, Matrix<const int> pivots, Matrix<W> y, int count,
                                 bool backwards) const {
    if (pivots.data != nullptr) interchange_rows(team, pivots, y, n_, count, backwards);
  }

  const SolveProblem<T>& problem_;
  int n_;
  ExtendedLu<W> lu_;
  DoubtfulColumns<T> columns_;
  LastPrepared last_;
};

}  // namespace botrys::detail

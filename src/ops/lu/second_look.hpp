// The second look (see runtime/second_look.hpp) at dense LU factors, determinants and solves.
#pragma once

#include <botrys/algorithms/team_solve.hpp>

#include "ops/lu/extended_lu.hpp"

namespace botrys::detail {

/// Factors a member's matrix, and returns its status.
template <class Team, class T>
BOTRYS_FUNCTION int factor_extended(const Team& team, const ExtendedLu<ExtendedOf<T>>& lu,
                                    const Coefficients<T>& a, Member member, int n, FactorUse use) {
  const auto entry = [&](Index i, Index j) { return a(member, i, j); };
  if (!all_finite(team, entry, n, n)) return status::not_finite;
  return lu.factor(team, use, [&] {
    team.each(n, n, [&](Index i, Index j) { lu.storage()(i, j) = extend(entry(i, j)); });
  });
}

template <class T>
class SecondLook<LuProblem<T>> {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE SecondLook(const LuProblem<T>& problem, Arena& arena)
      : problem_(problem), n_(problem.n), lu_(n_, arena) {}

  int size() const { return n_; }

  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) {
    const bool storing = problem_.lu.data != nullptr;
    const int outcome = last_.status(problem_.batch, member, [&] {
      return factor_extended(team, lu_, problem_.a, member, n_,
                             storing ? FactorUse::storing : FactorUse::solving);
    });
    if (storing) return store_factors(team, member, outcome);
    once(team, [&] { store_determinant(problem_, member, determinant(outcome)); });
    return outcome;
  }

 private:
  template <class Team>
  BOTRYS_INLINE int store_factors(const Team& team, Member member, int outcome) const {
    const Matrix<T> lu = problem_.lu[member];
    if (outcome >= 0) {
      team.each(n_, n_, [&](Index i, Index j) { lu(i, j) = rounded<T>(lu_.storage()(i, j)); });
      const int stored = judge_given(team, lu, n_, {});  // a pivot may have underflowed
      outcome = stored < 0 ? status::overflow : stored;
    }
    if (outcome < 0) fill_with_nan(team, lu, n_, n_);
    team.each(n_, [&](Index k) {
      problem_.pivots[member](k, 0) =
          outcome < 0 ? static_cast<int>(k + 1) : lu_.row_interchanges()(k, 0);
    });
    return outcome;
  }

  BOTRYS_INLINE Determinant<T> determinant(int outcome) const {
    if (outcome != status::success) return {outcome > 0 ? T{} : not_a_number<T>()};
    W product = from_real<W>(Extended(1));
    for (int k = 0; k < n_; ++k) {
      const bool odd =
          (lu_.row_interchanges()(k, 0) != k + 1) != (lu_.column_interchanges()(k, 0) != k + 1);
      product = product * lu_.storage()(k, k);
      if (odd) product = by_parts([](Extended part) { return -part; }, product);
    }
    const double power = detail::size(product).normalized().exponent + 1;
    return {rounded<T>(shifted(product, -power)), static_cast<int>(power)};
  }

  const LuProblem<T>& problem_;
  int n_;
  ExtendedLu<W> lu_;
  LastPrepared last_;
};

template <class T>
class SecondLook<SolveProblem<T>> {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE SecondLook(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        lu_(problem.factors.given ? 0 : n_, arena),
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

    const bool given = problem_.factors.given;
    const auto stored = [&](Index i, Index j) { return factor_entry(problem_, member, i, j); };
    const auto b = [&](Index i, Index j) {
      return problem_.inverts ? from_real<T>(i == j ? 1 : 0) : problem_.b[member](i, j);
    };
    const auto prepare = [&] {
      return last_.status(problem_.batch, member, [&] {
        return given ? judge_given(team, stored, n_, problem_.pivots[member])
                     : factor_extended(team, lu_, problem_.a, member, n_, FactorUse::solving);
      });
    };
    const auto apply = [&](Matrix<W> y, int count) {
      const auto lu = [&](Index i, Index j) {
        return given ? extend(stored(i, j)) : lu_.storage()(i, j);
      };
      const Matrix<const int> rows = given ? problem_.pivots[member] : lu_.row_interchanges();
      const bool pivots_last = problem_.factors.pivots_last;
      if (!pivots_last) interchange(team, rows, y, count, false);
      substitute(team, lu, n_, problem_.factors, y, count);
      if (pivots_last || !given)
        interchange(team, given ? rows : lu_.column_interchanges(), y, count, true);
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

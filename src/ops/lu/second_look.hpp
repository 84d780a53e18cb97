// The second look (see backends/second_look/second_look.hpp) at dense LU factors and determinants.
#pragma once

#include <botrys/detail/lu/trsm.hpp>

#include "ops/lu/extended_lu.hpp"
#include "ops/lu/results.hpp"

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
      const int stored = check_factors(team, lu, n_, {});  // a pivot may have underflowed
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

}  // namespace botrys::detail

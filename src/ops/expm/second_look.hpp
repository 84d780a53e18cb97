// The second look (see backends/second_look/second_look.hpp) at each function of the exponential
// family.
#pragma once

#include "ops/expm/problem.hpp"

#include "ops/expm/extended_expm.hpp"

namespace botrys::detail {

template <class T>
class SecondLook<FunctionOperands<T>> {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE SecondLook(const FunctionOperands<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        differentiates_(problem.function == ExpmKind::frechet),
        expm_(n_, differentiates_ ? 1 : problem.last, differentiates_, arena),
        columns_(n_, problem.columns, arena) {}

  int size() const { return n_; }

  template <class Team>
  BOTRYS_INLINE int settle(const Team& team, Member member) {
    const FunctionOperands<T>& p = problem_;
    const auto prepare = [&] {
      // Members that share A may differ in their times.
      const Batch same = p.function == ExpmKind::times ? Batch{} : p.batch;
      return last_.status(same, member, [&] { return exponentiate(team, member); });
    };
    if (p.function != ExpmKind::multiply) return store(team, member, prepare());
    return columns_.settle(
        team, p.doubts, member, p.b[member], p.g[member], prepare, [&](Matrix<W> y, int count) {
          return expm_.apply_transposed(team, y, count) ? status::success : status::inaccurate;
        });
  }

 private:
  template <class Team>
  BOTRYS_FUNCTION __attribute__((noinline)) int exponentiate(const Team& team,
                                                             Member member) const {
    const Matrix<const T> a = problem_.a[member], e = problem_.b[member];
    const RealOf<T> time = problem_.time_of(member);
    if (!is_finite(time) || !all_finite(team, a, n_, n_) ||
        (differentiates_ && !all_finite(team, e, n_, n_)))
      return status::not_finite;
    team.each(n_, n_, [&](Index i, Index j) {
      expm_.argument()(i, j) =
          extend(from_real<T>(time)) * extend(conjugate_if(problem_.conjugated, a(i, j)));
      if (differentiates_) expm_.direction()(i, j) = extend(e(i, j));
    });
    return expm_.run(team);
  }

  /// Calls f(k, matrix) for each output, which is to get expm_.result(k).
  template <class F>
  BOTRYS_INLINE void each_output(Member member, F f) const {
    const FunctionOperands<T>& p = problem_;
    for (int k = p.f.data == nullptr ? 1 : p.first; k <= (differentiates_ ? 1 : p.last); ++k)
      f(k, differentiates_ && k == 1 ? p.g[member] : p.f_at(k - p.first)[member]);
  }

  template <class Team>
  BOTRYS_INLINE int store(const Team& team, Member member, int outcome) const {
    each_output(member, [&](int k, Matrix<T> output) {
      if (outcome == status::success && k > 0 && !expm_.is_trusted(team, k))
        outcome = status::inaccurate;
      if (outcome != status::success) return;
      team.each(n_, n_,
                [&](Index i, Index j) { output(i, j) = rounded<T>(expm_.result(k)(i, j)); });
      if (!all_finite(team, output, n_, n_)) outcome = status::overflow;
    });
    if (outcome != status::success)
      each_output(member, [&](int, Matrix<T> output) { fill_with_nan(team, output, n_, n_); });
    return outcome;
  }

  const FunctionOperands<T>& problem_;
  int n_;
  bool differentiates_;
  ExtendedExpm<W> expm_;
  DoubtfulColumns<T> columns_;
  LastPrepared last_;
};

}  // namespace botrys::detail

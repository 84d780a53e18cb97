// The second look. A kernel watches cheap signs of doubt, and leaves a doubtful result undone (see
// core/doubts.hpp). That result is then computed again in Extended, by a portable algorithm,
// and rounded. The second look also gives every status other than success. It is compiled once for
// the host and once for the GPU, serves every path, and depends on the member alone.
//
// An operation joins with `doubts` in its problem, and a SecondLook for that, which has
//   a constructor from the problem and an Arena, which may only measure,
//   size(), the side of the square of entries that a team can work on at once, and
//   settle(team, member), which writes the member's doubtful results and returns its status.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/core/doubts.hpp>
#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/teams/matrices.hpp>

#include "backends/second_look/extended.hpp"

namespace botrys::detail {

template <class Problem>
class SecondLook;

/// The doubtful members of a problem, as a problem for the code that launches kernels.
template <class Problem>
struct Doubtful {
  Problem problem;
  Batch batch{problem.batch.outer, problem.batch.inner, problem.batch.only};

  static constexpr bool cost_varies = true;
  double multiplications() const { return 30 * problem.multiplications(); }

  /// The working memory of one team.
  std::size_t scratch_bytes() const {
    Arena arena;
    SecondLook<Problem>(problem, arena).size();
    return larger(arena.used(), Arena::alignment);
  }

  /// Settles those among the positions [begin, end).
  template <class Team>
  BOTRYS_INLINE void settle(const Team& team, SecondLook<Problem>& look, Index begin,
                            Index end) const {
    for (Index position = begin; (position = problem.doubts.next(position, end)) < end;
         ++position) {
      const Member member = batch.at(position);
      const int outcome = look.settle(team, member);
      once(team, [&] { report(problem.info, member, outcome); });
    }
  }
};

/// The status of the matrix that a team prepared last, for other members that share it.
class LastPrepared {
 public:
  template <class Prepare>
  BOTRYS_INLINE int status(const Batch& batch, Member member, Prepare prepare) {
    const Index matrix = member.position / batch.per_matrix;
    if (matrix != matrix_) status_ = prepare();
    matrix_ = matrix;
    return status_;
  }

 private:
  Index matrix_ = -1;
  int status_ = status::success;
};

/// c(i, j) = finish(c(i, j), l(i, 0), u(0, j)), which adds or subtracts the product. c and u have
/// the same column stride. Nearly all arithmetic of a second look is here.
template <class Team, class W, class Finish>
BOTRYS_FUNCTION void rank_one_update(const Team& team, Matrix<W> c, Matrix<W> l, Matrix<W> u,
                                     int rows, int columns, Finish finish) {
  if constexpr (IsSerial<Team>) {
    for (int i = 0; c.column_stride == 1 && i < rows; ++i) {
      const W multiplier = l(i, 0);
      if (Magnitude::of(multiplier) == 0) continue;
      W* row = &c(i, 0);
      BOTRYS_INDEPENDENT for (int j = 0; j < columns; ++j) {
        row[j] = finish(row[j], multiplier, u.data[j]);
      }
    }
    if (c.column_stride == 1) return;
  }
  team.each(rows, columns, [&](Index i, Index j) { c(i, j) = finish(c(i, j), l(i, 0), u(0, j)); });
}

template <class Team, class Entry>
BOTRYS_INLINE Index largest_magnitude(const Team& team, Index rows, Index columns, Entry entry) {
  return team.max(rows, columns, [&](Index i, Index j) { return Magnitude::of(entry(i, j)); });
}

/// The doubtful columns of B and X. A column of B that is not finite spoils only its own.
template <class T>
class DoubtfulColumns {
  using W = ExtendedOf<T>;

 public:
  BOTRYS_INLINE DoubtfulColumns(int n, Index columns, Arena& arena)
      : n_(n),
        width_(
            static_cast<int>(smaller<Index>(columns, larger(1, smaller(32, (1 << 16) / (n + 1)))))),
        columns_(columns),
        y_{arena.take<W>(Index{n} * width_), width_, 1},
        states_(arena.take<State>(width_)) {}

  BOTRYS_INLINE int width() const { return width_; }

  /// prepare() returns the status of the matrix. apply(y, count) turns columns of B into those of
  /// X, and returns a status too. b(i, j) may read X.
  template <class Team, class B, class Prepare, class Apply>
  BOTRYS_INLINE int settle(const Team& team, const Doubts& doubts, Member member, B b, Matrix<T> x,
                           Prepare prepare, Apply apply) const {
    int outcome = status::success;
    bool finite_b = true;
    for (Index first = 0; first == 0 || first < columns_; first += larger(width_, 1)) {
      const int count = static_cast<int>(smaller<Index>(width_, columns_ - first));
      team.each(count, [&](Index j) { states_[j] = doubts.has(member, first + j) ? due : done; });
      const auto has = [&](State state) {
        return team.max(count, [&](Index j) { return states_[j] == state; }) != 0;
      };
      const auto is_bad = [&](Index i, Index j) { return !is_finite(b(i, first + j)); };
      if (team.max(n_, count,
                   [&](Index i, Index j) { return states_[j] == due && is_bad(i, j); }) != 0) {
        finite_b = false;
        team.each(count, [&](Index j) {
          if (states_[j] == done ||
              SerialTeam{}.max(n_, [&](Index i) { return is_bad(i, j); }) == 0)
            return;
          states_[j] = done;
          fill_with_nan(SerialTeam{}, x.from(0, first + j), n_, 1);
        });
      }
      if (outcome != status::success || (count > 0 && !has(due))) continue;
      if ((outcome = prepare()) != status::success) continue;

      team.each(n_, count, [&](Index i, Index j) {
        y_(i, j) = states_[j] == due ? extend(b(i, first + j)) : W{};
      });
      outcome = apply(y_, count);
      team.each(n_, count, [&](Index i, Index j) {
        if (states_[j] == due) x(i, first + j) = rounded<T>(y_(i, j));
      });
      const auto overflows = [&](Index i, Index j) {
        return states_[j] == due && !is_finite(x(i, first + j));
      };
      if (team.max(n_, count, overflows) != 0) outcome = merge_status(outcome, status::overflow);
    }
    if (outcome != status::success) fill_with_nan(team, x, n_, columns_);
    return finite_b ? outcome : status::not_finite;
  }

 private:
  enum State : int { done, due };

  int n_, width_;
  Index columns_;
  Matrix<W> y_;
  State* states_;
};

}  // namespace botrys::detail

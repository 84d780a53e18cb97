// Gaussian elimination in Extended, of a dense matrix (getrf) or a band (gbtrf), for a team.
//
// An entry that cancels to its rounding error becomes zero, so a singular matrix meets a pivot of
// exactly zero. Partial pivoting can also cancel a regular matrix, by growth or by a badly scaled
// pivot row. So a failure counts only if a safer choice of pivots fails too.
#pragma once

#include <botrys/detail/band/storage.hpp>
#include <botrys/detail/lu/signs.hpp>

#include "backends/second_look/second_look.hpp"

namespace botrys::detail {

/// What the factors are for.
enum class FactorUse {
  solving,  ///< They stay in Extended, which has bits to spare for some growth.
  storing,  ///< They are rounded for the caller, in a format that has no column interchanges.
};

template <class W>
class ExtendedLu {
 public:
  /// For a dense matrix. Its L gets LAPACK's order.
  BOTRYS_INLINE ExtendedLu(int n, Arena& arena)
      : shape_{n, n, 0, false},
        storage_{arena.take<W>(Index{n} * n), n, 1},
        a_(storage_),
        rows_(arena.take<int>(n)),
        columns_(arena.take<int>(n)),
        dense_(true) {}

  BOTRYS_INLINE ExtendedLu(BandShape shape, Arena& arena)
      : shape_(shape),
        storage_{arena.take<W>(Index{shape.n} * shape.rows()), 1, shape.rows()},
        a_(arena.measuring() ? storage_ : shape.square(storage_)),
        rows_(arena.take<int>(shape.n)) {}

  /// In LAPACK's formats. The column interchanges are for a dense matrix.
  BOTRYS_INLINE Matrix<W> storage() const { return storage_; }
  BOTRYS_INLINE Matrix<const int> row_interchanges() const { return {rows_, 1, 0}; }
  BOTRYS_INLINE Matrix<const int> column_interchanges() const { return {columns_, 1, 0}; }

  /// load() puts the matrix in storage(). Returns the step of the first zero pivot, `inaccurate`
  /// for growth, or success. Factors for storing are complete even with a zero pivot.
  template <class Team, class Load>
  BOTRYS_INLINE int factor(const Team& team, FactorUse use, Load load) const {
    const bool storing = use == FactorUse::storing;
    const int most_growth = storing ? DoubtLimits<double>{shape_.n}.growth() + 1 : 28;
    const Pivoting order[] = {Pivoting::partial,
                              dense_ && !storing ? Pivoting::complete : Pivoting::scaled,
                              Pivoting::partial};
    int first = status::success;
    for (int attempt = 0;; ++attempt) {
      load();
      const Index largest = team.max(
          shape_.n, [&](Index k) { return larger(largest_in_column(k, k), largest_in_row(k, k)); });
      const int zero = eliminate(team, order[attempt]);
      const bool grown = largest_product(team) > largest + most_growth * Magnitude::bit;
      const int outcome = zero > 0 ? zero : grown ? status::inaccurate : status::success;
      if (attempt == 0) first = outcome;
      if (outcome == status::success || attempt == 2) return outcome;
      if (attempt == 1 && first < 0) return outcome;
      if (attempt == 1 && !storing) return first;
    }
  }

 private:
  enum class Pivoting {
    partial,
    /// The last of the rows whose entry, relative to the largest in that row, is at least half the
    /// best. The known matrices with exponential growth rely on the first of equal entries winning.
    scaled,
    complete
  };

  BOTRYS_INLINE int below(Index k) const { return smaller<Index>(shape_.below, shape_.n - 1 - k); }
  BOTRYS_INLINE int right(Index k) const {
    return smaller<Index>(shape_.reach(), shape_.n - 1 - k);
  }

  /// Of what step k works on.
  BOTRYS_INLINE Index largest_in_row(Index i, Index k) const {
    return largest_magnitude(SerialTeam{}, 1, right(k) + 1, a_.from(i, k));
  }

  BOTRYS_INLINE Index largest_in_column(Index j, Index k, int skipped = 0) const {
    return largest_magnitude(SerialTeam{}, below(k) + 1 - skipped, 1, a_.from(k + skipped, j));
  }

  /// The magnitude of the largest product of an entry of L and one of U.
  template <class Team>
  BOTRYS_INLINE Index largest_product(const Team& team) const {
    return team.max(shape_.n, [&](Index k) {
      return largest_in_row(k, k) +
             larger<Index>(0, largest_in_column(k, k, 1) - Magnitude::of_one);
    });
  }

  /// Returns the step of the first zero pivot, or 0.
  template <class Team>
  BOTRYS_INLINE int eliminate(const Team& team, Pivoting pivoting) const {
    int zero = 0;
    BOTRYS_ROLLED for (int k = 0; k < shape_.n; ++k) {
      if (!bring_pivot(team, pivoting, k)) {
        zero = zero > 0 ? zero : k + 1;
        continue;
      }
      team.each(below(k), [&](Index i) {
        a_(k + 1 + i, k) = without_noise(divide(a_(k + 1 + i, k), a_(k, k)));
      });
      rank_one_update(team, a_.from(k + 1, k + 1), a_.from(k + 1, k), a_.from(k, k + 1), below(k),
                      right(k), [](W entry, W l, W u) BOTRYS_INLINED {
                        return without_noise(subtract_product(entry, l, u));
                      });
    }
    return zero;
  }

  /// Moves the pivot to (k, k), and returns whether it is other than zero.
  template <class Team>
  BOTRYS_INLINE bool bring_pivot(const Team& team, Pivoting pivoting, int k) const {
    const Index rows = below(k) + 1,
                candidates = pivoting == Pivoting::complete ? rows * rows : rows;
    const auto row_of = [&](Index c) {
      return k + (pivoting == Pivoting::scaled ? rows - 1 - c : c < rows ? c : c % rows);
    };
    const auto column_of = [&](Index c) { return c < rows ? k : k + c / rows; };
    const auto merit = [&](Index c) {
      const Index own = Magnitude::of(a_(row_of(c), column_of(c)));
      return pivoting != Pivoting::scaled || own == 0
                 ? own
                 : 2 * Magnitude::of_one + own - largest_in_row(row_of(c), k);
    };
    const Index best = team.max(candidates, merit),
                enough = pivoting == Pivoting::scaled ? best - Magnitude::bit : best;
    const Index chosen = first_where(team, candidates, [&](Index c) { return merit(c) >= enough; });
    const Index p = best == 0 ? k : row_of(chosen), q = column_of(chosen), start = dense_ ? 0 : k;

    team.each(p == k ? 1 : k + right(k) + 1 - start, [&](Index j) {
      swap_values(a_(k, start + j), a_(p, start + j));
      if (j > 0) return;
      rows_[k] = static_cast<int>(p + 1);
      if (dense_) columns_[k] = static_cast<int>(q + 1);
    });
    if (q != k) team.each(shape_.n, [&](Index i) { swap_values(a_(i, k), a_(i, q)); });
    return best != 0;
  }

  BandShape shape_;
  Matrix<W> storage_, a_;
  int *rows_, *columns_ = nullptr;
  bool dense_ = false;
};

}  // namespace botrys::detail

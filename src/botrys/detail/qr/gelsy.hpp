// Least squares by a complete orthogonal decomposition (gelsy), for a team (see
// teams/serial_team.hpp). For a team of one, entries may be SIMD vectors with a problem in each
// lane.
//
// QR with column pivoting gives A P = Q R, and stops at the rank r. If r is less than the number of
// unknowns, the first r rows of R are factored again, as R^H = Z S. Then X = P Z S^-H Q^H B.
//
// Column pivoting can miss a dependence, as in Kahan's matrix. So R is searched for a null vector
// by inverse iteration. If there is one, the column with the most weight in it may no longer be a
// pivot, and the factorisation starts again (Chan 1987).
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/qr/geqrf.hpp>
#include <botrys/detail/qr/problem.hpp>

namespace botrys::detail {

/// How many columns of B a team takes at a time.
BOTRYS_INLINE constexpr int least_squares_width(Index columns) {
  return static_cast<int>(larger<Index>(1, smaller<Index>(columns, 16)));
}

template <class T>
class LeastSquares {
  using Real = RealOf<T>;
  using Int = IntOf<Real>;

 public:
  /// For `width` columns of B at a time. Threads take whole columns, so a team's matrices are
  /// stored by rows, and those in lanes by columns.
  BOTRYS_INLINE constexpr LeastSquares(int rows, int unknowns, int width, Arena& arena)
      : m_(rows), n_(unknowns), steps_(smaller(rows, unknowns)) {
    if constexpr (std::is_arithmetic_v<Real>) {
      qr_ = {arena.take<T>(Index{m_ + 1} * (n_ | 1)), n_ | 1, 1};
    } else {
      qr_ = {arena.take<T>(Index{n_} * ((m_ + 1) | 1)), 1, (m_ + 1) | 1};
    }
    second_ = {arena.take<T>(Index{n_} * (steps_ | 1)), steps_ | 1, 1};
    y_ = {arena.take<T>(Index{larger(m_, n_)} * width), width, 1};
    taus_ = arena.take<T>(2 * steps_);
    norms_ = arena.take<Real>(n_);
    pivots_ = arena.take<Int>(steps_ + width);
  }

  static BOTRYS_INLINE constexpr std::size_t bytes(int rows, int unknowns, int width) {
    Arena arena;
    LeastSquares(rows, unknowns, width, arena);
    return arena.used();
  }

  /// Where A is to be put.
  BOTRYS_INLINE Matrix<T> a() const { return qr_; }
  /// Where columns of B are to be put, and those of X are left.
  BOTRYS_INLINE Matrix<T> y() const { return y_; }
  BOTRYS_INLINE Int rank() const { return rank_; }

  /// load() puts A in a(). It overwrites y().
  template <class Team, class Load>
  BOTRYS_INLINE void decompose(const Team& team, RankCutoff<ElementOf<Real>> cutoff, Load load) {
    for (bool again = false;; again = true) {
      load();
      scale_ = scale_to_one(team, qr_, qr_, m_, n_);
      if (!exclude_dependent_column(team, triangulate(team, cutoff, again))) break;
    }
    if (!any(rank_ < n_)) return;
    team.each(n_, taken_, [&](Index i, Index j) {
      second_(i, j) =
          i < j ? T{}
                : select((rank_ < n_) & (rank_ > static_cast<int>(j)), conjugate(qr_(j, i)), T{});
    });
    for (int k = 0; k < taken_; ++k) reflect_column(team, second_, n_, taken_, k, taus_ + steps_);
  }

  /// Unless their data is null, the norms of the residuals go to a column. A column of B that is
  /// not finite gives NaN.
  template <class Team>
  BOTRYS_INLINE void solve(const Team& team, int columns, Matrix<Real> residuals) const {
    Int* exponents = pivots_ + steps_;
    team.each(columns, [&](Index j) {
      const Scale<Real> scale = scale_to_one(SerialTeam{}, y_.from(0, j), y_.from(0, j), m_, 1);
      exponents[j] = select(scale.finite, scale.exponent, Int{} + spoiled);
    });
    for (int k = 0; k < taken_; ++k) {
      larf(team, qr_.from(k, k), select(rank_ > k, conjugate(taus_[k]), T{}), y_.from(k, 0), m_ - k,
           columns);
    }
    if (residuals.data != nullptr) {
      team.each(columns, [&](Index j) {
        Real sum{};
        for (int i = 0; i < m_; ++i) sum = select(rank_ > i, sum, add_square(sum, y_(i, j)));
        residuals(j, 0) = select(exponents[j] == spoiled, not_a_number<Real>(),
                                 PowerOfTwo<Real>(exponents[j])(Lanes<Real>::sqrt(sum)));
      });
    }
    team.each(n_, columns, [&](Index i, Index j) {
      y_(i, j) = select(rank_ > static_cast<int>(i), y_(i, j), T{});
    });
    for (int k = n_ - 1; k >= 0 && any(rank_ == n_); --k)
      eliminate(team, rank_ == n_, k, 0, k, columns, [&](Index i) { return qr_(i, k); });
    if (any(rank_ < n_)) {
      for (int k = 0; k < taken_; ++k) {
        eliminate(team, (rank_ < n_) & (rank_ > k), k, k + 1, taken_, columns,
                  [&](Index i) { return conjugate(second_(k, i)); });
      }
      for (int k = taken_ - 1; k >= 0; --k)
        larf(team, second_.from(k, k), taus_[steps_ + k], y_.from(k, 0), n_ - k, columns);
    }
    for (int k = taken_ - 1; k >= 0; --k)
      interchange_columns(team, y_.transposed(), columns, k, pivots_[k]);
    team.each(n_, columns, [&](Index i, Index j) {
      y_(i, j) = select(b_is_finite(j), PowerOfTwo<Real>(exponents[j] - scale_.exponent)(y_(i, j)),
                        not_a_number<T>());
    });
  }

  BOTRYS_INLINE auto a_is_finite() const { return scale_.finite; }

  /// Of a column that was solved last.
  BOTRYS_INLINE auto b_is_finite(Index j) const { return pivots_[steps_ + j] != spoiled; }

 private:
  /// In the place of a column's exponent.
  static constexpr int spoiled = Format<ElementOf<Real>>::bias;

  /// The norm at or below which what is left of a column is negligible. It is kept under the
  /// column.
  BOTRYS_INLINE Real negligible(Index j) const { return real_part(qr_(m_, j)); }

  /// QR with column pivoting (geqp3), up to the rank. Unless it is done `again`, it first sets what
  /// is negligible. Returns whether R may hide a dependence: its smallest singular value is at
  /// least its last diagonal entry over 2^rank.
  template <class Team>
  BOTRYS_INLINE MaskOf<Real> triangulate(const Team& team, RankCutoff<ElementOf<Real>> cutoff,
                                         bool again) {
    rank_ = Int{};
    Real least{}, most_negligible{}, halvings = splat<Real>(1);
    for (taken_ = 0; taken_ < steps_; ++taken_) {
      const int k = taken_;
      each_column(team, qr_.from(k, k), n_ - k, [&](Index j, auto access) {
        const auto squares = column_squares(qr_.from(k, k + j), m_ - k, access);
        access.store(norms_ + k + j, squares.boosted_norm() * undo_boost(squares.boost));
      });
      if (k == 0) {
        Real largest{};
        for (int j = 0; j < n_; ++j) largest = larger(norms_[j], largest);
        most_negligible = larger(cutoff.of_largest, cutoff.of_own) * largest;
        team.each(again ? 0 : n_, [&](Index j) {
          qr_(m_, j) = from_real<T>(larger(cutoff.of_largest * largest, cutoff.of_own * norms_[j]));
        });
      }

      Real norm{};
      Int pivot = Int{} + k;
      for (int j = k; j < n_; ++j) {
        const auto better = (norms_[j] > norm) & (norms_[j] > negligible(j)) & (rank_ == k);
        pivot = select(better, Int{} + j, pivot);
        norm = select(better, norms_[j], norm);
      }
      once(team, [&] { pivots_[k] = pivot; });
      if (!any(norm > 0)) break;
      rank_ = select(norm > 0, rank_ + 1, rank_);
      least = select(norm > 0, norm * halvings, least);
      halvings = larger(halvings / 2, splat<Real>(Format<ElementOf<Real>>::epsilon / 2));
      interchange_columns(team, qr_, m_ + 1, k, pivot);
      reflect_column(team, qr_, m_, n_, k, taus_);
    }
    return (rank_ > 1) & (least < most_negligible);
  }

  /// With N the diagonal of the negligible norms, one step of inverse iteration seeks a w for which
  /// R N^-1 w is shorter than w. Returns whether any `suspect` has one.
  template <class Team>
  BOTRYS_INLINE bool exclude_dependent_column(const Team& team, MaskOf<Real> suspect) {
    if (!any(suspect)) return false;
    const auto counts = [&](Index k) { return suspect & (rank_ > static_cast<int>(k)); };
    const auto weigh = [&](auto entry) {
      team.each(taken_, [&](Index k) {
        y_(k, 0) = select(counts(k), scaled(negligible(k), entry(k)), T{});
      });
    };
    const auto squares = [&] {
      Real sum{};
      for (int k = 0; k < taken_; ++k) sum = select(counts(k), add_square(sum, y_(k, 0)), sum);
      once(team, [] {});  // every thread has read them
      return sum;
    };

    weigh([](Index k) { return from_real<T>(splat<Real>((k % 2 == 0 ? 1 : -1) * (7 + k % 5))); });
    for (int k = 0; k < taken_; ++k)
      eliminate(team, counts(k), k, k + 1, taken_, 1,
                [&](Index i) { return conjugate(qr_(k, i)); });
    team.each(taken_, [&](Index k) { y_(k, 0) = select(counts(k), y_(k, 0), T{}); });
    scale_to_one(team, y_, y_, taken_, 1);
    const Real image = squares();
    for (int k = taken_ - 1; k >= 0; --k)
      eliminate(team, counts(k), k, 0, k, 1, [&](Index i) { return qr_(i, k); });
    weigh([&](Index k) { return y_(k, 0); });

    Real most{};
    Int heaviest{};
    for (int k = 0; k < taken_; ++k) {
      heaviest = select(size_key(size(y_(k, 0))) > size_key(most), Int{} + k, heaviest);
      most = larger_size(most, size(y_(k, 0)));
    }
    const auto dependent = suspect & !(squares() <= image);
    if (!any(dependent)) return false;

    team.each(taken_, [&](Index k) {
      const auto excluded = dependent & (heaviest == static_cast<int>(k));
      qr_(m_, k) =
          select(excluded, from_real<T>(splat<Real>(Format<ElementOf<Real>>::largest)), qr_(m_, k));
    });
    for (int k = taken_ - 1; k >= 0; --k)
      interchange_columns(team, qr_.from(m_, 0), 1, k, pivots_[k]);
    return true;
  }

  template <class Team>
  BOTRYS_INLINE void interchange_columns(const Team& team, Matrix<T> a, int rows, int k,
                                         Int pivot) const {
    for_each_value(pivot, [&](Index j, auto chosen) {
      team.each(j == k ? 0 : rows, [&](Index i) {
        const T own = a(i, k), other = a(i, j);
        a(i, k) = select(chosen, other, own);
        a(i, j) = select(chosen, own, other);
      });
    });
  }

  /// Where `wanted`, finds unknown k and takes it out of the rows [begin, end). entry(i) is row i
  /// of the triangle's column k, whose diagonal is real.
  template <class Team, class Mask, class Entry>
  BOTRYS_INLINE void eliminate(const Team& team, Mask wanted, int k, int begin, int end,
                               int columns, Entry entry) const {
    team.each(columns, [&](Index j) {
      y_(k, j) =
          select(wanted, by_parts([&](Real part) { return part / real_part(entry(k)); }, y_(k, j)),
                 y_(k, j));
    });
    team.each(end - begin, [&](Index i) {
      for (int j = 0; j < columns; ++j) {
        T& y = y_(begin + i, j);
        y = select(wanted, subtract_product(y, entry(begin + i), y_(k, j)), y);
      }
    });
  }

  int m_, n_, steps_;
  int taken_ = 0;  ///< The steps that the factorisation took: the largest rank of any lane.
  Matrix<T> qr_{}, second_{}, y_{};
  T* taus_{};  ///< Of the first factorisation, and then of the second.
  Real* norms_{};
  Int* pivots_{};  ///< And after them the exponents by which the columns of B were scaled.
  Scale<Real> scale_{};
  Int rank_{};
};

/// Reports a member. Unless the `outcome` for its finite columns of B is success, it fills all its
/// results with NaN.
template <class Team, class T>
BOTRYS_INLINE void finalize_least_squares(const Team& team, const LeastSquaresProblem<T>& problem,
                                          Member member, int outcome, bool finite_b, int rank) {
  const bool solved = outcome == status::success;
  if (!solved) fill_with_nan(team, problem.x[member], problem.unknowns, problem.columns);
  if (!solved && problem.residuals.data != nullptr)
    fill_with_nan(team, problem.residuals[member], problem.columns, 1);
  once(team, [&] {
    report(problem.info, member, finite_b ? outcome : status::not_finite);
    report(problem.rank, member, solved ? rank : 0);
  });
}

/// Decomposes a work item's matrix, and solves and reports each of its members. `memory` is that of
/// a LeastSquares of this width.
template <class Team, class T>
BOTRYS_INLINE void least_squares_item(const Team& team, const LeastSquaresProblem<T>& problem,
                                      Index item, int width, void* memory) {
  Arena arena(memory);
  LeastSquares<T> solver(problem.rows, problem.unknowns, width, arena);
  solver.decompose(team, problem.cutoff, [&] {
    copy_matrix(team, problem.a[problem.batch.source(item)], solver.a(), problem.rows,
                problem.unknowns, problem.a);
  });

  for_each_member(problem.batch, item, [&](Member member) {
    int outcome = solver.a_is_finite() ? status::success : status::not_finite;
    bool finite_b = true;
    for (Index first = 0; solver.a_is_finite() && first < problem.columns; first += width) {
      const int columns = static_cast<int>(smaller<Index>(width, problem.columns - first));
      copy_matrix(team, problem.b[member].from(0, first), solver.y(), problem.rows, columns,
                  problem.b);
      solver.solve(team, columns, problem.residuals[member].from(first, 0));
      copy_matrix(team, solver.y(), problem.x[member].from(0, first), problem.unknowns, columns,
                  problem.x);
      for (int j = 0; j < columns; ++j) finite_b &= solver.b_is_finite(j);
      const auto overflows = [&](Index i, Index j) {
        return solver.b_is_finite(j) && !is_finite(solver.y()(i, j));
      };
      if (team.max(problem.unknowns, columns, overflows) != 0) outcome = status::overflow;
    }
    finalize_least_squares(team, problem, member, outcome, finite_b, solver.rank());
  });
}

}  // namespace botrys::detail

// Least squares by a complete orthogonal decomposition, for a team (see solo.hpp). For a team of
// one, entries may be SIMD vectors with a problem in each lane.
//
// QR with column pivoting gives A P = Q R, and stops at the rank r. If r is less than the number of
// unknowns, the first r rows of R are factored again, as R^H = Z S. Then X = P Z S^-H Q^H B.
#pragma once

#include <botrys/algorithms/team_householder.hpp>
#include <botrys/core/arena.hpp>
#include <botrys/core/status_codes.hpp>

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
      qr_ = {arena.take<T>(Index{m_} * (n_ | 1)), n_ | 1, 1};
    } else {
      qr_ = {arena.take<T>(Index{n_} * (m_ | 1)), 1, m_ | 1};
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

  template <class Team>
  BOTRYS_INLINE void decompose(const Team& team, ElementOf<Real> tolerance) {
    scale_ = scale_to_one(team, qr_, qr_, m_, n_);
    rank_ = Int{};
    Real negligible{};
    for (taken_ = 0; taken_ < steps_; ++taken_) {
      const int k = taken_;
      Int pivot{};
      const Real norm = find_largest_column(team, k, pivot);
      if (k == 0) negligible = tolerance * norm;
      const auto goes_on = (rank_ == k) & (norm > negligible);
      if (!any(goes_on)) break;
      rank_ = select(goes_on, rank_ + 1, rank_);
      pivot = select(goes_on, pivot, Int{} + k);
      once(team, [&] { pivots_[k] = pivot; });
      exchange_columns(team, qr_, m_, k, pivot);
      reflect_column(team, qr_, m_, n_, k, taus_);
    }
    if (!any(rank_ < n_)) return;
    team.each(n_, taken_, [&](Index i, Index j) {
      second_(i, j) =
          i < j ? T{}
                : select((rank_ < n_) & (rank_ > static_cast<int>(j)), conjugate(qr_(j, i)), T{});
    });
    for (int k = 0; k < taken_; ++k) reflect_column(team, second_, n_, taken_, k, taus_ + steps_);
  }

  /// Unless their data is null, the norms of the residuals go to a column.
  template <class Team>
  BOTRYS_INLINE void solve(const Team& team, int columns, Matrix<Real> residuals) const {
    Int* exponents = pivots_ + steps_;
    team.each(columns, [&](Index j) {
      exponents[j] = scale_to_one(Solo{}, y_.from(0, j), y_.from(0, j), m_, 1).exponent;
    });
    for (int k = 0; k < taken_; ++k) {
      reflect(team, qr_.from(k, k), select(rank_ > k, conjugate(taus_[k]), T{}), y_.from(k, 0),
              m_ - k, columns);
    }
    if (residuals.data != nullptr) {
      team.each(columns, [&](Index j) {
        Real sum{};
        for (int i = 0; i < m_; ++i) sum = select(rank_ > i, sum, add_square(sum, y_(i, j)));
        residuals(j, 0) = PowerOfTwo<Real>(exponents[j])(Lanes<Real>::sqrt(sum));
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
        reflect(team, second_.from(k, k), taus_[steps_ + k], y_.from(k, 0), n_ - k, columns);
    }
    for (int k = taken_ - 1; k >= 0; --k)
      exchange_columns(team, y_.transposed(), columns, k, pivots_[k]);
    team.each(n_, columns, [&](Index i, Index j) {
      y_(i, j) = PowerOfTwo<Real>(exponents[j] - scale_.exponent)(y_(i, j));
    });
  }

  BOTRYS_INLINE auto a_is_finite() const { return scale_.finite; }

 private:
  /// The norm, from row k down, of the first of the largest columns from k on.
  template <class Team>
  BOTRYS_INLINE Real find_largest_column(const Team& team, int k, Int& column) const {
    each_column(team, qr_.from(k, k), n_ - k, [&](Index j, auto access) {
      const auto squares = column_squares(qr_.from(k, k + j), m_ - k, access);
      access.store(norms_ + k + j, squares.boosted_norm() * undo_boost(squares.boost));
    });
    Real largest = norms_[k];
    column = Int{} + k;
    for (int j = k + 1; j < n_; ++j) {
      column = select(norms_[j] > largest, Int{} + j, column);
      largest = larger(norms_[j], largest);
    }
    return largest;
  }

  template <class Team>
  BOTRYS_INLINE void exchange_columns(const Team& team, Matrix<T> a, int rows, int k,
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

/// Reports a member, and fills its results with NaN unless it is solved.
template <class Team, class T>
BOTRYS_INLINE void conclude_least_squares(const Team& team, const LeastSquaresProblem<T>& problem,
                                          Member member, bool finite_input, int rank) {
  const bool solved =
      finite_input && all_finite(team, problem.x[member], problem.unknowns, problem.columns);
  if (!solved) fill_with_nan(team, problem.x[member], problem.unknowns, problem.columns);
  if (!solved && problem.residuals.data != nullptr)
    fill_with_nan(team, problem.residuals[member], problem.columns, 1);
  once(team, [&] {
    report(problem.info, member,
           solved         ? status::success
           : finite_input ? status::overflow
                          : status::not_finite);
    report(problem.rank, member, solved ? rank : 0);
  });
}

/// Decomposes a job's matrix, and solves and reports each of its members. `memory` is that of a
/// LeastSquares of this width.
template <class Team, class T>
BOTRYS_INLINE void least_squares_job(const Team& team, const LeastSquaresProblem<T>& problem,
                                     Index job, int width, void* memory) {
  Arena arena(memory);
  LeastSquares<T> solver(problem.rows, problem.unknowns, width, arena);
  copy_matrix(team, problem.a[problem.batch.source(job)], solver.a(), problem.rows,
              problem.unknowns, problem.a);
  solver.decompose(team, problem.tolerance);
  for_each_member(problem.batch, job, [&](Member member) {
    const bool finite =
        solver.a_is_finite() && all_finite(team, problem.b[member], problem.rows, problem.columns);
    for (Index first = 0; finite && first < problem.columns; first += width) {
      const int columns = static_cast<int>(smaller<Index>(width, problem.columns - first));
      copy_matrix(team, problem.b[member].from(0, first), solver.y(), problem.rows, columns,
                  problem.b);
      solver.solve(team, columns, problem.residuals[member].from(first, 0));
      copy_matrix(team, solver.y(), problem.x[member].from(0, first), problem.unknowns, columns,
                  problem.x);
    }
    conclude_least_squares(team, problem, member, finite, solver.rank());
  });
}

}  // namespace botrys::detail

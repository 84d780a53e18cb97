// qr by a vendor's geqrf and orgqr, and least_squares by LAPACK's gelsy.
#pragma once

#include <botrys/detail/qr/gelsy.hpp>
#include <climits>
#include <vector>

#include "backends/vendor/by_vendor.hpp"
#include "ops/qr/problem.hpp"

namespace botrys::detail::vendor {

template <class T>
struct Driver<QrProblem<T>> {
  static constexpr int not_finite = INT_MAX;

  QrProblem<T> problem;
  Index chunk;
  Strided<T> work;
  T* taus;
  int* exponents;  ///< By which each A was scaled, or not_finite.

  template <class Exec>
  static Driver lay_out(const QrProblem<T>& problem, Arena& arena) {
    const int columns = larger(problem.columns, problem.inner);
    const Index chunk = chunk_size<Exec>(problem.batch, sizeof(T) * problem.rows * (columns + 2));
    return {problem, chunk, take_matrices<T>(arena, chunk, problem.rows, columns),
            arena.take<T>(chunk * problem.rows), arena.take<int>(chunk)};
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    const Driver d = *this;
    const Index first = steps.first;
    const int rows = problem.rows, columns = problem.columns;
    steps.teams(
        columns, KOKKOS_LAMBDA(const TeamOf<Exec>& team, Index m) {
          // Transposed, so that neighbouring threads go down the columns of the copy.
          const Matrix<const T> a = d.problem.a[d.problem.batch.source(first + m)].transposed();
          const Matrix<T> copy = d.work[m].transposed();
          const int lines = columns, length = rows;
          const Scale<RealOf<T>> scale = scale_to_one(team, a, copy, lines, length);
          if (!scale.finite) team.each(lines, length, [&](Index j, Index i) { copy(j, i) = T{}; });
          const int e = scale.finite ? scale.exponent : not_finite;
          once(team, [&] { d.exponents[m] = e; });
        });
    library<T>(steps).geqrf(rows, columns, work, taus);
    steps.entries(
        problem.inner, columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
          const int e = d.exponents[m];
          const T entry = e == not_finite ? not_a_number<T>()
                          : i > j         ? T{}
                                          : PowerOfTwo<RealOf<T>>(e)(d.work[m](i, j));
          for_each_member(d.problem.batch, first + m,
                          [&](Member member) { d.problem.r[member](i, j) = entry; });
        });
    library<T>(steps).orgqr(rows, problem.inner, smaller(rows, columns), work, taus);
    steps.entries(
        rows, problem.inner, KOKKOS_LAMBDA(Index m, Index i, Index j) {
          const T entry = d.exponents[m] == not_finite ? not_a_number<T>() : d.work[m](i, j);
          for_each_member(d.problem.batch, first + m,
                          [&](Member member) { d.problem.q[member](i, j) = entry; });
        });
  }
};

/// One work item at a time, on the host. The columns of its members are laid side by side, as many
/// as fit. LAPACK serves a matrix whose rank is full beyond doubt. For any other, and for input
/// that is not finite, the team algorithm decides, so that the rank is that of the other paths.
template <class T>
struct Driver<LeastSquaresProblem<T>> {
  LeastSquaresProblem<T> problem;
  Index chunk, sharers;
  Strided<T> a, y;
  int* exponents;  ///< Of each column of y.
  std::byte* own_memory;

  template <class Exec>
  static Driver lay_out(const LeastSquaresProblem<T>& problem, Arena& arena) {
    const int length = larger(problem.rows, problem.unknowns);
    const Index sharers =
        tuning::chunk_size(problem.batch.sharers(), sizeof(T) * (length + 1) * problem.columns,
                           tuning::workspace_budget / 4);
    return {problem,
            1,
            sharers,
            take_matrices<T>(arena, 1, problem.rows, problem.unknowns),
            take_matrices<T>(arena, 1, length, sharers * problem.columns),
            arena.take<int>(sharers * problem.columns),
            arena.take<std::byte>(LeastSquares<T>::bytes(problem.rows, problem.unknowns,
                                                         least_squares_width(problem.columns)))};
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    const SerialTeam serial;
    const Index item = steps.first, rows = problem.rows, columns = problem.columns;
    const Matrix<const T> source = problem.a[problem.batch.source(item)];
    bool plain = all_finite(serial, source.transposed(), problem.unknowns, rows);
    for_each_member(problem.batch, item, [&](Member member) {
      plain = plain && all_finite(serial, problem.b[member], rows, columns);
    });
    for (Index sharer = 0; plain && sharer < problem.batch.sharers(); sharer += sharers) {
      std::vector<Member> members;
      for (Index t = sharer; t < smaller(sharer + sharers, problem.batch.sharers()); ++t) {
        if (const Member member = problem.batch.member(item, t)) members.push_back(member);
      }
      plain = members.empty() || solve(library<T>(steps), source, members);
    }
    if (!plain) least_squares_item(serial, problem, item, least_squares_width(columns), own_memory);
  }

  /// Returns false, with nothing stored, unless the rank is full.
  template <class SomeLibrary>
  bool solve(const SomeLibrary& library, Matrix<const T> source,
             const std::vector<Member>& members) const {
    const SerialTeam serial;
    const Index columns = problem.columns, all = std::ssize(members) * columns;
    const int e =
        scale_to_one(serial, source.transposed(), a[0].transposed(), problem.unknowns, problem.rows)
            .exponent;
    for (Index j = 0; j < all; ++j) {
      exponents[j] = scale_to_one(serial, problem.b[members[j / columns]].from(0, j % columns),
                                  y[0].from(0, j), problem.rows, 1)
                         .exponent;
    }
    // The errors of BLAS's sums grow with the rows.
    const RealOf<T> errors = larger(problem.rows, problem.unknowns) * Format<RealOf<T>>::epsilon;
    const RealOf<T> doubt =
        larger(problem.cutoff.of_largest,
               problem.cutoff.of_own > 0 ? larger(problem.cutoff.of_own, errors) : 0);
    int rank = 0;
    library.gelsy(problem.rows, problem.unknowns, static_cast<int>(all), a, y, doubt, &rank);
    if (rank < smaller(problem.rows, problem.unknowns)) return false;
    for (Index j = 0; j < all; ++j) {
      const Matrix<T> x = problem.x[members[j / columns]];
      if (problem.residuals.data != nullptr) {
        problem.residuals[members[j / columns]](j % columns, 0) =
            residual(source, e, problem.b[members[j / columns]].from(0, j % columns), j);
      }
      for (Index i = 0; i < problem.unknowns; ++i)
        x(i, j % columns) = PowerOfTwo<RealOf<T>>(exponents[j] - e)(y[0](i, j));
    }
    for (const Member member : members) {
      const bool finite = all_finite(serial, problem.x[member], problem.unknowns, columns);
      finalize_least_squares(serial, problem, member, finite ? status::success : status::overflow,
                             true, rank);
    }
    return true;
  }

  /// Of column j of y, which was found for A / 2^e. LAPACK overwrites a part of the residual.
  RealOf<T> residual(Matrix<const T> source, int e, Matrix<const T> b, Index j) const {
    using Real = RealOf<T>;
    const PowerOfTwo<Real> scale_a(-e), scale_b(-exponents[j]);
    Real squares = 0;
    for (Index i = 0; i < problem.rows; ++i) {
      T entry = scale_b(b(i, 0));
      for (Index k = 0; k < problem.unknowns; ++k)
        entry = subtract_product(entry, scale_a(source(i, k)), y[0](k, j));
      squares = add_square(squares, entry);
    }
    return PowerOfTwo<Real>(exponents[j])(std::sqrt(squares));
  }
};

}  // namespace botrys::detail::vendor

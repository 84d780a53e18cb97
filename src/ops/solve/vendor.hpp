// The dense solves (getrf, trsm) on a vendor's library. The right-hand sides of a work item's
// members are laid side by side, as many as fit, so that a shared matrix meets them in one call.
#pragma once

#include "backends/vendor/by_vendor.hpp"
#include "ops/lu/vendor_signs.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::vendor {

/// Precomputed factors as the library would take them where they are, if it can.
template <class T>
std::optional<Applied<T>> direct_factors(const SolveProblem<T>& problem) {
  if (!problem.factors.prefactored) return std::nullopt;
  const auto direct =
      as_blas(problem.batch, problem.a.stored, problem.n, problem.n, problem.a.conjugated);
  // The adjoint of a transpose has no letter.
  if (direct && is_complex<T> && problem.factors.hermitian && direct->op == 'T')
    return std::nullopt;
  return direct;
}

template <class T>
struct Driver<SolveProblem<T>> {
  SolveProblem<T> problem;
  Index chunk;
  Index sharers, width;  ///< A block of right-hand sides is `width` columns of `sharers` members.
  Applied<T> direct;     ///< Without data if the factors are copied.
  Strided<T> lu, y;
  int* pivots;
  int* orders;
  int* doubtful;  ///< Whether each work item's factors are.
  int* failed;    ///< Whether each column of a block is not finite.

  template <class Exec>
  static Driver lay_out(const SolveProblem<T>& problem, Arena& arena) {
    const int n = problem.n;
    const std::size_t column_bytes = n * sizeof(T) + sizeof(int),
                      matrix_bytes = column_bytes * (n + 1);
    const Index room = larger<Index>(1, tuning::workspace_budget / 4 / column_bytes);
    const Index width = smaller(problem.columns, room),
                sharers = smaller(problem.batch.sharers(), room / width);
    const auto direct = direct_factors(problem);
    const std::size_t rhs_bytes = column_bytes * (2 + sharers * width);
    const Index chunk =
        chunk_size<Exec>(problem.batch, direct ? rhs_bytes : rhs_bytes + matrix_bytes);

    return {problem,
            chunk,
            sharers,
            width,
            direct.value_or(Applied<T>{}),
            take_matrices<T>(arena, direct ? 0 : chunk, n, n),
            take_matrices<T>(arena, chunk, n, sharers * width),
            arena.take<int>(chunk * n),
            arena.take<int>(chunk * n),
            arena.take<int>(chunk),
            arena.take<int>(chunk * sharers * width)};
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    const Applied<T> factors = prepare(steps);
    order_rows(steps);
    for (Index sharer = 0; sharer < problem.batch.sharers(); sharer += sharers)
      solve_block(steps, factors, sharer, smaller(sharers, problem.batch.sharers() - sharer));
  }

  /// Returns the factors, and notes those that are doubtful.
  template <class Exec>
  Applied<T> prepare(const Steps<Exec>& steps) const {
    const Driver d = *this;
    const int n = problem.n;
    const Factors factors = problem.factors;
    const bool copies = direct.matrices.data == nullptr;
    const Strided<const T> triangles = copies ? lu.read_only() : direct.matrices.from(steps.first);
    steps.clear(doubtful, steps.count);
    if (copies) load(steps, problem.batch, problem.a, n, factors.shape(), lu, doubtful);
    if (!factors.prefactored) library<T>(steps).getrf(n, lu, pivots, failed);
    const Index first = steps.first;
    steps.teams(
        factors.prefactored ? 0 : n, KOKKOS_LAMBDA(const TeamOf<Exec>& team, Index m) {
          const Member source = d.problem.batch.source(first + m);
          const auto a = [&](Index i, Index j) { return d.problem.a(source, i, j); };
          // The library would heed an imaginary part on a Cholesky factor's diagonal.
          const auto is_unreal = [&](Index k) { return !is_real(triangles[m](k, k)); };
          const bool doubt =
              factors.prefactored
                  ? has_unsafe_pivot(team, triangles[m], factors.has_diagonal() ? n : 0) ||
                        (is_complex<T> && factors.hermitian && team.max(n, is_unreal) != 0)
                  : getrf_is_doubtful(team, triangles[m], a, n, d.orders + m * n);
          if (doubt) once(team, [&] { d.doubtful[m] = 1; });
        });
    return {triangles, copies ? 'N' : direct.op};
  }

  /// Turns interchanges into an order. On a GPU, a thread finds each place.
  template <class Exec>
  void order_rows(const Steps<Exec>& steps) const {
    const Driver d = *this;
    const Index first = steps.first;
    const int n = problem.n;
    steps.entries(
        is_gpu<Exec> ? n : 1, 1, KOKKOS_LAMBDA(Index m, Index i, Index) {
          const auto rows = d.problem.factors.prefactored
                                ? d.problem.pivots[d.problem.batch.source(first + m)]
                                : Matrix<const int>{d.pivots + m * n, 1, 0};
          int* order = d.orders + m * n;
          bool valid = true;
          if (is_gpu<Exec>) {
            const int place = static_cast<int>(i),
                      row = rows.data == nullptr ? place : row_at(rows, n, place);
            valid = rows.data == nullptr || (rows(i, 0) >= 1 && rows(i, 0) <= n);
            order[i] = row >= 0 && row < n ? row : 0;
          } else {
            for (int k = 0; k < n; ++k) order[k] = k;
            valid = rows.data == nullptr || apply_pivots(rows, n, order);
          }
          if (!valid) d.doubtful[m] = 1;
        });
  }

  template <class Exec>
  void trsm(const Steps<Exec>& steps, Applied<T> factors, bool lower, int columns) const {
    const TriangleKind kind = lower ? problem.factors.lower : problem.factors.upper;
    if (kind == TriangleKind::absent) return;
    if (!lower && problem.factors.hermitian) factors.op = factors.op == 'N' ? 'C' : 'N';
    library<T>(steps).trsm(lower == (factors.op == 'N'), kind == TriangleKind::unit, problem.n,
                           columns, factors, y);
  }

  /// Solves so many `members` of each work item, from number `sharer` on.
  template <class Exec>
  void solve_block(const Steps<Exec>& steps, Applied<T> triangles, Index sharer,
                   Index members) const {
    const Driver d = *this;
    const Index first = steps.first;
    const int n = problem.n;
    const Factors factors = problem.factors;

    for (Index start = 0; start < problem.columns; start += width) {
      const Index columns = smaller(width, problem.columns - start);
      steps.entries(
          n, members * columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
            const Index t = members == 1 ? 0 : j / columns, column = start + j - t * columns;
            const Index row = factors.pivots_last ? i : d.orders[m * n + i];
            const Member member = d.problem.batch.member(first + m, sharer + t);
            d.y[m](i, j) = member && !d.problem.inverts ? d.problem.b[member](row, column)
                                                        : from_real<T>(row == column ? 1 : 0);
            if (i == 0) d.failed[m * d.sharers * d.width + j] = d.doubtful[m];
          });
      for (const bool lower : {true, false})
        trsm(steps, triangles, lower, static_cast<int>(members * columns));
      // A library may skip products with zeros, so any entry may be the only one that is not
      // finite.
      steps.entries(
          n, members * columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
            if (!is_finite(d.y[m](i, j))) d.failed[m * d.sharers * d.width + j] = 1;
          });
      steps.entries(
          n, members * columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
            const Index t = members == 1 ? 0 : j / columns, column = start + j - t * columns;
            const Member member = d.problem.batch.member(first + m, sharer + t);
            if (!member) return;
            if (i == 0 && column == 0) report(d.problem.info, member, status::success);
            if (d.failed[m * d.sharers * d.width + j] == 0) {
              d.problem.x[member](factors.pivots_last ? d.orders[m * n + i] : i, column) =
                  d.y[m](i, j);
            } else if (i == 0) {
              d.problem.doubts.raise(member, column);
            }
          });
    }
  }
};

}  // namespace botrys::detail::vendor

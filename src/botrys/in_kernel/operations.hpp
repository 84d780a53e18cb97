// Each call inside a kernel, for any team (see teams/serial_team.hpp), on matrices where they lie.
// Those that gain from knowing extents and strides are always inlined.
#pragma once

#include <botrys/detail/band/statuses.hpp>
#include <botrys/detail/cholesky/potrf.hpp>
#include <botrys/detail/expm/expm.hpp>
#include <botrys/detail/expm/team_engine.hpp>
#include <botrys/detail/gemm/gemm.hpp>
#include <botrys/detail/lu/trsm.hpp>
#include <botrys/detail/qr/gelsy.hpp>
#include <botrys/in_kernel/arguments.hpp>
#include <botrys/in_kernel/factors.hpp>

namespace botrys::detail::in_kernel {

/// Returns the status, and unless it is success, first fills the result with NaN.
template <class Team, class T>
BOTRYS_INLINE int finalize(const Team& team, Argument<T> result, int outcome) {
  if (outcome != status::success) fill_with_nan<Team, T>(team, result, result.rows, result.columns);
  return outcome;
}

template <class Team, class T>
BOTRYS_INLINE bool is_finite(const Team& team, Argument<T> a) {
  return all_finite(team, a, a.rows, a.columns);
}

/// Whether a workspace has this many entries, side by side.
template <class T>
BOTRYS_INLINE bool has_room(Argument<T> work, std::size_t entries) {
  return entries == 0 || (static_cast<std::size_t>(work.rows) >= entries && work.row_stride == 1);
}

template <class T>
BOTRYS_INLINE Matrices<T> as_batch(Argument<T> a) {
  return {a.data, 0, 0, a.row_stride, a.column_stride};
}

/// Finalizes a solve that has run its course. A right-hand side that was not finite spoils only its
/// own column.
template <class Team, class T>
BOTRYS_INLINE int finalize_columns(const Team& team, Argument<T> x, bool finite_b) {
  if (!spoil_bad_columns<Team, T>(team, x, x.rows, x.columns)) return status::success;
  return finite_b ? finalize(team, x, status::overflow) : status::not_finite;
}

template <class Team, class T>
BOTRYS_INLINE int solve(const Team& team, Argument<T> a, Argument<T> b, Op op, Singular singular) {
  const int n = a.rows;
  if (!a.square() || b.rows != n) return finalize(team, b, status::bad_shape);
  if (is_complex<T> && op == Op::adjoint)
    team.each(n, n, [&](Index i, Index j) { a(i, j) = conjugate(a(i, j)); });
  const Matrix<T> lu = a.transposed_if(op != Op::none), x = b;
  if constexpr (HasWarps<Team, T>) {
    if (team.has_warp_for(lu, n) && b.columns == 1) {
      const auto finish = [](auto& elimination, int outcome) BOTRYS_INLINED {
        return outcome != status::success || elimination.back_substitute() ? outcome
                                                                           : status::overflow;
      };
      return finalize(team, b, team.by_one_warp(lu, n, x, singular, finish));
    }
  }
  const bool finite_b = is_finite(team, b);
  const auto unrecorded = [](Index, Index) {};
  const int outcome = check(team, lu, n, factor(team, lu, n, unrecorded, x, b.columns), singular);
  if (outcome != status::success) return finalize(team, b, finite_b ? outcome : status::not_finite);
  substitute(team, lu, n, {.lower = TriangleKind::absent}, x, b.columns);
  // The first row depends on all others.
  if (all_finite(team, x, smaller(n, 1), b.columns)) return status::success;
  return finalize_columns(team, b, finite_b);
}

template <class Team, class T>
BOTRYS_INLINE int lu_factor(const Team& team, Argument<T> a, Argument<int> pivots,
                            Singular singular) {
  if (!a.square() || !pivots.is(a.rows, 1)) return finalize(team, a, status::bad_shape);
  team.each(a.rows, [&](Index k) { pivots(k, 0) = static_cast<int>(k + 1); });
  const int outcome = factor_and_check<Team, T>(
      team, a, a.rows, singular, [&](Index k, Index p) { pivots(k, 0) = static_cast<int>(p + 1); });
  return outcome < 0 ? finalize(team, a, outcome) : outcome;
}

/// Any solve by precomputed factors. Only LU has pivots.
template <class Team, class T>
BOTRYS_INLINE int solve_by(const Team& team, SolveForm form, Argument<const T> stored,
                           Argument<const int> pivots, Argument<T> b) {
  const int n = stored.rows;
  const bool pivoted = pivots.columns != 0;
  if (!stored.square() || b.rows != n || (pivoted && !pivots.is(n, 1)))
    return finalize(team, b, status::bad_shape);
  const bool finite_b = is_finite(team, b);
  const Matrix<const T> a = stored.transposed_if(form.transposed);
  const auto entry = [&](Index i, Index j)
                         BOTRYS_INLINED { return conjugate_if(form.conjugated, a(i, j)); };
  const auto lu = [&](Index i, Index j)
                      BOTRYS_INLINED { return factor_entry(form.factors, entry, i, j); };
  // Any other fault of the factors shows in the solution.
  const auto is_hidden_fault = [&](Index k) BOTRYS_INLINED {
    return !detail::is_finite(lu(k, k)) || (pivoted && (pivots(k, 0) < 1 || pivots(k, 0) > n));
  };
  if (b.columns > 0 && team.max(n, is_hidden_fault) == 0) {
    if (pivoted && !form.factors.pivots_last)
      interchange_rows<Team, T>(team, pivots, b, n, b.columns, false);
    substitute<Team, decltype(lu), T>(team, lu, n, form.factors, b, b.columns);
    if (pivoted && form.factors.pivots_last)
      interchange_rows<Team, T>(team, pivots, b, n, b.columns, true);
    if (is_finite(team, b)) return status::success;
  }
  const int outcome = check_factors(team, lu, n, pivots);
  if (outcome == status::success) return finalize_columns(team, b, finite_b);
  return finalize(team, b, finite_b ? outcome : status::not_finite);
}

template <class Team, class T>
BOTRYS_INLINE int lu_solve(const Team& team, Argument<const T> lu, Argument<const int> pivots,
                           Argument<T> b, Op op) {
  return solve_by(team, form_of(SolveKind::lu, {.op = op}), lu, pivots, b);
}

template <class Team, class T>
BOTRYS_INLINE int triangular_solve(const Team& team, Argument<const T> t, Argument<T> b,
                                   bool is_vector, TriangularForm how) {
  return solve_by(team, form_of(SolveKind::triangular, how), t, {},
                  b.transposed_if(how.side == Side::right && !is_vector));
}

template <class Team, class T>
BOTRYS_INLINE int cholesky_solve(const Team& team, Argument<const T> l, Argument<T> b,
                                 Triangle triangle) {
  return solve_by(team, form_of(SolveKind::cholesky, {triangle}), l, {}, b);
}

template <class Team, class T>
BOTRYS_INLINE int cholesky_factor(const Team& team, Argument<T> a, Triangle triangle,
                                  Singular singular) {
  if (!a.square()) return finalize(team, a, status::bad_shape);
  const int n = a.rows;
  const Matrix<T> l = a.transposed_if(triangle == Triangle::upper);
  const int outcome = potrf(team, l, n);
  if (outcome != status::success) return outcome;
  const int from_end = largest_integer(team, n, [&](Index k) BOTRYS_INLINED {
    RealOf<T> terms = 0;
    for (Index j = 0; j < k; ++j) terms += real_part(l(k, j) * conjugate(l(k, j)));
    const RealOf<T> root = real_part(l(k, k));
    return singular != Singular::exact_zero && is_noise(root * root, terms, n)
               ? n - static_cast<int>(k)
               : 0;
  });
  if (from_end == 0) return status::success;
  fill_with_nan(team, l, n, n, lower_triangle);
  return n - from_end + 1;
}

BOTRYS_INLINE constexpr std::size_t inverse_entries(std::size_t n) { return n * (n | 1); }

template <class Team, class T>
BOTRYS_FUNCTION int inverse(const Team& team, Argument<T> a, Argument<T> work, Singular singular) {
  const int n = a.rows;
  if (!a.square()) return finalize(team, a, status::bad_shape);
  if (!has_room(work, inverse_entries(n))) return finalize(team, a, status::no_room);
  const Argument<T> copy{{work.data, n | 1, 1}, n, n};
  team.each(n, n, [&](Index i, Index j) {
    copy(i, j) = a(i, j);
    a(i, j) = from_real<T>(i == j ? 1 : 0);
  });
  return solve(team, copy, a, Op::none, singular);
}

/// A determinant that is out of range fails, since success promises a finite result.
template <class T>
BOTRYS_INLINE int finalize_determinant(const Determinant<T>& product, int outcome, T& result) {
  const T value = product.value();
  outcome = outcome < 0 ? outcome : detail::is_finite(value) ? status::success : status::overflow;
  result = outcome < 0 ? not_a_number<T>() : value;
  return outcome;
}

template <class Team, class T>
BOTRYS_FUNCTION int determinant(const Team& team, Argument<T> a, T& result, Singular singular) {
  Determinant<T> product;
  if (!a.square()) return finalize_determinant(product, status::bad_shape, result);
  product.power = equilibrate_extreme_rows<Team, T>(team, a, a.rows);
  bool odd = false;  // the first thread knows, and leaves it in the sign of a pivot
  const int outcome = factor_and_check<Team, T>(team, a, a.rows, singular,
                                                [&](Index k, Index p) { odd ^= p != k; });
  once(team, [&] {
    if (odd) a(0, 0) = scaled(-1, a(0, 0));
  });
  for (int k = 0; k < a.rows; ++k) product.multiply(a(k, k), false);
  once(team, [] {});
  return finalize_determinant(product, outcome, result);
}

template <class Team, class T>
BOTRYS_INLINE int gemm(const Team& team, T alpha, Argument<const T> a, Argument<const T> b, T beta,
                       Argument<T> c, ProductForm how) {
  a = a.transposed_if(how.op_a != Op::none);
  b = b.transposed_if(how.op_b != Op::none);
  if (a.columns != b.rows || !c.is(a.rows, b.columns)) return finalize(team, c, status::bad_shape);
  const GemmProblem<T> problem{{},
                               as_batch(a),
                               as_batch(b),
                               as_batch(c),
                               c.rows,
                               c.columns,
                               size(alpha) == 0 ? 0 : a.columns,
                               alpha,
                               beta,
                               how.op_a == Op::adjoint,
                               how.op_b == Op::adjoint,
                               false};
  team.each(ceil_div(c.rows, gemm_tile), ceil_div(c.columns, gemm_tile),
            [&](Index i, Index j) BOTRYS_INLINED {
              form_tile(problem, {0, 0}, i * gemm_tile, j * gemm_tile);
            });
  return status::success;
}

BOTRYS_INLINE constexpr std::size_t expm_entries(int n) {
  return team_engine_entries(n, engine_matrices + 1);
}

template <class Team, class T>
BOTRYS_FUNCTION int expm(const Team& team, Argument<T> a, Argument<T> work) {
  if (!a.square()) return finalize(team, a, status::bad_shape);
  if (!has_room(work, expm_entries(a.rows))) return finalize(team, a, status::no_room);
  TeamEngine<T, Team> engine(team, a.rows, engine_matrices + 1, work.data);
  auto matrix = engine.matrix(engine_matrices);
  engine.load(a.read_only(), matrix);
  const int outcome = exponentiate(engine, matrix);
  engine.store(matrix, a);
  return outcome;
}

/// The first two hold the status and the rank.
template <class T>
BOTRYS_INLINE constexpr std::size_t least_squares_entries(int rows, int unknowns, int columns) {
  return 2 + entries_for<T>(LeastSquares<T>::bytes(rows, unknowns, least_squares_width(columns)));
}

template <class Team, class T>
BOTRYS_FUNCTION int least_squares(const Team& team, Argument<const T> a, Argument<const T> b,
                                  Argument<T> x, Argument<T> work, RankRule rule) {
  using Real = RealOf<T>;
  if (rule.rank != nullptr) *rule.rank = 0;
  if (b.rows != a.rows || !x.is(a.columns, b.columns)) return finalize(team, x, status::bad_shape);
  if (!has_room(work, least_squares_entries<T>(a.rows, a.columns, b.columns)))
    return finalize(team, x, status::no_room);
  auto* notes = reinterpret_cast<int*>(work.data);
  const auto cutoff = RankCutoff<Real>::of(rule.tolerance, a.rows, a.columns);
  const LeastSquaresProblem<T> problem{{},          as_batch(a), as_batch(b), as_batch(x), {notes},
                                       {notes + 1}, a.rows,      a.columns,   b.columns,   cutoff};
  least_squares_item(team, problem, 0, least_squares_width(b.columns), work.data + 2);
  const int outcome = notes[0];
  if (rule.rank != nullptr) *rule.rank = notes[1];
  once(team, [] {});
  return outcome;
}

/// The factors, in four diagonals, and then their pivots.
template <class T>
BOTRYS_INLINE constexpr std::size_t tridiagonal_entries(std::size_t n) {
  return 4 * n + entries_for<T>(n * sizeof(int));
}

template <class Team, class T>
BOTRYS_FUNCTION int tridiagonal_solve(const Team& team, Argument<const T> lower,
                                      Argument<const T> diagonal, Argument<const T> upper,
                                      Argument<T> b, Argument<T> work, Singular singular) {
  const int n = b.rows;
  if (!lower.is(n, 1) || !diagonal.is(n, 1) || !upper.is(n, 1))
    return finalize(team, b, status::bad_shape);
  if (!has_room(work, tridiagonal_entries<T>(n))) return finalize(team, b, status::no_room);
  const auto as_row = [](Argument<const T> vector)
                          BOTRYS_INLINED { return as_batch(vector).transposed(); };
  const Band<T> band{as_row(upper), as_row(diagonal), as_row(lower), n, 1, 1, true};
  const BandShape shape{n, 1, 1, false};
  const Matrix<T> storage{work.data, 1, shape.rows()}, lu = shape.square(storage);
  const Matrix<int> pivots{reinterpret_cast<int*>(work.data + shape.rows() * n), 1, 0};
  spread_band(team, band, {0, 0}, shape, storage);
  if (!band_is_finite(team, lu, n, 1, 1)) return finalize(team, b, status::not_finite);
  TrueDivision by;
  BandSteps all{0, n};
  gbtrf(team, shape, storage, pivots, true, by, all);
  team.each(n, [&](Index k) {
    const RealOf<T> terms = 2 * largest_term(shape, lu, pivots, static_cast<int>(k));
    if (counts_as_zero(singular, size(lu(k, k)), terms, n)) lu(k, k) = T{};
  });
  const bool finite_b = is_finite(team, b);
  const int outcome = check_band_factors(team, shape, storage, pivots, status::overflow);
  if (outcome != status::success) return finalize(team, b, finite_b ? outcome : status::not_finite);
  team.each(b.columns, [&](Index j) {
    gbtrs<1>(
        shape, storage, pivots, [&](int i, int) -> T& { return b(i, j); }, by, [] {});
  });
  return finalize_columns(team, b, finite_b);
}

}  // namespace botrys::detail::in_kernel

// Banded systems, in LAPACK's storage. With `below` and `above` diagonals beside the main one, AB
// is (batch, below + above + 1, n), and holds entry (i, j) at (above + i - j, j). It may also have
// `below` more rows on top, as for LAPACK's gbsv. Its unused corners may hold anything; in a
// periodic matrix they hold the entries whose i wraps round, which add up where they meet.
#pragma once

#include <botrys/detail/core/band_arguments.hpp>

namespace botrys {

/// The rows of a band's factors.
constexpr int banded_factor_rows(int below, int above, bool periodic = false) {
  return periodic ? 6 * (below > above ? below : above) + 1 : 2 * below + above + 1;
}

/// Solves op(A) X = B, with partial pivoting. X may be exactly B.
template <class Exec, detail::AnyView AB, detail::AnyView B, detail::AnyView X,
          detail::InfoArgument Info>
void banded_solve(const Exec& exec, int below, int above, const AB& ab, const B& b, const X& x,
                  const Info& info, const BandSolveOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<AB>();
  run_band_solve<axes>(exec,
                       {"botrys::banded_solve", common_scalar<AB, B, X>(), below, above,
                        input<Exec, axes>("AB", ab)},
                       b, x, info, options);
}

template <class Exec, detail::AnyView AB, detail::AnyView B, detail::AnyView X>
void banded_solve(const Exec& exec, int below, int above, const AB& ab, const B& b, const X& x,
                  const BandSolveOptions& options = {}) {
  botrys::banded_solve(exec, below, above, ab, b, x, detail::NoInfo{}, options);
}

/// Factors into LU, which is (batch, banded_factor_rows(), n), as LAPACK's gbtrf does. LU may be
/// exactly AB, unless the matrix is periodic. Periodic factors are those of the matrix with its
/// rows and columns in the order 0, n - 1, 1, n - 2, ..., and a status k > 0 counts in that order.
template <class Exec, detail::AnyView AB, detail::MatrixView Lu, detail::IntView Pivots,
          detail::InfoArgument Info>
void banded_factor(const Exec& exec, int below, int above, const AB& ab, const Lu& lu,
                   const Pivots& pivots, const Info& info, const BandFactorOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<AB>();
  run_band_factor<axes>(
      exec,
      {"botrys::banded_factor", common_scalar<AB, Lu>(), below, above, input<Exec, axes>("AB", ab)},
      lu, pivots, info, options);
}

template <class Exec, detail::AnyView AB, detail::MatrixView Lu, detail::IntView Pivots>
void banded_factor(const Exec& exec, int below, int above, const AB& ab, const Lu& lu,
                   const Pivots& pivots, const BandFactorOptions& options = {}) {
  botrys::banded_factor(exec, below, above, ab, lu, pivots, detail::NoInfo{}, options);
}

/// Solves op(A) X = B by the factors. X may be exactly B.
template <class Exec, detail::AnyView Lu, detail::IntView Pivots, detail::AnyView B,
          detail::AnyView X, detail::InfoArgument Info>
void banded_lu_solve(const Exec& exec, int below, int above, const Lu& lu, const Pivots& pivots,
                     const B& b, const X& x, const Info& info,
                     const BandLuSolveOptions& options = {}) {
  detail::run_band_lu_solve(exec, "botrys::banded_lu_solve", below, above, lu, pivots, b, x, info,
                            options);
}

template <class Exec, detail::AnyView Lu, detail::IntView Pivots, detail::AnyView B,
          detail::AnyView X>
void banded_lu_solve(const Exec& exec, int below, int above, const Lu& lu, const Pivots& pivots,
                     const B& b, const X& x, const BandLuSolveOptions& options = {}) {
  botrys::banded_lu_solve(exec, below, above, lu, pivots, b, x, detail::NoInfo{}, options);
}

}  // namespace botrys

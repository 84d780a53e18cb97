// Tridiagonal systems. The three diagonals are (batch, n), and row i reads
//   lower(i) x(i - 1) + diagonal(i) x(i) + upper(i) x(i + 1).
// lower(0) and upper(n - 1) are never read, unless the system is periodic. Then they are the
// corners, and for n <= 2 add to the entries that they fall on.
#pragma once

#include <botrys/detail/core/band_arguments.hpp>

namespace botrys {

struct TridiagonalAdjointOptions {
  bool periodic = false;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

template <class Exec, class... Others, class Lower, class Diagonal, class Upper>
BandArguments tridiagonal_arguments(const char* call, const Lower& lower, const Diagonal& diagonal,
                                    const Upper& upper) {
  static_assert(rank_of<Diagonal> >= 1 && rank_of<Lower> == rank_of<Diagonal> &&
                    rank_of<Upper> == rank_of<Diagonal>,
                "botrys: the three diagonals must each be (batch, row).");
  constexpr int axes = rank_of<Diagonal> - 1;
  return {call,
          common_scalar<Diagonal, Lower, Upper, Others...>(),
          1,
          1,
          {},
          input<Exec, axes>("lower", lower),
          input<Exec, axes>("diagonal", diagonal),
          input<Exec, axes>("upper", upper)};
}

struct TridiagonalAdjointArguments {
  BandArguments solve;  ///< B_bar = A^-H X_bar.
  Operand x, lower_bar, diagonal_bar, upper_bar;
};

template <class Exec>
void dispatch(const Exec& exec, TridiagonalAdjointArguments arguments, const Options& options);

}  // namespace detail

/// Solves op(A) X = B, with partial pivoting. X may be exactly B.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView B, detail::AnyView X, detail::InfoArgument Info>
void tridiagonal_solve(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                       const Upper& upper, const B& b, const X& x, const Info& info,
                       const BandSolveOptions& options = {}) {
  using namespace detail;
  run_band_solve<rank_of<Diagonal> - 1>(
      exec, tridiagonal_arguments<Exec, B, X>("botrys::tridiagonal_solve", lower, diagonal, upper),
      b, x, info, options);
}

template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView B, detail::AnyView X>
void tridiagonal_solve(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                       const Upper& upper, const B& b, const X& x,
                       const BandSolveOptions& options = {}) {
  botrys::tridiagonal_solve(exec, lower, diagonal, upper, b, x, detail::NoInfo{}, options);
}

/// Factors as banded_factor does. LU is (batch, 4, n), or (batch, 7, n) if the system is periodic.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView Lu, detail::IntView Pivots, detail::InfoArgument Info>
void tridiagonal_factor(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                        const Upper& upper, const Lu& lu, const Pivots& pivots, const Info& info,
                        const BandFactorOptions& options = {}) {
  using namespace detail;
  run_band_factor<rank_of<Diagonal> - 1>(
      exec, tridiagonal_arguments<Exec, Lu>("botrys::tridiagonal_factor", lower, diagonal, upper),
      lu, pivots, info, options);
}

template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView Lu, detail::IntView Pivots>
void tridiagonal_factor(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                        const Upper& upper, const Lu& lu, const Pivots& pivots,
                        const BandFactorOptions& options = {}) {
  botrys::tridiagonal_factor(exec, lower, diagonal, upper, lu, pivots, detail::NoInfo{}, options);
}

/// Solves op(A) X = B by the factors. X may be exactly B.
template <class Exec, detail::AnyView Lu, detail::IntView Pivots, detail::AnyView B,
          detail::AnyView X, detail::InfoArgument Info>
void tridiagonal_lu_solve(const Exec& exec, const Lu& lu, const Pivots& pivots, const B& b,
                          const X& x, const Info& info, const BandLuSolveOptions& options = {}) {
  detail::run_band_lu_solve(exec, "botrys::tridiagonal_lu_solve", 1, 1, lu, pivots, b, x, info,
                            options);
}

template <class Exec, detail::AnyView Lu, detail::IntView Pivots, detail::AnyView B,
          detail::AnyView X>
void tridiagonal_lu_solve(const Exec& exec, const Lu& lu, const Pivots& pivots, const B& b,
                          const X& x, const BandLuSolveOptions& options = {}) {
  botrys::tridiagonal_lu_solve(exec, lu, pivots, b, x, detail::NoInfo{}, options);
}

/// The reverse-mode gradient of tridiagonal_solve: B_bar = A^-H X_bar, and the three diagonals of
/// -B_bar X^H. A diagonal's gradient with extent 1 along a batch axis gets the sum along it. An
/// entry that is never read has the gradient 0.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView X, detail::AnyView XBar, detail::AnyView LowerBar,
          detail::AnyView DiagonalBar, detail::AnyView UpperBar, detail::AnyView BBar,
          detail::InfoArgument Info>
void tridiagonal_solve_adjoint(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                               const Upper& upper, const X& x, const XBar& x_bar,
                               const LowerBar& lower_bar, const DiagonalBar& diagonal_bar,
                               const UpperBar& upper_bar, const BBar& b_bar, const Info& info,
                               const TridiagonalAdjointOptions& options = {}) {
  using namespace detail;
  constexpr int axes = rank_of<Diagonal> - 1;
  check_rhs<axes, X, XBar>();
  check_rhs<axes, X, BBar>();
  static_assert(rank_of<LowerBar> == axes + 1 && rank_of<DiagonalBar> == axes + 1 &&
                    rank_of<UpperBar> == axes + 1,
                "botrys: the gradient of a diagonal must be (batch, row).");
  BandArguments solve = tridiagonal_arguments<Exec, X, XBar, LowerBar, DiagonalBar, UpperBar, BBar>(
      "botrys::tridiagonal_solve_adjoint", lower, diagonal, upper);
  solve.b = input<Exec, axes>("X_bar", x_bar);
  solve.x = output<Exec, axes>("B_bar", b_bar);
  solve.info = statuses<Exec, axes>(info);
  solve.op = Op::adjoint;
  solve.periodic = options.periodic;
  run(exec,
      TridiagonalAdjointArguments{solve, input<Exec, axes>("X", x),
                                  output<Exec, axes>("lower_bar", lower_bar),
                                  output<Exec, axes>("diagonal_bar", diagonal_bar),
                                  output<Exec, axes>("upper_bar", upper_bar)},
      options);
}

template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView X, detail::AnyView XBar, detail::AnyView LowerBar,
          detail::AnyView DiagonalBar, detail::AnyView UpperBar, detail::AnyView BBar>
void tridiagonal_solve_adjoint(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                               const Upper& upper, const X& x, const XBar& x_bar,
                               const LowerBar& lower_bar, const DiagonalBar& diagonal_bar,
                               const UpperBar& upper_bar, const BBar& b_bar,
                               const TridiagonalAdjointOptions& options = {}) {
  botrys::tridiagonal_solve_adjoint(exec, lower, diagonal, upper, x, x_bar, lower_bar, diagonal_bar,
                                    upper_bar, b_bar, detail::NoInfo{}, options);
}

}  // namespace botrys

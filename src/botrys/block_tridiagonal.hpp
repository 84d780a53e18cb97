// Block-tridiagonal systems. The three diagonals are (batch, block row, n, n), B is
// (batch, block row, n) or (batch, block row, n, rhs), and block row k reads
//   lower(k) x(k - 1) + diagonal(k) x(k) + upper(k) x(k + 1).
// The first block of `lower` and the last of `upper` are never touched.
//
// block_tridiagonal_solve takes any regular system. block_tridiagonal_factor is faster, but has no
// room to interchange rows across block rows. That is stable if the matrix is block diagonally
// dominant or positive definite, and where it proves not to be, the status says so.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys {

struct BlockTridiagonalOptions {
  Op op = Op::none;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

/// The first block of each member, and how many there are.
struct BlockOperand : Operand {
  Index blocks = 0, block_stride = 0;
};

template <class Exec, int BatchAxes, bool Output, class View>
BlockOperand block_operand(const char* name, const View& view) {
  check_operand<Exec, Output, View>();
  static_assert(BatchAxes >= 0 && BatchAxes <= 2,
                "botrys: blocks must be (batch, block row, row, column).");
  return {to_operand<BatchAxes, BatchAxes>(name, view), static_cast<Index>(view.extent(BatchAxes)),
          static_cast<Index>(view.stride(BatchAxes))};
}

struct BlockArguments {
  Scalar scalar;
  BlockOperand lower, diagonal, upper, pivots;
  Operand info;
  BlockOperand b{}, x{};
  Op op = Op::none;
};

template <class Exec>
void dispatch(const Exec& exec, BlockArguments arguments, const Options& options);

template <class Exec, bool Factors, class... RightHandSides, class Lower, class Diagonal,
          class Upper, class Info>
BlockArguments block_arguments(const Lower& lower, const Diagonal& diagonal, const Upper& upper,
                               const Info& info) {
  constexpr int axes = batch_axes<Diagonal, Lower, Upper>() - 1;
  return {common_scalar<Diagonal, Lower, Upper, RightHandSides...>(),
          block_operand<Exec, axes, false>("lower", lower),
          block_operand<Exec, axes, Factors>("diagonal", diagonal),
          block_operand<Exec, axes, Factors>("upper", upper),
          {},
          statuses<Exec, axes>(info)};
}

template <class Exec, class Lower, class Diagonal, class Upper, class B, class X, class Info>
BlockArguments block_system(const Lower& lower, const Diagonal& diagonal, const Upper& upper,
                            const B& b, const X& x, const Info& info, Op op) {
  constexpr int axes = rank_of<Diagonal> - 3;
  check_rhs<axes + 1, B, X>();
  BlockArguments arguments = block_arguments<Exec, false, B, X>(lower, diagonal, upper, info);
  arguments.b = block_operand<Exec, axes, false>("B", b);
  arguments.x = block_operand<Exec, axes, true>("X", x);
  arguments.op = op;
  return arguments;
}

template <class Exec, class Diagonal, bool Output, class Pivots>
BlockOperand block_pivots(const Pivots& pivots) {
  static_assert(holds<Pivots, int> && rank_of<Pivots> == rank_of<Diagonal> - 1,
                "botrys: these pivots must be (batch, block row, row), and hold int.");
  return block_operand<Exec, rank_of<Diagonal> - 3, Output>("pivots", pivots);
}

}  // namespace detail

/// Solves op(A) X = B, with partial pivoting across block rows. X may be exactly B.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView B, detail::AnyView X, detail::InfoArgument Info>
void block_tridiagonal_solve(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                             const Upper& upper, const B& b, const X& x, const Info& info,
                             const BlockTridiagonalOptions& options = {}) {
  detail::run(exec, detail::block_system<Exec>(lower, diagonal, upper, b, x, info, options.op),
              options);
}

template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::AnyView B, detail::AnyView X>
void block_tridiagonal_solve(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                             const Upper& upper, const B& b, const X& x,
                             const BlockTridiagonalOptions& options = {}) {
  botrys::block_tridiagonal_solve(exec, lower, diagonal, upper, b, x, detail::NoInfo{}, options);
}

/// Factors in place. `diagonal` gets the LU factors of the pivot blocks, `upper` its own blocks
/// solved by those, and `lower` stays. A status k > 0 counts the rows of the whole matrix, and says
/// that a pivot block is singular. `inaccurate` says that the factors have grown too large.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::IntView Pivots, detail::InfoArgument Info>
void block_tridiagonal_factor(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                              const Upper& upper, const Pivots& pivots, const Info& info,
                              const Options& options = {}) {
  detail::BlockArguments arguments =
      detail::block_arguments<Exec, true>(lower, diagonal, upper, info);
  arguments.pivots = detail::block_pivots<Exec, Diagonal, true>(pivots);
  detail::run(exec, arguments, options);
}

template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::IntView Pivots>
void block_tridiagonal_factor(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                              const Upper& upper, const Pivots& pivots,
                              const Options& options = {}) {
  botrys::block_tridiagonal_factor(exec, lower, diagonal, upper, pivots, detail::NoInfo{}, options);
}

/// Solves op(A) X = B by the factors. X may be exactly B.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::IntView Pivots, detail::AnyView B, detail::AnyView X, detail::InfoArgument Info>
void block_tridiagonal_lu_solve(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                                const Upper& upper, const Pivots& pivots, const B& b, const X& x,
                                const Info& info, const BlockTridiagonalOptions& options = {}) {
  detail::BlockArguments arguments =
      detail::block_system<Exec>(lower, diagonal, upper, b, x, info, options.op);
  arguments.pivots = detail::block_pivots<Exec, Diagonal, false>(pivots);
  detail::run(exec, arguments, options);
}

template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::IntView Pivots, detail::AnyView B, detail::AnyView X>
void block_tridiagonal_lu_solve(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                                const Upper& upper, const Pivots& pivots, const B& b, const X& x,
                                const BlockTridiagonalOptions& options = {}) {
  botrys::block_tridiagonal_lu_solve(exec, lower, diagonal, upper, pivots, b, x, detail::NoInfo{},
                                     options);
}

}  // namespace botrys

// Block-tridiagonal systems. The three diagonals are (batch, block row, n, n), B is
// (batch, block row, n) or (batch, block row, n, rhs), and block row k reads
//   lower(k) x(k - 1) + diagonal(k) x(k) + upper(k) x(k + 1).
// The first block of `lower` and the last of `upper` are never touched.
//
// Rows are exchanged only within a block row. That is stable if the matrix is block diagonally
// dominant or positive definite; banded_solve pivots across blocks too.
#pragma once

#include <botrys/core/options.hpp>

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

template <class Exec, bool Factors, class... Sides, class Lower, class Diagonal, class Upper,
          class Pivots, class Info>
BlockArguments block_arguments(const Lower& lower, const Diagonal& diagonal, const Upper& upper,
                               const Pivots& pivots, const Info& info) {
  constexpr int axes = batch_axes<Diagonal, Lower, Upper>() - 1;
  static_assert(holds<Pivots, int> && rank_of<Pivots> == axes + 2,
                "botrys: these pivots must be (batch, block row, row), and hold int.");
  return {common_scalar<Diagonal, Lower, Upper, Sides...>(),
          block_operand<Exec, axes, false>("lower", lower),
          block_operand<Exec, axes, Factors>("diagonal", diagonal),
          block_operand<Exec, axes, Factors>("upper", upper),
          block_operand<Exec, axes, Factors>("pivots", pivots),
          statuses<Exec, axes>(info)};
}

}  // namespace detail

/// Factors in place. `diagonal` gets the LU factors of the pivot blocks, `upper` its own blocks
/// solved by those, and `lower` stays. A status k > 0 counts the rows of the whole matrix.
template <class Exec, detail::AnyView Lower, detail::AnyView Diagonal, detail::AnyView Upper,
          detail::IntView Pivots, detail::InfoArgument Info>
void block_tridiagonal_factor(const Exec& exec, const Lower& lower, const Diagonal& diagonal,
                              const Upper& upper, const Pivots& pivots, const Info& info,
                              const Options& options = {}) {
  detail::run(exec, detail::block_arguments<Exec, true>(lower, diagonal, upper, pivots, info),
              options);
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
  using namespace detail;
  constexpr int axes = rank_of<Diagonal> - 3;
  check_sides<axes + 1, B, X>();
  BlockArguments arguments =
      block_arguments<Exec, false, B, X>(lower, diagonal, upper, pivots, info);
  arguments.b = block_operand<Exec, axes, false>("B", b);
  arguments.x = block_operand<Exec, axes, true>("X", x);
  arguments.op = options.op;
  run(exec, arguments, options);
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

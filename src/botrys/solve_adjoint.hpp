// The reverse-mode gradient of solve.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys {
namespace detail {

struct SolveAdjointArguments {
  Scalar scalar;
  Operand a, x, x_bar, a_bar, b_bar, info;
};

template <class Exec>
void dispatch(const Exec& exec, SolveAdjointArguments arguments, const Options& options);

}  // namespace detail

/// Given X = A^-1 B and its gradient, sets B_bar = A^-H X_bar and A_bar = -B_bar X^H.
///
/// X has the whole batch. A gradient with extent 1 along a batch axis, as that of a shared input
/// has, gets the sum along it, in a fixed order. `info` gets the statuses of `solve`. A member that
/// fails has NaN in both of its gradients, and so in any sum that they are part of.
template <class Exec, detail::AnyView A, detail::AnyView X, detail::AnyView XBar,
          detail::AnyView ABar, detail::AnyView BBar, detail::InfoArgument Info>
void solve_adjoint(const Exec& exec, const A& a, const X& x, const XBar& x_bar, const ABar& a_bar,
                   const BBar& b_bar, const Info& info, const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, ABar>();
  check_rhs<axes, X, XBar>();
  check_rhs<axes, X, BBar>();
  run(exec,
      SolveAdjointArguments{common_scalar<A, X, XBar, ABar, BBar>(), input<Exec, axes>("A", a),
                            input<Exec, axes>("X", x), input<Exec, axes>("X_bar", x_bar),
                            output<Exec, axes>("A_bar", a_bar), output<Exec, axes>("B_bar", b_bar),
                            statuses<Exec, axes>(info)},
      options);
}

template <class Exec, detail::AnyView A, detail::AnyView X, detail::AnyView XBar,
          detail::AnyView ABar, detail::AnyView BBar>
void solve_adjoint(const Exec& exec, const A& a, const X& x, const XBar& x_bar, const ABar& a_bar,
                   const BBar& b_bar, const Options& options = {}) {
  botrys::solve_adjoint(exec, a, x, x_bar, a_bar, b_bar, detail::NoInfo{}, options);
}

}  // namespace botrys

// Linear systems.
#pragma once

#include <botrys/core/options.hpp>
#include <botrys/core/views.hpp>

namespace botrys {

struct SolveOptions {
  Op op = Op::none;
  Subset only{};
  Path path = Path::automatic;
};

namespace detail {

struct SolveCall {
  Scalar scalar;
  Operand a, b, x, info;
};

template <class Exec>
void run(const Exec& exec, SolveCall call, const SolveOptions& options);
template <class Exec>
Plan plan(const Exec& exec, SolveCall call, const SolveOptions& options);

template <class Exec, class A, class B, class X, class Info>
SolveCall solve_call(const A& a, const B& b, const X& x, const Info& info) {
  constexpr int axes = batch_axes_of<A>;
  static_assert(axes >= 0, "botrys::solve: A must be (batch, row, column).");
  static_assert(rank_of<B> == axes + 1 || rank_of<B> == axes + 2,
                "botrys::solve: B must be (batch, row) or (batch, row, rhs), with as many batch "
                "axes as A.");
  static_assert(rank_of<X> == rank_of<B>, "botrys::solve: X must have the rank of B.");
  return {common_scalar<A, B, X>(), input<Exec, axes>("A", a), input<Exec, axes>("B", b),
          output<Exec, axes>("X", x), statuses<Exec, axes>(info)};
}

}  // namespace detail

/// Solves op(A) X = B for each member of the batch, by LU with partial pivoting.
///
/// A and B stay intact, though X may be exactly B. `info` gets 0, the step k > 0 of a pivot that is
/// exactly zero, `status::not_finite` or `status::overflow`. A member that fails has NaN in all of
/// its X. The call is asynchronous on `exec`, and throws std::invalid_argument on misuse.
template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X, detail::AnyView Info>
void solve(const Exec& exec, const A& a, const B& b, const X& x, const Info& info,
           const SolveOptions& options = {}) {
  detail::run(exec, detail::solve_call<Exec>(a, b, x, info), options);
}

template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X>
void solve(const Exec& exec, const A& a, const B& b, const X& x, const SolveOptions& options = {}) {
  detail::run(exec, detail::solve_call<Exec>(a, b, x, detail::NoInfo{}), options);
}

/// The path that `solve` would take and the workspace that it would need. Nothing is run.
template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X>
Plan solve_plan(const Exec& exec, const A& a, const B& b, const X& x,
                const SolveOptions& options = {}) {
  return detail::plan(exec, detail::solve_call<Exec>(a, b, x, detail::NoInfo{}), options);
}

}  // namespace botrys

// General linear systems and inverses, by LU with partial pivoting.
#pragma once

#include <botrys/detail/core/solve_arguments.hpp>

namespace botrys {

struct SolveOptions {
  Op op = Op::none;
  Gamma gamma{};
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

/// Solves op(A) X = B for each member of the batch.
///
/// A and B stay intact, though X may be exactly B. `info` gets 0, the step k > 0 at which A proves
/// singular, `status::not_finite` or `status::overflow`. A member that fails has NaN in all of its
/// X, but a column of B that is not finite spoils only its own. Like every call, it is asynchronous
/// on `exec`, and throws std::invalid_argument on misuse.
template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X,
          detail::InfoArgument Info>
void solve(const Exec& exec, const A& a, const B& b, const X& x, const Info& info,
           const SolveOptions& options = {}) {
  auto arguments = detail::solve_arguments<Exec>(detail::SolveKind::general, "A", a, b, x, info);
  arguments.op = options.op;
  arguments.gamma = &options.gamma;
  detail::run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X>
void solve(const Exec& exec, const A& a, const B& b, const X& x, const SolveOptions& options = {}) {
  botrys::solve(exec, a, b, x, detail::NoInfo{}, options);
}

/// Sets X = A^-1, with the statuses of `solve`. X may be exactly A.
template <class Exec, detail::AnyView A, detail::AnyView X, detail::InfoArgument Info>
void inverse(const Exec& exec, const A& a, const X& x, const Info& info,
             const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, X>();
  run(exec,
      SolveArguments{SolveKind::inverse,
                     common_scalar<A, X>(),
                     input<Exec, axes>("A", a),
                     {},
                     output<Exec, axes>("A_inverse", x),
                     statuses<Exec, axes>(info)},
      options);
}

template <class Exec, detail::AnyView A, detail::AnyView X>
void inverse(const Exec& exec, const A& a, const X& x, const Options& options = {}) {
  botrys::inverse(exec, a, x, detail::NoInfo{}, options);
}

}  // namespace botrys

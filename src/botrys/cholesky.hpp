// Hermitian positive definite systems: A = L L^H, or with Triangle::upper A = U^H U.
// The other triangle is neither read nor written, and the diagonal is taken to be real.
#pragma once

#include <botrys/detail/core/solve_arguments.hpp>

namespace botrys {

struct CholeskyOptions {
  Triangle triangle = Triangle::lower;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

struct CholeskyArguments {
  Scalar scalar;
  Operand a, l, info;
  Triangle triangle;
};

template <class Exec>
void dispatch(const Exec& exec, CholeskyArguments arguments, const Options& options);

}  // namespace detail

/// Factors A into L, which may be exactly A. `info` gets 0, `status::not_finite`, or the first
/// k > 0 at which the leading k x k block is not positive definite. A failed factor has NaN in all
/// of its triangle.
template <class Exec, detail::AnyView A, detail::MatrixView L, detail::InfoArgument Info>
void cholesky_factor(const Exec& exec, const A& a, const L& l, const Info& info,
                     const CholeskyOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, L>();
  run(exec,
      CholeskyArguments{common_scalar<A, L>(), input<Exec, axes>("A", a),
                        output<Exec, axes>("L", l), statuses<Exec, axes>(info), options.triangle},
      options);
}

template <class Exec, detail::AnyView A, detail::MatrixView L>
void cholesky_factor(const Exec& exec, const A& a, const L& l,
                     const CholeskyOptions& options = {}) {
  botrys::cholesky_factor(exec, a, l, detail::NoInfo{}, options);
}

/// Factors A in place.
template <class Exec, detail::AnyView A, detail::InfoArgument Info>
void cholesky_factor(const Exec& exec, const A& a, const Info& info,
                     const CholeskyOptions& options = {}) {
  botrys::cholesky_factor(exec, a, a, info, options);
}

template <class Exec, detail::AnyView A>
void cholesky_factor(const Exec& exec, const A& a, const CholeskyOptions& options = {}) {
  botrys::cholesky_factor(exec, a, detail::NoInfo{}, options);
}

/// Solves A X = B from the factor of A, with the statuses of `solve`. X may be exactly B.
template <class Exec, detail::AnyView L, detail::AnyView B, detail::AnyView X,
          detail::InfoArgument Info>
void cholesky_solve(const Exec& exec, const L& l, const B& b, const X& x, const Info& info,
                    const CholeskyOptions& options = {}) {
  auto arguments = detail::solve_arguments<Exec>(detail::SolveKind::cholesky, "L", l, b, x, info);
  arguments.triangle = options.triangle;
  detail::run(exec, arguments, options);
}

template <class Exec, detail::AnyView L, detail::AnyView B, detail::AnyView X>
void cholesky_solve(const Exec& exec, const L& l, const B& b, const X& x,
                    const CholeskyOptions& options = {}) {
  botrys::cholesky_solve(exec, l, b, x, detail::NoInfo{}, options);
}

}  // namespace botrys

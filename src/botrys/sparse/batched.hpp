// Batches of sparse matrices that share a Pattern. Their values are (batch, entry). All else is as
// for the dense calls of the same names, whose kernels read these values directly.
#pragma once

#include <botrys/lu.hpp>
#include <botrys/solve.hpp>
#include <botrys/sparse/pattern.hpp>

namespace botrys {
namespace sparse {

struct BatchedMultiplyOptions {
  Op op = Op::none;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

}  // namespace sparse

namespace detail {

/// Without an X, Y is to get the dense matrices.
struct PatternArguments {
  Scalar scalar;
  const PatternInfo* pattern;
  Operand values, x, y;
  Kokkos::complex<double> alpha{}, beta{};
  Op op = Op::none;
};

template <class Exec>
void dispatch(const Exec& exec, PatternArguments arguments, const Options& options);

template <class Values>
constexpr int pattern_batch_axes() {
  static_assert(rank_of<Values> >= 1, "botrys::sparse: the values must be (batch, entry).");
  return rank_of<Values> - 1;
}

}  // namespace detail

namespace sparse {

/// Y = alpha op(A) X + beta Y, for vectors or matrices. Y is not read if beta is 0.
template <class Exec, detail::AnyView Values, detail::AnyView X, detail::AnyView Y>
void multiply(const Exec& exec, typename Values::non_const_value_type alpha, const Pattern& pattern,
              const Values& values, const X& x, typename Values::non_const_value_type beta,
              const Y& y, const BatchedMultiplyOptions& options = {}) {
  using namespace detail;
  constexpr int axes = pattern_batch_axes<Values>();
  check_rhs<axes, X, Y>();
  run(exec,
      PatternArguments{common_scalar<Values, X, Y>(), &pattern.info(),
                       input<Exec, axes>("values", values), input<Exec, axes>("X", x),
                       output<Exec, axes>("Y", y), Kokkos::complex<double>(alpha),
                       Kokkos::complex<double>(beta), options.op},
      options);
}

template <class Exec, detail::AnyView Values, detail::AnyView Dense>
void to_dense(const Exec& exec, const Pattern& pattern, const Values& values, const Dense& dense,
              const Options& options = {}) {
  using namespace detail;
  constexpr int axes = pattern_batch_axes<Values>();
  static_assert(batch_axes<Dense>() == axes,
                "botrys::sparse: the dense matrices must have the batch axes of the values.");
  run(exec,
      PatternArguments{common_scalar<Values, Dense>(),
                       &pattern.info(),
                       input<Exec, axes>("values", values),
                       {},
                       output<Exec, axes>("dense", dense)},
      options);
}

/// Solves op(A) X = B, by dense LU with partial pivoting.
template <class Exec, detail::AnyView Values, detail::AnyView B, detail::AnyView X,
          detail::InfoArgument Info>
void solve(const Exec& exec, const Pattern& pattern, const Values& values, const B& b, const X& x,
           const Info& info, const SolveOptions& options = {}) {
  using namespace detail;
  SolveArguments arguments =
      solve_arguments<Exec, 1>(SolveKind::general, "values", values, b, x, info);
  arguments.op = options.op;
  arguments.gamma = &options.gamma;
  arguments.pattern = &pattern.info();
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView Values, detail::AnyView B, detail::AnyView X>
void solve(const Exec& exec, const Pattern& pattern, const Values& values, const B& b, const X& x,
           const SolveOptions& options = {}) {
  sparse::solve(exec, pattern, values, b, x, detail::NoInfo{}, options);
}

/// Dense factors, for botrys::lu_solve.
template <class Exec, detail::AnyView Values, detail::MatrixView Lu, detail::IntView Pivots,
          detail::InfoArgument Info>
void lu_factor(const Exec& exec, const Pattern& pattern, const Values& values, const Lu& lu,
               const Pivots& pivots, const Info& info, const LuFactorOptions& options = {}) {
  using namespace detail;
  static_assert(batch_axes<Lu>() == pattern_batch_axes<Values>(),
                "botrys::sparse: LU must have the batch axes of the values.");
  LuArguments arguments = factor_arguments<Exec>("values", values, lu, pivots, info, options);
  arguments.pattern = &pattern.info();
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView Values, detail::MatrixView Lu, detail::IntView Pivots>
void lu_factor(const Exec& exec, const Pattern& pattern, const Values& values, const Lu& lu,
               const Pivots& pivots, const LuFactorOptions& options = {}) {
  sparse::lu_factor(exec, pattern, values, lu, pivots, detail::NoInfo{}, options);
}

}  // namespace sparse
}  // namespace botrys

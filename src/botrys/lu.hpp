// LU factors to keep and use again. Factors and pivots are in LAPACK's format: P A = L U, with L
// below the diagonal, and row k exchanged with row pivots(k), counted from 1.
#pragma once

#include <botrys/detail/core/solve_arguments.hpp>

namespace botrys {

struct LuFactorOptions {
  Gamma gamma{};
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

struct LuSolveOptions {
  Op op = Op::none;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

/// Either `lu`, `pivots` and `info` are set, or `determinant` and `log_abs`.
struct LuArguments {
  Scalar scalar;
  Operand a, lu{}, pivots{}, info{}, determinant{}, log_abs{};
  const Gamma* gamma = nullptr;
  const PatternInfo* pattern = nullptr;  ///< If there is one, `a` holds its values.
};

template <class Exec>
void dispatch(const Exec& exec, LuArguments arguments, const Options& options);

template <class A, class Pivots>
constexpr void check_pivots() {
  static_assert(holds<Pivots, int>, "botrys: pivots must hold int.");
  static_assert(rank_of<Pivots> == rank_of<A> - 1, "botrys: pivots must be (batch, row).");
}

template <class Exec, class A, class LU, class Pivots, class Info>
LuArguments factor_arguments(const char* a_name, const A& a, const LU& lu, const Pivots& pivots,
                             const Info& info, const LuFactorOptions& options) {
  constexpr int axes = batch_axes<LU>();
  check_pivots<LU, Pivots>();
  return {.scalar = common_scalar<A, LU>(),
          .a = input<Exec, axes>(a_name, a),
          .lu = output<Exec, axes>("LU", lu),
          .pivots = output<Exec, axes>("pivots", pivots),
          .info = statuses<Exec, axes>(info),
          .gamma = &options.gamma};
}

}  // namespace detail

/// Factors A into LU, which may be exactly A.
///
/// `info` gets the statuses of `solve`, or `status::inaccurate` if the factors grow too large. With
/// a zero pivot the factors are complete, and keep that zero. With any other failure they are NaN.
template <class Exec, detail::AnyView A, detail::MatrixView LU, detail::IntView Pivots,
          detail::InfoArgument Info>
void lu_factor(const Exec& exec, const A& a, const LU& lu, const Pivots& pivots, const Info& info,
               const LuFactorOptions& options = {}) {
  detail::batch_axes<A, LU>();
  detail::run(exec, detail::factor_arguments<Exec>("A", a, lu, pivots, info, options), options);
}

template <class Exec, detail::AnyView A, detail::MatrixView LU, detail::IntView Pivots>
void lu_factor(const Exec& exec, const A& a, const LU& lu, const Pivots& pivots,
               const LuFactorOptions& options = {}) {
  botrys::lu_factor(exec, a, lu, pivots, detail::NoInfo{}, options);
}

/// Factors A in place.
template <class Exec, detail::AnyView A, detail::IntView Pivots, detail::IntView Info>
void lu_factor(const Exec& exec, const A& a, const Pivots& pivots, const Info& info,
               const LuFactorOptions& options = {}) {
  botrys::lu_factor(exec, a, a, pivots, info, options);
}

template <class Exec, detail::AnyView A, detail::IntView Pivots>
void lu_factor(const Exec& exec, const A& a, const Pivots& pivots,
               const LuFactorOptions& options = {}) {
  botrys::lu_factor(exec, a, a, pivots, detail::NoInfo{}, options);
}

/// Solves op(A) X = B from the factors of A, as `solve` would. A pivot index that is out of range
/// gives `status::bad_pivots`.
template <class Exec, detail::AnyView LU, detail::AnyView Pivots, detail::AnyView B,
          detail::AnyView X, detail::InfoArgument Info>
void lu_solve(const Exec& exec, const LU& lu, const Pivots& pivots, const B& b, const X& x,
              const Info& info, const LuSolveOptions& options = {}) {
  detail::check_pivots<LU, Pivots>();
  auto arguments = detail::solve_arguments<Exec>(detail::SolveKind::lu, "LU", lu, b, x, info);
  arguments.op = options.op;
  arguments.pivots = detail::input<Exec, detail::batch_axes<LU>()>("pivots", pivots);
  detail::run(exec, arguments, options);
}

template <class Exec, detail::AnyView LU, detail::AnyView Pivots, detail::AnyView B,
          detail::AnyView X>
void lu_solve(const Exec& exec, const LU& lu, const Pivots& pivots, const B& b, const X& x,
              const LuSolveOptions& options = {}) {
  botrys::lu_solve(exec, lu, pivots, b, x, detail::NoInfo{}, options);
}

}  // namespace botrys

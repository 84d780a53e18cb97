// The tridiagonal and banded calls all enter the library by this one struct.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys {

struct BandSolveOptions {
  Op op = Op::none;
  bool periodic = false;  ///< Whether the diagonals wrap round into the corners.
  bool pivot = true;      ///< false allows, but does not oblige, the call to interchange no rows.
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

struct BandFactorOptions {
  bool periodic = false;
  bool pivot = true;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

struct BandLuSolveOptions {
  Op op = Op::none;
  bool periodic = false;  ///< As it was when the matrix was factored.
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

struct BandArguments {
  const char* call;
  Scalar scalar;
  int below = 1, above = 1;
  Operand band{}, lower{}, diagonal{}, upper{};  ///< The first, or the other three, or none.
  Operand lu{}, pivots{}, b{}, x{}, info{};
  Op op = Op::none;
  bool periodic = false, pivot = true;
};

template <class Exec>
void dispatch(const Exec& exec, BandArguments arguments, const Options& options);

/// Adds the right-hand sides and the options of a solve.
template <int Axes, class Exec, class B, class X, class Info, class SomeOptions>
void run_band_solve(const Exec& exec, BandArguments arguments, const B& b, const X& x,
                    const Info& info, const SomeOptions& options) {
  check_rhs<Axes, B, X>();
  arguments.b = input<Exec, Axes>("B", b);
  arguments.x = output<Exec, Axes>("X", x);
  arguments.info = statuses<Exec, Axes>(info);
  arguments.op = options.op;
  arguments.periodic = options.periodic;
  if constexpr (requires { options.pivot; }) arguments.pivot = options.pivot;
  run(exec, arguments, options);
}

template <int Axes, class Pivots>
constexpr void check_band_pivots() {
  static_assert(holds<Pivots, int>, "botrys: pivots must hold int.");
  static_assert(rank_of<Pivots> == Axes + 1, "botrys: pivots must be (batch, row).");
}

template <int Axes, class Exec, class Lu, class Pivots, class Info>
void run_band_factor(const Exec& exec, BandArguments arguments, const Lu& lu, const Pivots& pivots,
                     const Info& info, const BandFactorOptions& options) {
  static_assert(rank_of<Lu> == Axes + 2, "botrys: LU must be (batch, diagonal, column).");
  check_band_pivots<Axes, Pivots>();
  arguments.lu = output<Exec, Axes>("LU", lu);
  arguments.pivots = output<Exec, Axes>("pivots", pivots);
  arguments.info = statuses<Exec, Axes>(info);
  arguments.periodic = options.periodic;
  arguments.pivot = options.pivot;
  run(exec, arguments, options);
}

template <class Exec, class Lu, class Pivots, class B, class X, class Info>
void run_band_lu_solve(const Exec& exec, const char* call, int below, int above, const Lu& lu,
                       const Pivots& pivots, const B& b, const X& x, const Info& info,
                       const BandLuSolveOptions& options) {
  constexpr int axes = batch_axes<Lu>();
  check_band_pivots<axes, Pivots>();
  BandArguments arguments{call, common_scalar<Lu, B, X>(), below, above};
  arguments.lu = input<Exec, axes>("LU", lu);
  arguments.pivots = input<Exec, axes>("pivots", pivots);
  run_band_solve<axes>(exec, arguments, b, x, info, options);
}

}  // namespace detail
}  // namespace botrys

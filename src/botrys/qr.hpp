// Orthogonal factorisation and least squares, by Householder reflections.
#pragma once

#include <botrys/detail/core/options.hpp>
#include <optional>

namespace botrys {

/// Where `least_squares` puts each member's rank: a View of int with the call's batch axes.
struct Ranks : detail::HeldView {
  Ranks() = default;
  explicit Ranks(const detail::Operand& ranks) : HeldView(ranks) {}

  template <detail::AnyView View>
  Ranks(const View& ranks) : HeldView(".rank", ranks) {  // NOLINT(google-explicit-constructor)
    static_assert(std::is_same_v<typename View::value_type, int>,
                  "botrys: .rank must hold int, and not const.");
  }
};

struct LeastSquaresOptions {
  /// Directions in which A is smaller than this, relative to its largest column, count as zero.
  /// By default, a column counts as dependent if what the others leave of it is at most epsilon
  /// times the largest column, or a few dozen epsilon times its own norm.
  std::optional<double> tolerance{};
  Ranks rank{};
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

struct QrArguments {
  Scalar scalar;
  Operand a, q, r;
};

struct LeastSquaresArguments {
  Scalar scalar;
  Operand a, b, x, info, residuals;
  const LeastSquaresOptions* options;
};

template <class Exec, class A, class B, class X, class Info>
LeastSquaresArguments least_squares_arguments(const A& a, const B& b, const X& x, const Info& info,
                                              const LeastSquaresOptions& options) {
  constexpr int axes = batch_axes<A>();
  check_rhs<axes, B, X>();
  return {common_scalar<A, B, X>(),
          input<Exec, axes>("A", a),
          input<Exec, axes>("B", b),
          output<Exec, axes>("X", x),
          statuses<Exec, axes>(info),
          {},
          &options};
}

template <class Exec>
void dispatch(const Exec& exec, QrArguments arguments, const Options& options);
template <class Exec>
void dispatch(const Exec& exec, LeastSquaresArguments arguments, const Options& options);

}  // namespace detail

/// A = Q R, with orthonormal columns in Q, and zeros below the real diagonal of R.
///
/// For an m x n matrix, Q is m x k and R is k x n, where k is min(m, n) or, for the complete
/// factorisation, m. If A is not finite, both are NaN.
template <class Exec, detail::AnyView A, detail::AnyView Q, detail::AnyView R>
void qr(const Exec& exec, const A& a, const Q& q, const R& r, const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, Q, R>();
  run(exec,
      QrArguments{common_scalar<A, Q, R>(), input<Exec, axes>("A", a), output<Exec, axes>("Q", q),
                  output<Exec, axes>("R", r)},
      options);
}

/// Finds the X of least norm among those that minimise |A X - B|, for A of any shape and rank.
///
/// X may be exactly B if A is square. `info` gets 0, `status::not_finite` or `status::overflow`.
/// A column of B that is not finite gives NaN in its own column of X. A member that fails otherwise
/// has NaN in all of its X, and the rank 0.
template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X,
          detail::InfoArgument Info>
void least_squares(const Exec& exec, const A& a, const B& b, const X& x, const Info& info,
                   const LeastSquaresOptions& options = {}) {
  detail::run(exec, detail::least_squares_arguments<Exec>(a, b, x, info, options), options);
}

template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X>
void least_squares(const Exec& exec, const A& a, const B& b, const X& x,
                   const LeastSquaresOptions& options = {}) {
  botrys::least_squares(exec, a, b, x, detail::NoInfo{}, options);
}

/// Also gives the 2-norm of each column of A X - B, to within a few roundings of that of B.
/// `residuals` is real, and has the axes of B but for the rows. A member that fails gets NaN.
template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X,
          detail::MatrixView Residuals, detail::InfoArgument Info>
void least_squares(const Exec& exec, const A& a, const B& b, const X& x, const Residuals& residuals,
                   const Info& info, const LeastSquaresOptions& options = {}) {
  using namespace detail;
  static_assert(holds_reals_of<Residuals, A>,
                "botrys: residuals must hold reals of A's precision.");
  static_assert(rank_of<Residuals> == rank_of<B> - 1,
                "botrys: residuals must have the axes of B but for the rows.");
  LeastSquaresArguments arguments = least_squares_arguments<Exec>(a, b, x, info, options);
  arguments.residuals = output<Exec, batch_axes<A>()>("residuals", residuals);
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView X,
          detail::MatrixView Residuals>
void least_squares(const Exec& exec, const A& a, const B& b, const X& x, const Residuals& residuals,
                   const LeastSquaresOptions& options = {}) {
  botrys::least_squares(exec, a, b, x, residuals, detail::NoInfo{}, options);
}

}  // namespace botrys

// The singular value decomposition of matrices of any shape, and what follows from it. `info` gets
// 0, `status::not_finite`, `status::overflow` or `status::not_converged`, and a member that fails
// has NaN in all of its results.
#pragma once

#include <botrys/qr.hpp>

namespace botrys {

struct PolarOptions {
  bool rotation = false;  ///< For real square matrices: det U = 1, and so P has the sign of det A.
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

struct PseudoInverseOptions {
  /// Singular values up to this, times the largest, count as zero. The default is max(rows,
  /// columns) times epsilon.
  std::optional<double> tolerance{};
  Ranks rank{};
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

/// Which operands it has says which call it is.
struct SingularArguments {
  const char* call;
  Scalar scalar;
  Operand a, info;
  Operand s{}, x{}, y{};
  bool rotation = false;
  std::optional<double> tolerance{};
  Ranks rank{};
};

template <class Exec>
void dispatch(const Exec& exec, SingularArguments arguments, const Options& options);

template <class Exec, class A, class... Others, class Info>
SingularArguments singular_arguments(const char* call, const A& a, const Info& info) {
  return {call, common_scalar<A, Others...>(), input<Exec, batch_axes<A>()>("A", a),
          statuses<Exec, batch_axes<A>()>(info)};
}

}  // namespace detail

/// A = U diag(s) Vh, with s real and descending. For an m x n matrix and k = min(m, n), U is m x k
/// and Vh is k x n, or else both are square. U may be exactly A.
template <class Exec, detail::AnyView A, detail::MatrixView U, detail::MatrixView S,
          detail::MatrixView Vh, detail::InfoArgument Info>
void svd(const Exec& exec, const A& a, const U& u, const S& s, const Vh& vh, const Info& info,
         const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, U, Vh>();
  auto all = singular_arguments<Exec, A, U, Vh>("botrys::svd", a, info);
  all.x = output<Exec, axes>("U", u);
  all.s = real_vectors<Exec, A>("s", s);
  all.y = output<Exec, axes>("Vh", vh);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView U, detail::MatrixView S,
          detail::MatrixView Vh>
void svd(const Exec& exec, const A& a, const U& u, const S& s, const Vh& vh,
         const Options& options = {}) {
  botrys::svd(exec, a, u, s, vh, detail::NoInfo{}, options);
}

/// The s of `svd` alone.
template <class Exec, detail::AnyView A, detail::MatrixView S, detail::InfoArgument Info>
void singular_values(const Exec& exec, const A& a, const S& s, const Info& info,
                     const Options& options = {}) {
  using namespace detail;

  auto all = singular_arguments<Exec, A>("botrys::singular_values", a, info);
  all.s = real_vectors<Exec, A>("s", s);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView S>
void singular_values(const Exec& exec, const A& a, const S& s, const Options& options = {}) {
  botrys::singular_values(exec, a, s, detail::NoInfo{}, options);
}

/// A = U P, where P is Hermitian and positive semidefinite. U has the shape of A, with orthonormal
/// columns, or rows if A is wide. U may be exactly A.
template <class Exec, detail::AnyView A, detail::MatrixView U, detail::MatrixView P,
          detail::InfoArgument Info>
void polar(const Exec& exec, const A& a, const U& u, const P& p, const Info& info,
           const PolarOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, U, P>();
  auto all = singular_arguments<Exec, A, U, P>("botrys::polar", a, info);
  all.x = output<Exec, axes>("U", u);
  all.y = output<Exec, axes>("P", p);
  all.rotation = options.rotation;
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView U, detail::MatrixView P>
void polar(const Exec& exec, const A& a, const U& u, const P& p, const PolarOptions& options = {}) {
  botrys::polar(exec, a, u, p, detail::NoInfo{}, options);
}

/// The Moore-Penrose inverse, which may be exactly A if that is square. A member that fails has the
/// rank 0.
template <class Exec, detail::AnyView A, detail::MatrixView X, detail::InfoArgument Info>
void pseudo_inverse(const Exec& exec, const A& a, const X& a_plus, const Info& info,
                    const PseudoInverseOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, X>();
  auto all = singular_arguments<Exec, A, X>("botrys::pseudo_inverse", a, info);
  all.x = output<Exec, axes>("A_plus", a_plus);
  all.tolerance = options.tolerance;
  all.rank = options.rank;
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView X>
void pseudo_inverse(const Exec& exec, const A& a, const X& a_plus,
                    const PseudoInverseOptions& options = {}) {
  botrys::pseudo_inverse(exec, a, a_plus, detail::NoInfo{}, options);
}

}  // namespace botrys

// Eigenvalues and eigenvectors of Hermitian matrices, and functions of such matrices. One triangle
// is read, and the diagonal is taken to be real. `info` gets 0, `status::not_finite`,
// `status::overflow` or `status::not_converged`, and a member that fails has NaN in all of its
// results.
#pragma once

#include <botrys/detail/core/options.hpp>
#include <botrys/detail/spectral/function.hpp>

namespace botrys {

struct HermitianOptions {
  Triangle triangle = Triangle::lower;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

/// Which operands it has says which call it is.
struct HermitianArguments {
  const char* call;
  Scalar scalar;
  Operand a, info;
  Triangle triangle;
  Operand b{}, w{}, x{}, y{};
  Function f = Function::exp();
};

template <class Exec>
void dispatch(const Exec& exec, HermitianArguments arguments, const Options& options);

template <class Exec, class A, class... Others, class Info>
HermitianArguments hermitian_arguments(const char* call, const A& a, const Info& info,
                                       const HermitianOptions& options) {
  return {call, common_scalar<A, Others...>(), input<Exec, batch_axes<A>()>("A", a),
          statuses<Exec, batch_axes<A>()>(info), options.triangle};
}

}  // namespace detail

/// A = V diag(w) V^H, with w real and ascending. The largest entry of each column of V is real and
/// positive. V may be exactly A.
template <class Exec, detail::AnyView A, detail::MatrixView W, detail::MatrixView V,
          detail::InfoArgument Info>
void eigh(const Exec& exec, const A& a, const W& w, const V& v, const Info& info,
          const HermitianOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, V>();
  auto all = hermitian_arguments<Exec, A, V>("botrys::eigh", a, info, options);
  all.w = real_vectors<Exec, A>("w", w);
  all.x = output<Exec, axes>("V", v);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView W, detail::MatrixView V>
void eigh(const Exec& exec, const A& a, const W& w, const V& v,
          const HermitianOptions& options = {}) {
  botrys::eigh(exec, a, w, v, detail::NoInfo{}, options);
}

/// The w of `eigh` alone.
template <class Exec, detail::AnyView A, detail::MatrixView W, detail::InfoArgument Info>
void eigvalsh(const Exec& exec, const A& a, const W& w, const Info& info,
              const HermitianOptions& options = {}) {
  using namespace detail;

  auto all = hermitian_arguments<Exec, A>("botrys::eigvalsh", a, info, options);
  all.w = real_vectors<Exec, A>("w", w);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView W>
void eigvalsh(const Exec& exec, const A& a, const W& w, const HermitianOptions& options = {}) {
  botrys::eigvalsh(exec, a, w, detail::NoInfo{}, options);
}

/// A V = B V diag(w), with V^H B V = I, and otherwise as `eigh`. `info` gets the first k > 0 at
/// which the leading k x k block of B is not positive definite to within rounding.
template <class Exec, detail::AnyView A, detail::MatrixView B, detail::MatrixView W,
          detail::MatrixView V, detail::InfoArgument Info>
void generalized_eigh(const Exec& exec, const A& a, const B& b, const W& w, const V& v,
                      const Info& info, const HermitianOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, B, V>();
  auto all = hermitian_arguments<Exec, A, B, V>("botrys::generalized_eigh", a, info, options);
  all.b = input<Exec, axes>("B", b);
  all.w = real_vectors<Exec, A>("w", w);
  all.x = output<Exec, axes>("V", v);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView B, detail::MatrixView W,
          detail::MatrixView V>
void generalized_eigh(const Exec& exec, const A& a, const B& b, const W& w, const V& v,
                      const HermitianOptions& options = {}) {
  botrys::generalized_eigh(exec, a, b, w, v, detail::NoInfo{}, options);
}

/// F = f(A), in both triangles. F may be exactly A. `info` gets `status::outside_domain` for an
/// eigenvalue that the function does not take.
template <class Exec, detail::AnyView A, detail::MatrixView F, detail::InfoArgument Info>
void hermitian_function(const Exec& exec, Function function, const A& a, const F& f,
                        const Info& info, const HermitianOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, F>();
  auto all = hermitian_arguments<Exec, A, F>("botrys::hermitian_function", a, info, options);
  all.f = function;
  all.x = output<Exec, axes>("F", f);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView F>
void hermitian_function(const Exec& exec, Function function, const A& a, const F& f,
                        const HermitianOptions& options = {}) {
  botrys::hermitian_function(exec, function, a, f, detail::NoInfo{}, options);
}

/// Also L, the derivative of f(A) in the direction E. All of E is read, and it need not be
/// Hermitian. L may be exactly E. A function is outside its domain where it has no derivative.
template <class Exec, detail::AnyView A, detail::MatrixView E, detail::MatrixView F,
          detail::MatrixView L, detail::InfoArgument Info>
void hermitian_function_frechet(const Exec& exec, Function function, const A& a, const E& e,
                                const F& f, const L& l, const Info& info,
                                const HermitianOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, E, F, L>();
  auto all =
      hermitian_arguments<Exec, A, E, F, L>("botrys::hermitian_function_frechet", a, info, options);
  all.f = function;
  all.b = input<Exec, axes>("E", e);
  all.x = output<Exec, axes>("F", f);
  all.y = output<Exec, axes>("L", l);
  run(exec, all, options);
}

template <class Exec, detail::AnyView A, detail::MatrixView E, detail::MatrixView F,
          detail::MatrixView L>
void hermitian_function_frechet(const Exec& exec, Function function, const A& a, const E& e,
                                const F& f, const L& l, const HermitianOptions& options = {}) {
  botrys::hermitian_function_frechet(exec, function, a, e, f, l, detail::NoInfo{}, options);
}

}  // namespace botrys

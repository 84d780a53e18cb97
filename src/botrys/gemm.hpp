// Matrix products and transposes. They have no status, and pass NaN on.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys {

struct GemmOptions {
  Op op_a = Op::none;
  Op op_b = Op::none;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

struct TransposeOptions {
  bool conjugate = false;
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

/// Without a `b`, it is a transpose.
struct GemmArguments {
  Scalar scalar;
  Operand a, b, c;
  Op op_a, op_b = Op::none;
  Kokkos::complex<double> alpha = 1, beta = 0;
};

template <class Exec>
void dispatch(const Exec& exec, const GemmArguments& arguments, const Options& options);

}  // namespace detail

/// C = alpha op_a(A) op_b(B) + beta C.
///
/// B and C may be vectors, (batch, row); op_b must then be Op::none. As in BLAS, C is not read if
/// beta is 0, nor are A and B if alpha is.
template <class Exec, detail::AnyView A, detail::AnyView B, detail::AnyView C>
void gemm(const Exec& exec, typename A::const_value_type& alpha, const A& a, const B& b,
          typename A::const_value_type& beta, const C& c, const GemmOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A>();
  check_rhs<axes, B, C>();
  run(exec,
      GemmArguments{common_scalar<A, B, C>(), input<Exec, axes>("A", a), input<Exec, axes>("B", b),
                    output<Exec, axes>("C", c), options.op_a, options.op_b, alpha, beta},
      options);
}

/// At = A^T, or A^H.
template <class Exec, detail::AnyView A, detail::AnyView At>
void transpose(const Exec& exec, const A& a, const At& at, const TransposeOptions& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, At>();
  run(exec,
      GemmArguments{common_scalar<A, At>(),
                    input<Exec, axes>("A", a),
                    {},
                    output<Exec, axes>("At", at),
                    options.conjugate ? Op::adjoint : Op::transpose},
      options);
}

}  // namespace botrys

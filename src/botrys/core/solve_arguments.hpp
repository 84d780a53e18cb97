// All kinds of solve enter the library by this one struct.
#pragma once

#include <botrys/core/options.hpp>

namespace botrys::detail {

enum class SolveKind { general, inverse, lu, triangular, cholesky };

struct SolveArguments {
  SolveKind kind;
  Scalar scalar;
  Operand a, b, x, info;
  Op op = Op::none;
  Operand pivots{};
  const Gamma* gamma = nullptr;
  Triangle triangle = Triangle::lower;
  bool unit_diagonal = false;
  Side side = Side::left;
};

template <class Exec>
void dispatch(const Exec& exec, SolveArguments arguments, const Options& options);

template <class Exec, class A, class B, class X, class Info>
SolveArguments solve_arguments(SolveKind kind, const char* a_name, const A& a, const B& b,
                               const X& x, const Info& info) {
  constexpr int axes = batch_axes<A>();
  check_sides<axes, B, X>();
  return {kind,
          common_scalar<A, B, X>(),
          input<Exec, axes>(a_name, a),
          input<Exec, axes>("B", b),
          output<Exec, axes>("X", x),
          statuses<Exec, axes>(info)};
}

}  // namespace botrys::detail

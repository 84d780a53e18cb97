// All kinds of solve enter the library by this one struct.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys::detail {

struct PatternInfo;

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
  const PatternInfo* pattern = nullptr;  ///< If there is one, `a` holds its values.
};

template <class Exec>
void dispatch(const Exec& exec, SolveArguments arguments, const Options& options);

/// A has `MatrixAxes` beside those of the batch.
template <class Exec, int MatrixAxes = 2, class A, class B, class X, class Info>
SolveArguments solve_arguments(SolveKind kind, const char* a_name, const A& a, const B& b,
                               const X& x, const Info& info) {
  static_assert(rank_of<A> >= MatrixAxes, "botrys: a matrix must be (batch, row, column).");
  constexpr int axes = rank_of<A> - MatrixAxes;
  check_rhs<axes, B, X>();
  return {kind,
          common_scalar<A, B, X>(),
          input<Exec, axes>(a_name, a),
          input<Exec, axes>("B", b),
          output<Exec, axes>("X", x),
          statuses<Exec, axes>(info)};
}

}  // namespace botrys::detail

// The exponential and its relatives enter the library by this one struct; see ops/expm/problem.hpp.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys::detail {

struct FunctionArguments {
  ExpmKind kind;
  const char* call;
  Scalar scalar;
  Operand a, f, info, b{}, g{}, times{};
  double time = 1;
  Index f_step = 0;
  int first = 0, last = 0;
  bool adjoint = false;
};

template <class Exec>
void dispatch(const Exec& exec, FunctionArguments arguments, const Options& options);

/// With A, `info`, and the scalar that the other matrices must share.
template <class Exec, class... Others, class A, class Info>
FunctionArguments function_arguments(ExpmKind kind, const char* call, const A& a,
                                     const Info& info) {
  return {kind,
          call,
          common_scalar<A, Others...>(),
          input<Exec, batch_axes<A>()>("A", a),
          {},
          statuses<Exec, batch_axes<A>()>(info)};
}

/// A time for each member, or one number for all.
template <class Time>
concept TimeArgument = AnyView<Time> || std::is_arithmetic_v<Time>;

template <class Exec, class A, class Time>
void set_times(FunctionArguments& arguments, const Time& t) {
  if constexpr (AnyView<Time>) {
    static_assert(rank_of<Time> == batch_axes<A>(),
                  "botrys: t must have A's batch axes and no more.");
    static_assert(holds_reals_of<Time, A>, "botrys: t must hold reals of A's precision.");
    arguments.times = input<Exec, batch_axes<A>()>("t", t);
  } else {
    arguments.time = static_cast<double>(t);
  }
}

}  // namespace botrys::detail

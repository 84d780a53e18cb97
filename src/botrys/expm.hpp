// The matrix exponential.
#pragma once

#include <botrys/core/options.hpp>

namespace botrys {
namespace detail {

struct ExpmArguments {
  Scalar scalar;
  Operand a, f, info;
};

template <class Exec>
void dispatch(const Exec& exec, ExpmArguments arguments, const Options& options);

}  // namespace detail

/// Sets F = exp(A) for each member of the batch, by scaling and squaring a polynomial.
///
/// A stays intact, though F may be exactly A. `info` gets 0, `status::not_finite`,
/// `status::overflow` or `status::inaccurate`. A member that fails has NaN in all of its F.
template <class Exec, detail::AnyView A, detail::AnyView F, detail::InfoArgument Info>
void expm(const Exec& exec, const A& a, const F& f, const Info& info, const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, F>();
  run(exec,
      ExpmArguments{common_scalar<A, F>(), input<Exec, axes>("A", a), output<Exec, axes>("F", f),
                    statuses<Exec, axes>(info)},
      options);
}

template <class Exec, detail::AnyView A, detail::AnyView F>
void expm(const Exec& exec, const A& a, const F& f, const Options& options = {}) {
  botrys::expm(exec, a, f, detail::NoInfo{}, options);
}

}  // namespace botrys

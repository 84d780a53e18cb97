// Condition numbers.
#pragma once

#include <botrys/detail/core/options.hpp>

namespace botrys {
namespace detail {

struct RcondArguments {
  Scalar scalar;
  Operand a, rcond;
};

template <class Exec>
void dispatch(const Exec& exec, RcondArguments arguments, const Options& options);

}  // namespace detail

/// 1 / (|A| |A^-1|) in the 1-norm, from a computed inverse. It is 0 for a singular matrix, and NaN
/// for one that is not finite. A solve loses about -log10(rcond) digits.
template <class Exec, detail::AnyView A, detail::AnyView Rcond>
void rcond(const Exec& exec, const A& a, const Rcond& result, const Options& options = {}) {
  using namespace detail;
  run(exec,
      RcondArguments{common_scalar<A>(), input<Exec, batch_axes<A>()>("A", a),
                     values<Exec, A, true>("rcond", result)},
      options);
}

}  // namespace botrys

// Determinants, by LU with partial pivoting. They have no status: a singular matrix has the
// determinant 0, and one that is not finite has NaN.
#pragma once

#include <botrys/lu.hpp>

namespace botrys {

/// The product of the pivots leaves the range of the scalar only if the determinant does.
template <class Exec, detail::AnyView A, detail::AnyView Det>
void determinant(const Exec& exec, const A& a, const Det& det, const Options& options = {}) {
  using namespace detail;
  run(exec,
      LuArguments{.scalar = common_scalar<A>(),
                  .a = input<Exec, batch_axes<A>()>("A", a),
                  .determinant = values<Exec, A, false>("det", det)},
      options);
}

/// det(A) = sign * exp(log_abs). `sign` has A's scalar type and modulus 1, and `log_abs` is real.
/// For a singular matrix they are 0 and minus infinity.
template <class Exec, detail::AnyView A, detail::AnyView Sign, detail::AnyView LogAbs>
void log_determinant(const Exec& exec, const A& a, const Sign& sign, const LogAbs& log_abs,
                     const Options& options = {}) {
  using namespace detail;
  run(exec,
      LuArguments{.scalar = common_scalar<A>(),
                  .a = input<Exec, batch_axes<A>()>("A", a),
                  .determinant = values<Exec, A, false>("sign", sign),
                  .log_abs = values<Exec, A, true>("log_abs", log_abs)},
      options);
}

}  // namespace botrys

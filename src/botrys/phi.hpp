// The phi functions of exponential integrators: phi_k(A) is the sum of A^j / (j + k)! over j from
// 0. So phi_0 is exp, and phi_1(A) is A^-1 (exp(A) - I) where A has an inverse. Statuses are those
// of `expm`.
#pragma once

#include <botrys/detail/core/function_arguments.hpp>
#include <climits>

namespace botrys {

/// Sets F = phi_k(A), for a k from 0 to 4. F may be exactly A.
template <class Exec, detail::AnyView A, detail::AnyView F, detail::InfoArgument Info>
void phi(const Exec& exec, int k, const A& a, const F& f, const Info& info,
         const Options& options = {}) {
  using namespace detail;
  auto arguments = function_arguments<Exec, F>(ExpmKind::phi, "botrys::phi", a, info);
  arguments.f = output<Exec, batch_axes<A, F>()>("F", f);
  arguments.first = arguments.last = k;
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView F>
void phi(const Exec& exec, int k, const A& a, const F& f, const Options& options = {}) {
  botrys::phi(exec, k, a, f, detail::NoInfo{}, options);
}

/// Sets F(batch, k, row, column) to phi_k(A), for as many k from 0 on as F has room for: 1 to 5.
template <class Exec, detail::AnyView A, detail::AnyView F, detail::InfoArgument Info>
void phi_all(const Exec& exec, const A& a, const F& f, const Info& info,
             const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A>();
  static_assert(rank_of<F> == axes + 3, "botrys::phi_all: F must be (batch, k, row, column).");
  check_operand<Exec, true, F>();
  auto arguments = function_arguments<Exec, F>(ExpmKind::phi, "botrys::phi_all", a, info);
  arguments.f = to_operand<axes, axes>("F", f);
  arguments.f_step = static_cast<Index>(f.stride(axes));
  arguments.last = static_cast<int>(std::min<std::size_t>(f.extent(axes), INT_MAX)) - 1;
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView F>
void phi_all(const Exec& exec, const A& a, const F& f, const Options& options = {}) {
  botrys::phi_all(exec, a, f, detail::NoInfo{}, options);
}

}  // namespace botrys

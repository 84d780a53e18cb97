// The matrix exponential, its derivatives, and its values at many times.
#pragma once

#include <botrys/detail/core/function_arguments.hpp>

namespace botrys {

/// Sets F = exp(A) for each member of the batch, by scaling and squaring a polynomial.
///
/// A stays intact, though F may be exactly A. `info` gets 0, `status::not_finite`,
/// `status::overflow` or `status::inaccurate`. A member that fails has NaN in all of its results.
/// So it is with each call below.
template <class Exec, detail::AnyView A, detail::AnyView F, detail::InfoArgument Info>
void expm(const Exec& exec, const A& a, const F& f, const Info& info, const Options& options = {}) {
  using namespace detail;
  auto arguments = function_arguments<Exec, F>(ExpmKind::expm, "botrys::expm", a, info);
  arguments.f = output<Exec, batch_axes<A, F>()>("F", f);
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView F>
void expm(const Exec& exec, const A& a, const F& f, const Options& options = {}) {
  botrys::expm(exec, a, f, detail::NoInfo{}, options);
}

/// Sets F = exp(A), and L to its derivative in the direction E. L may be exactly E.
template <class Exec, detail::AnyView A, detail::AnyView E, detail::AnyView F, detail::AnyView L,
          detail::InfoArgument Info>
void expm_frechet(const Exec& exec, const A& a, const E& e, const F& f, const L& l,
                  const Info& info, const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, E, F, L>();
  auto arguments =
      function_arguments<Exec, E, F, L>(ExpmKind::frechet, "botrys::expm_frechet", a, info);
  arguments.b = input<Exec, axes>("E", e);
  arguments.f = output<Exec, axes>("F", f);
  arguments.g = output<Exec, axes>("L", l);
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView E, detail::AnyView F, detail::AnyView L>
void expm_frechet(const Exec& exec, const A& a, const E& e, const F& f, const L& l,
                  const Options& options = {}) {
  botrys::expm_frechet(exec, a, e, f, l, detail::NoInfo{}, options);
}

/// The reverse-mode gradient of expm: A_bar is the derivative at A^H in the direction F_bar, which
/// it may be exactly. Each member has its own A_bar, even if A is shared.
template <class Exec, detail::AnyView A, detail::AnyView FBar, detail::AnyView ABar,
          detail::InfoArgument Info>
void expm_adjoint(const Exec& exec, const A& a, const FBar& f_bar, const ABar& a_bar,
                  const Info& info, const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A, FBar, ABar>();
  auto arguments =
      function_arguments<Exec, FBar, ABar>(ExpmKind::frechet, "botrys::expm_adjoint", a, info);
  arguments.b = input<Exec, axes>("F_bar", f_bar);
  arguments.g = output<Exec, axes>("A_bar", a_bar);
  arguments.adjoint = true;
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView FBar, detail::AnyView ABar>
void expm_adjoint(const Exec& exec, const A& a, const FBar& f_bar, const ABar& a_bar,
                  const Options& options = {}) {
  botrys::expm_adjoint(exec, a, f_bar, a_bar, detail::NoInfo{}, options);
}

/// Sets F = exp(t A), where t is real and has the batch axes. Members that share A share its
/// powers.
template <class Exec, detail::AnyView A, detail::AnyView Times, detail::AnyView F,
          detail::InfoArgument Info>
void expm_times(const Exec& exec, const A& a, const Times& t, const F& f, const Info& info,
                const Options& options = {}) {
  using namespace detail;
  auto arguments = function_arguments<Exec, F>(ExpmKind::times, "botrys::expm_times", a, info);
  set_times<Exec, A>(arguments, t);
  arguments.f = output<Exec, batch_axes<A, F>()>("F", f);
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::AnyView Times, detail::AnyView F>
void expm_times(const Exec& exec, const A& a, const Times& t, const F& f,
                const Options& options = {}) {
  botrys::expm_times(exec, a, t, f, detail::NoInfo{}, options);
}

/// Sets X = exp(t A) B, where t is one number or as for `expm_times`. X may be exactly B. The
/// exponential is not stored, nor even formed where products with the columns of B are cheaper.
template <class Exec, detail::AnyView A, detail::TimeArgument Time, detail::AnyView B,
          detail::AnyView X, detail::InfoArgument Info>
void expm_multiply(const Exec& exec, const A& a, const Time& t, const B& b, const X& x,
                   const Info& info, const Options& options = {}) {
  using namespace detail;
  constexpr int axes = batch_axes<A>();
  check_rhs<axes, B, X>();
  auto arguments =
      function_arguments<Exec, B, X>(ExpmKind::multiply, "botrys::expm_multiply", a, info);
  set_times<Exec, A>(arguments, t);
  arguments.b = input<Exec, axes>("B", b);
  arguments.g = output<Exec, axes>("X", x);
  run(exec, arguments, options);
}

template <class Exec, detail::AnyView A, detail::TimeArgument Time, detail::AnyView B,
          detail::AnyView X>
void expm_multiply(const Exec& exec, const A& a, const Time& t, const B& b, const X& x,
                   const Options& options = {}) {
  botrys::expm_multiply(exec, a, t, b, x, detail::NoInfo{}, options);
}

}  // namespace botrys

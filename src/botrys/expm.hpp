// The matrix exponential.
#pragma once

#include <botrys/core/options.hpp>
#include <botrys/core/views.hpp>

namespace botrys {

struct ExpmOptions {
  Subset only{};
  Path path = Path::automatic;
};

namespace detail {

struct ExpmCall {
  Scalar scalar;
  Operand a, f, info;
};

template <class Exec>
void run(const Exec& exec, ExpmCall call, const ExpmOptions& options);
template <class Exec>
Plan plan(const Exec& exec, ExpmCall call, const ExpmOptions& options);

template <class Exec, class A, class F, class Info>
ExpmCall expm_call(const A& a, const F& f, const Info& info) {
  constexpr int axes = batch_axes_of<A>;
  static_assert(axes >= 0, "botrys::expm: A must be (batch, row, column).");
  static_assert(rank_of<F> == rank_of<A>, "botrys::expm: F must have the rank of A.");
  return {common_scalar<A, F>(), input<Exec, axes>("A", a), output<Exec, axes>("F", f),
          statuses<Exec, axes>(info)};
}

}  // namespace detail

/// Sets F = exp(A) for each member of the batch, by scaling and squaring a polynomial.
///
/// A stays intact, though F may be exactly A. `info` gets 0, `status::not_finite`,
/// `status::overflow` or `status::inaccurate`. A member that fails has NaN in all of its F.
/// The call is asynchronous on `exec`, and throws std::invalid_argument on misuse.
template <class Exec, detail::AnyView A, detail::AnyView F, detail::AnyView Info>
void expm(const Exec& exec, const A& a, const F& f, const Info& info,
          const ExpmOptions& options = {}) {
  detail::run(exec, detail::expm_call<Exec>(a, f, info), options);
}

template <class Exec, detail::AnyView A, detail::AnyView F>
void expm(const Exec& exec, const A& a, const F& f, const ExpmOptions& options = {}) {
  detail::run(exec, detail::expm_call<Exec>(a, f, detail::NoInfo{}), options);
}

/// The path that `expm` would take and the workspace that it would need. Nothing is run.
template <class Exec, detail::AnyView A, detail::AnyView F>
Plan expm_plan(const Exec& exec, const A& a, const F& f, const ExpmOptions& options = {}) {
  return detail::plan(exec, detail::expm_call<Exec>(a, f, detail::NoInfo{}), options);
}

}  // namespace botrys

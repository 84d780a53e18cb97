// The matrix exponential, on any engine (see engine.hpp). It uses products alone, with no solve.
//
// An engine may hold one matrix in each SIMD lane. So every decision is a mask, a step runs if any
// lane needs it, and it leaves the other lanes' bits as they are.
#pragma once

#include <botrys/algorithms/engine.hpp>
#include <botrys/algorithms/expm_balancing.hpp>
#include <botrys/algorithms/expm_polynomial.hpp>
#include <botrys/algorithms/expm_squaring.hpp>
#include <botrys/core/status_codes.hpp>

namespace botrys::detail {

/// What went wrong with each matrix.
template <class Engine>
struct Faults {
  using Mask = MatrixMask<Engine>;
  using Int = MatrixInt<Engine>;

  Mask bad_input{}, inaccurate{}, overflow{};

  BOTRYS_INLINE Mask failed() const { return bad_input | inaccurate | overflow; }

  BOTRYS_INLINE Int status() const {
    if (!any(failed())) return Int{};
    return select(bad_input, Int{} + status::not_finite,
                  select(inaccurate, Int{} + status::inaccurate,
                         select(overflow, Int{} + status::overflow, Int{})));
  }

  /// Fills the results that failed with NaN.
  BOTRYS_INLINE void spoil(Engine& engine, typename Engine::Matrix& result) const {
    if (any(failed())) fill_where(engine, failed(), result, not_a_number<typename Engine::Entry>());
  }
};

/// Clears the matrices that are not finite, and balances large ones. Returns which it balanced.
template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> condition(Engine& engine, typename Engine::Matrix& a,
                                           Faults<Engine>& faults) {
  const auto norm = one_norm(engine, a);
  const MatrixMask<Engine> large = !(norm <= balancing_threshold);
  if (!any(large)) return large;
  if (any(!fits<typename Engine::Precision>(norm))) {
    faults.bad_input = any_not_finite(engine, a);
    fill_where(engine, faults.bad_input, a, typename Engine::Entry{});
  }
  return balance(engine, a, large, norm);
}

/// Overwrites a with exp(A), or with anything where it finds a fault.
template <class Engine>
BOTRYS_INLINE Faults<Engine> scale_and_square(Engine& engine, typename Engine::Matrix& a) {
  Faults<Engine> faults;
  const MatrixMask<Engine> balanced = condition(engine, a, faults);
  Squaring<Engine> squaring(engine, a);
  faults.inaccurate = squaring.run(a, scaled_expm1(engine, a));
  if (any(balanced)) unbalance(engine, a, balanced);
  faults.overflow = any_not_finite(engine, a);
  return faults;
}

/// Overwrites a with exp(A), or with NaN where that fails, and returns the status of each matrix.
template <class Engine>
BOTRYS_INLINE MatrixInt<Engine> exponentiate(Engine& engine, typename Engine::Matrix& a) {
  const Faults<Engine> faults = scale_and_square(engine, a);
  faults.spoil(engine, a);
  return faults.status();
}

}  // namespace botrys::detail

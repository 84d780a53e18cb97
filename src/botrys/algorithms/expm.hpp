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

/// Overwrites a with exp(A), or with NaN where that fails, and returns the status of each matrix.
template <class Engine>
BOTRYS_INLINE MatrixInt<Engine> exponentiate(Engine& engine, typename Engine::Matrix& a) {
  using Entry = typename Engine::Entry;
  using Mask = MatrixMask<Engine>;
  using Int = MatrixInt<Engine>;

  const auto norm = one_norm(engine, a);
  const Mask large = !(norm <= balancing_threshold);
  Mask bad_input{};
  Mask balanced{};
  if (any(large)) {
    if (any(!fits<typename Engine::Precision>(norm))) {
      bad_input = any_not_finite(engine, a);
      fill_where(engine, bad_input, a, Entry{});
    }
    balanced = balance(engine, a, large, norm);
  }

  Squaring<Engine> squaring(engine, a);
  const Int squarings = scaled_expm1(engine, a);
  const Mask inaccurate = squaring.run(a, squarings);
  if (any(balanced)) unbalance(engine, a, balanced);

  const Mask failed = bad_input | inaccurate | any_not_finite(engine, a);
  if (!any(failed)) return Int{};
  fill_where(engine, failed, a, not_a_number<Entry>());
  return select(bad_input, Int{} + status::not_finite,
                select(inaccurate, Int{} + status::inaccurate,
                       select(failed, Int{} + status::overflow, Int{})));
}

}  // namespace botrys::detail

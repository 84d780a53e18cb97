// The matrix exponential, on any engine (see engine.hpp). It uses products alone, with no solve.
//
// An engine may hold one matrix in each SIMD lane. So every decision is a mask, a step runs if any
// lane needs it, and it leaves the other lanes' bits as they are.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/expm/balancing.hpp>
#include <botrys/detail/expm/engine.hpp>
#include <botrys/detail/expm/polynomial.hpp>
#include <botrys/detail/expm/squaring.hpp>

namespace botrys::detail {

/// What went wrong with each matrix. A batched call leaves any such to the second look.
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
};

/// What is known of a matrix once it is ready to be exponentiated.
template <class Engine>
struct Conditioned {
  typename Engine::Real norm;  ///< Before any balancing.
  MatrixMask<Engine> bad_input, balanced;
};

/// Clears the matrices that are not finite, and balances large ones.
template <class Engine>
BOTRYS_INLINE Conditioned<Engine> condition(Engine& engine, typename Engine::Matrix& a) {
  Conditioned<Engine> known{one_norm(engine, a), {}, {}};
  const MatrixMask<Engine> large = !at_most(known.norm, balancing_threshold);
  if (!any(large)) return known;
  if (any(!fits<typename Engine::Precision>(known.norm))) {
    known.bad_input = any_not_finite(engine, a);
    fill_where(engine, known.bad_input, a, typename Engine::Entry{});
  }
  known.balanced = balance(engine, a, large, known.norm);
  return known;
}

/// What is known of an exponential beside its entries.
template <class Engine>
struct Exponential {
  Faults<Engine> faults;
  typename Engine::Real largest;
  MatrixInt<Engine> squarings;
  MatrixMask<Engine> graded;  ///< Balanced or triangular: its small entries are accurate too.
};

/// Overwrites a with exp(A), or with anything where it finds a fault.
template <class Engine>
BOTRYS_INLINE Exponential<Engine> scale_and_square(Engine& engine, typename Engine::Matrix& a) {
  return shared_step<Engine>([&]() BOTRYS_INLINED -> Exponential<Engine> {
    const Conditioned<Engine> known = condition(engine, a);
    Squaring<Engine> squaring(engine, a, known.norm);
    const MatrixInt<Engine> squarings = scaled_expm1(engine, a, squaring);
    MatrixMask<Engine> inaccurate = squaring.run(a, squarings);
    if (any(known.balanced))
      inaccurate |= unbalance(engine, a, known.balanced, squaring.underflowed());
    const auto largest = largest_entry(engine, a);
    return {{known.bad_input, inaccurate, overflows<Engine>(largest)},
            largest,
            squarings,
            MatrixMask<Engine>(known.balanced | squaring.triangular())};
  });
}

/// Overwrites a with exp(A), or with NaN where that fails, and returns the status of each matrix.
template <class Engine>
BOTRYS_INLINE MatrixInt<Engine> exponentiate(Engine& engine, typename Engine::Matrix& a) {
  const Faults<Engine> faults = scale_and_square(engine, a).faults;
  if (any(faults.failed()))
    fill_where(engine, faults.failed(), a, not_a_number<typename Engine::Entry>());
  return faults.status();
}

}  // namespace botrys::detail

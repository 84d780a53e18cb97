// exp(A) and its derivative in a direction, by differentiating each step of the exponential.
#pragma once

#include <botrys/detail/expm/dual_engine.hpp>
#include <botrys/detail/expm/expm.hpp>

namespace botrys::detail {

struct FrechetAlgorithm {
  static constexpr int slots = 2 * (engine_matrices + 1);

  template <class Engine, class Accessor, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Accessor& operands, const Problem& problem) {
    DualEngine<Engine> dual{engine};
    auto a = dual.matrix(engine_matrices);
    operands.load_a(a.value);
    operands.load_b(a.derivative);
    if (is_complex<typename Engine::Entry> && problem.conjugated)
      engine.each([&](auto at) BOTRYS_INLINED { a.value[at] = conjugate(a.value[at]); });
    using Precision = typename Engine::Precision;
    MatrixMask<Engine> failed{};
    const auto length = largest_entry(engine, a.derivative);
    const PowerOfTwo<typename Engine::Real> restore(
        normalize(engine, a.derivative, length, 0, failed));
    const auto f = scale_and_square(dual, a);

    // For a direction of length 1, the errors are those of F. A much smaller derivative has
    // cancelled, or underflowed.
    const auto largest = largest_entry(engine, a.derivative);
    failed |= f.faults.failed();
    failed |= overflows<Engine>(restore(largest));
    failed |= (length > 0) & (largest < 256 * Format<Precision>::epsilon * f.largest);
    failed |= (largest < Format<Precision>::smallest) & (length > magnifies_underflow<Precision>);
    engine.each([&](auto at) BOTRYS_INLINED { a.derivative[at] = restore(a.derivative[at]); });

    operands.each_member([&]() BOTRYS_INLINED {
      operands.doubt(failed);
      if (problem.f.data != nullptr) operands.store_f(a.value, 0);
      operands.store_g(a.derivative);
    });
  }
};

}  // namespace botrys::detail

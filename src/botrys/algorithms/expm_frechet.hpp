// exp(A) and its derivative in a direction, by differentiating each step of the exponential.
#pragma once

#include <botrys/algorithms/dual_engine.hpp>
#include <botrys/algorithms/expm.hpp>

namespace botrys::detail {

struct FrechetRecipe {
  static constexpr int slots = 2 * (engine_matrices + 1);

  template <class Engine, class Port, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Port& port, const Problem& problem) {
    DualEngine<Engine> dual{engine};
    auto a = dual.matrix(engine_matrices);
    port.load_a(a.value);
    port.load_b(a.derivative);
    if (is_complex<typename Engine::Entry> && problem.conjugated)
      engine.each([&](auto at) BOTRYS_LAMBDA { a.value[at] = conjugate(a.value[at]); });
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
    engine.each([&](auto at) BOTRYS_LAMBDA { a.derivative[at] = restore(a.derivative[at]); });

    port.each_member([&]() BOTRYS_LAMBDA {
      port.doubt(failed);
      if (problem.f.data != nullptr) port.store_f(a.value, 0);
      port.store_g(a.derivative);
    });
  }
};

}  // namespace botrys::detail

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
    MatrixMask<Engine> bad_direction{};
    const PowerOfTwo<typename Engine::Real> length(
        normalize(engine, a.derivative, 0, bad_direction));

    auto faults = scale_and_square(dual, a);
    engine.each([&](auto at) BOTRYS_LAMBDA { a.derivative[at] = length(a.derivative[at]); });
    faults.bad_input = faults.bad_input | bad_direction;
    faults.overflow = faults.overflow | any_not_finite(engine, a.derivative);
    faults.spoil(dual, a);
    port.each_member([&]() BOTRYS_LAMBDA {
      if (problem.f.data != nullptr) port.store_f(a.value, 0);
      port.store_g(a.derivative);
      return faults.status();
    });
  }
};

}  // namespace botrys::detail

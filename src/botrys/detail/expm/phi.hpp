// phi_k(A), the sum of A^j / (j + k)!, with no division by A. The last one that is wanted comes
// from its Taylor series at B = A / 2^s, and those before from phi_(k-1) = B phi_k + I / (k - 1)!.
// They are then doubled along with the squarings of the exponential (Skaflestad and Wright 2009):
//   2^k phi_k(2 B) = exp(B) phi_k(B) + the sum of phi_j(B) / (k - j)! over j from 1 to k.
#pragma once

#include <botrys/detail/expm/expm.hpp>
#include <botrys/detail/expm/taylor.hpp>

namespace botrys::detail {

inline constexpr int last_phi = 4;

struct PhiAlgorithm {
  /// Four powers, whose first becomes phi_0, and the other functions.
  static constexpr int slots = engine_matrices + 1 + last_phi;

  template <class Engine, class Accessor, class Problem>
  static BOTRYS_INLINE void run(Engine& engine, Accessor& operands, const Problem& problem) {
    using Real = typename Engine::Real;
    using Matrix = typename Engine::Matrix;
    // The largest |B^2|^(1/2) at which the series of phi_1 is exact to the unit roundoff.
    constexpr bool single = Format<typename Engine::Precision>::single;
    constexpr double theta = single ? 1.5 : 0.93;
    constexpr int blocks = single ? 3 : 4;
    const int last = problem.last;
    Matrix phi[last_phi + 1];
    each_up_to(last_phi,
               [&](int k) BOTRYS_INLINED { phi[k] = engine.matrix(engine_matrices + k); });

    Powers<Engine, 4, 1> powers(engine);
    Matrix &b = powers[1], &e = phi[0], product = engine.matrix(0);
    operands.load_a(b);
    const Conditioned<Engine> known = condition(engine, b);
    Squaring<Engine> squaring(engine, b, known.norm);
    MatrixInt<Engine> early{};
    const MatrixInt<Engine> late =
        squaring.at_least(halvings_for(square_in_range(engine, b, powers[2], early), theta), b);
    powers.complete(power_of_two<Real>(-late));

    // e is each function in turn, less its multiple of I.
    powers.sum_up(
        blocks,
        [&](int block, int k)
            BOTRYS_INLINED { return splat<Real>(inverse_factorial(4 * block + k + last)); },
        e);
    each_down_from(last, [&](int k) BOTRYS_INLINED {
      const auto constant =
          from_real<typename Engine::Entry>(splat<SizeOf<Engine>>(inverse_factorial(k)));
      engine.multiply(b, e, product);
      engine.each([&](auto at) BOTRYS_INLINED {
        phi[k][at] = select(at.offset() == 0, e[at] + constant, e[at]);
        e[at] = add_scaled(product[at], inverse_factorial(k), b[at]);
      });
    });

    MatrixMask<Engine> failed =
        squaring.run(e, early + late, [&](MatrixMask<Engine> squares) BOTRYS_INLINED {
          each_down_from(last, [&](int k) BOTRYS_INLINED {
            engine.multiply(e, phi[k], product);
            engine.each([&](auto at) BOTRYS_INLINED {
              auto sum = add_scaled(product[at], at.row(engine.vector(vector_slot::shift)) + 1,
                                    phi[k][at]);
              BOTRYS_UNROLL for (int j = 1; j < last_phi; ++j) {
                if (j < k) sum = add_scaled(sum, inverse_factorial(k - j), phi[j][at]);
              }
              phi[k][at] = select(squares, scaled(1.0 / (1 << k), sum), phi[k][at]);
            });
          });
        });

    const auto each_wanted = [&](auto f) BOTRYS_INLINED {
      each_up_to(last, [&](int k) BOTRYS_INLINED {
        if (k >= problem.first) f(phi[k], k - problem.first);
      });
    };
    // Near one of its zeros, a phi function keeps an error of about the roundoff. A stiff matrix
    // makes it as small as 2^-s, with no such loss.
    const Real cancelled = smaller(splat<Real>(256 * Format<typename Engine::Precision>::epsilon),
                                   PowerOfTwo<Real>(-(early + late))(splat<Real>(1.0 / 64)));
    failed |= known.bad_input | squaring.overflowed();
    each_wanted([&](Matrix& result, int k) BOTRYS_INLINED {
      const bool is_exponential = k + problem.first == 0;
      if (any(known.balanced))
        failed |= unbalance(engine, result, known.balanced,
                            is_exponential ? squaring.underflowed() : MatrixMask<Engine>{});
      const Real largest = largest_entry(engine, result);
      failed |= overflows<Engine>(largest) | (largest < (is_exponential ? Real{} : cancelled));
    });

    operands.each_member([&]() BOTRYS_INLINED {
      operands.doubt(failed);
      each_wanted([&](Matrix& result, int k) BOTRYS_INLINED { operands.store_f(result, k); });
    });
  }

 private:
  // Registers have no index, so on a GPU these loops are unrolled.

  template <class F>
  static BOTRYS_INLINE void each_up_to(int last, F f) {
    BOTRYS_UNROLL_ON_GPU for (int k = 0; k <= last_phi; ++k) {
      if (k <= last) f(k);
    }
  }

  template <class F>
  static BOTRYS_INLINE void each_down_from(int last, F f) {
    BOTRYS_UNROLL_ON_GPU for (int k = last_phi; k > 0; --k) {
      if (k <= last) f(k);
    }
  }
};

}  // namespace botrys::detail

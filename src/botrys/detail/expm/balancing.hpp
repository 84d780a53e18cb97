// Balancing: A becomes D^-1 A D, for a diagonal D of powers of two that evens out its rows and
// columns. It adds no rounding error, and on badly scaled matrices saves many squarings.
#pragma once

#include <botrys/detail/expm/engine.hpp>

namespace botrys::detail {

/// Below this 1-norm, balancing costs more than it can save.
inline constexpr int balancing_threshold = 256;

/// A factor above this brings the error of an underflow to the leading digits of a normal number.
template <class Precision>
inline constexpr Precision magnifies_underflow = 0x1p-10F / Format<Precision>::epsilon;

/// Balances the candidates whose norm that cuts to a quarter, and returns which those are.
template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> balance(Engine& engine, typename Engine::Matrix& a,
                                         MatrixMask<Engine> candidate, typename Engine::Real norm) {
  return shared_step<Engine>([&]() BOTRYS_INLINED -> MatrixMask<Engine> {
    using Size = SizeOf<Engine>;
    Size* scale = engine.vector(vector_slot::scale);
    Size* inverse = engine.vector(vector_slot::inverse_scale);
    Size* rows = engine.vector(vector_slot::row_sums);
    Size* columns = engine.vector(vector_slot::column_sums);
    const auto factor = [&](auto at) BOTRYS_INLINED { return at.row(inverse) * at.column(scale); };
    const auto balanced_size = [&](auto at) BOTRYS_INLINED { return factor(at) * size(a[at]); };

    engine.each_diagonal(
        a, [&](int k, auto&) BOTRYS_INLINED { scale[k] = inverse[k] = engine.one(k); });
    BOTRYS_ROLLED for (int sweep = 0; sweep < 4; ++sweep) {
      engine.sums(
          [&](auto at)
              BOTRYS_INLINED { return select(at.offset() == 0, Size{}, balanced_size(at)); },
          rows, columns);
      engine.each_diagonal(a, [&](int k, auto&) BOTRYS_INLINED {
        // Alone, a row would move by half the gap. All move at once, so each goes half of that way.
        const auto gap = exponent(size(rows[k])) - exponent(size(columns[k]));
        const auto step = select((rows[k] > 0) & (columns[k] > 0), gap / 4, IntOf<Size>{});
        scale[k] *= power_of_two<Size>(step);
        inverse[k] *= power_of_two<Size>(-step);
      });
    }
    const auto new_norm =
        engine.norm([&](auto at) BOTRYS_INLINED { return size(balanced_size(at)); });
    const MatrixMask<Engine> balanced = candidate & (new_norm < norm / 4);
    engine.each([&](auto at)
                    BOTRYS_INLINED { a[at] = select(balanced, scaled(factor(at), a[at]), a[at]); });
    return balanced;
  });
}

/// Turns exp(D^-1 A D) into exp(A). Returns where that would bring into range what `underflowed`.
template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> unbalance(Engine& engine, typename Engine::Matrix& f,
                                           MatrixMask<Engine> balanced,
                                           MatrixMask<Engine> underflowed) {
  return shared_step<Engine>([&]() BOTRYS_INLINED -> MatrixMask<Engine> {
    const auto* scale = engine.vector(vector_slot::scale);
    const auto* inverse = engine.vector(vector_slot::inverse_scale);
    const auto factor = [&](auto at) BOTRYS_INLINED { return at.row(scale) * at.column(inverse); };
    engine.each([&](auto at)
                    BOTRYS_INLINED { f[at] = select(balanced, scaled(factor(at), f[at]), f[at]); });
    MatrixMask<Engine> lost = balanced & underflowed;
    if (any(lost)) lost &= engine.largest(factor) > magnifies_underflow<typename Engine::Precision>;
    return lost;
  });
}

}  // namespace botrys::detail

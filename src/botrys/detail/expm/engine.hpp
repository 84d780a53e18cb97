// An engine holds square matrices somewhere (SIMD lanes, tensor-core tiles, a team's memory) and
// does the few things to them that the exponential is made of. It provides:
//
//   Precision   float or double: what the caller's matrices hold.
//   Real        one real per matrix: a scalar, or a vector with a matrix in each lane.
//   Entry       the piece of a matrix that is handled at once.
//   Matrix      indexed by a position `at`, which gives an Entry&.
//
//   n()                    the size of the matrices.
//   matrix(slot)           a matrix. Slots below engine_matrices are the exponential's temporaries.
//   vector(slot)           a pointer to n reals, slot in [0, engine_vectors).
//   each(f)                calls f(at) at every position. at.offset() is column - row, and
//                          at.row(v) and at.column(v) pick the position's entries of a vector.
//   each_diagonal(m, f)    calls f(k, Entry&) along the diagonal; k indexes a vector.
//   one(k)                 1, or 0 where k is padding. An engine may pad matrices with zeros.
//   largest(f)             the largest f(at), or NaN if any is. f gives sizes: no sign bit.
//   norm(f)                the largest column sum of f(at), likewise.
//   sums(f, rows, columns) writes the row sums and column sums of f(at) to two vectors.
//   each_column_sum(f, g)  calls g(k, sum of f(at) in column k) once for each k of a vector.
//   multiply(a, b, c)      c = a b, accumulated from zero; c is neither a nor b.
//
// `largest` and `norm` need be right to six digits only. An engine may also have
// may_be_triangular(m), a glance that is false only if none of its matrices is. It says `in_memory`
// if its matrices are never in registers.
#pragma once

#include <botrys/detail/core/scalars.hpp>

namespace botrys::detail {

inline constexpr int engine_matrices = 5;
inline constexpr int engine_vectors = 7;

/// Where the exponential keeps its vectors. Balancing is done before squaring starts.
namespace vector_slot {
inline constexpr int scale = 0, inverse_scale = 1;
inline constexpr int row_sums = 2, column_sums = 3;
inline constexpr int shift = 2, exact_error = 3, diagonal_re = 4, diagonal_im = 5, hump = 6;
}  // namespace vector_slot

template <class Engine>
using SizeOf = RealOf<typename Engine::Entry>;
template <class Engine>
using MatrixMask = MaskOf<typename Engine::Real>;
template <class Engine>
using MatrixInt = IntOf<typename Engine::Real>;

template <class Real>
struct SizeRange {
  Real smallest, largest;  ///< The largest is NaN if any is.
};

/// Whether its matrices carry derivatives; see dual_engine.hpp.
template <class Engine>
concept Differentiates = Engine::differentiates;

template <class Engine>
concept InMemory = Engine::in_memory;

template <class F>
BOTRYS_FUNCTION __attribute__((noinline)) auto call_out_of_line(const F& f) {
  return f();
}

/// Returns f(). Registers need every step inlined, but an engine in memory gets one copy of this
/// step for all functions of the family.
template <class Engine, class F>
BOTRYS_INLINE auto shared_step(F f) {
  if constexpr (InMemory<Engine>) {
    return call_out_of_line(f);
  } else {
    return f();
  }
}

/// For each matrix, whether test(at) holds anywhere in it.
template <class Engine, class Test>
BOTRYS_INLINE MatrixMask<Engine> any_entry(Engine& engine, Test test) {
  using Size = SizeOf<Engine>;
  return engine.largest(
             [&](auto at) BOTRYS_INLINED { return select(test(at), splat<Size>(1), Size{}); }) > 0;
}

template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> any_not_finite(Engine& engine, typename Engine::Matrix& a) {
  return any_entry(
      engine, [&](auto at) BOTRYS_INLINED { return !fits<typename Engine::Precision>(a[at]); });
}

template <class Engine>
BOTRYS_INLINE typename Engine::Real one_norm(Engine& engine, typename Engine::Matrix& a) {
  return engine.norm([&](auto at) BOTRYS_INLINED { return size(a[at]); });
}

/// The largest real or imaginary part, or NaN.
template <class Engine>
BOTRYS_INLINE typename Engine::Real largest_entry(Engine& engine, typename Engine::Matrix& a) {
  return engine.largest([&](auto at) BOTRYS_INLINED { return largest_part(a[at]); });
}

/// Whether a matrix with this largest_entry() may not be finite in the caller's precision.
template <class Engine>
BOTRYS_INLINE MatrixMask<Engine> overflows(typename Engine::Real largest) {
  return !at_most(largest, Format<typename Engine::Precision>::largest * (1 - 0x1p-18F));
}

/// Scales a matrix by a power of two, so that the exponent of its largest entry is near `wanted`.
/// Returns the exponent that it took out. One that is not finite is cleared, and noted.
template <class Engine>
BOTRYS_INLINE MatrixInt<Engine> normalize(Engine& engine, typename Engine::Matrix& a,
                                          typename Engine::Real largest, int wanted,
                                          MatrixMask<Engine>& not_finite) {
  const MatrixMask<Engine> bad = !fits<typename Engine::Precision>(largest);
  const MatrixInt<Engine> e =
      select(bad | (largest == 0), MatrixInt<Engine>{}, exponent(largest) - wanted);
  const PowerOfTwo<typename Engine::Real> scale(-e);
  engine.each([&](auto at)
                  BOTRYS_INLINED { a[at] = select(bad, typename Engine::Entry{}, scale(a[at])); });
  not_finite = not_finite | bad;
  return e;
}

/// Sets every entry of the chosen matrices to `value`.
template <class Engine>
BOTRYS_INLINE void fill_where(Engine& engine, MatrixMask<Engine> chosen, typename Engine::Matrix& a,
                              typename Engine::Entry value) {
  engine.each([&](auto at) BOTRYS_INLINED { a[at] = select(chosen, value, a[at]); });
}

}  // namespace botrys::detail

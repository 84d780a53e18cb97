// The engines (see expm/engine.hpp) with one matrix in each SIMD lane.
#pragma once

#include <botrys/detail/expm/interleaved_engine.hpp>

#include "backends/cpu/product.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

/// The shape of a InterleavedEngine whose size is known only at run time.
template <class T>
struct AnySize {
  static constexpr bool in_memory = true;

  int size;
  const Product<T>& product;
  Prefetcher& prefetcher;

  BOTRYS_INLINE int n() const { return size; }

  template <class F>
  BOTRYS_INLINE void repeat(F f) const {
    for (int i = 0; i < size; ++i) f(i);
  }

  BOTRYS_INLINE void multiply(const Wide<T>* a, const Wide<T>* b, Wide<T>* c) const {
    product(a, b, c, prefetcher);
  }
};

/// A fixed size whose matrices stay in memory. Where they are many times what the registers hold,
/// the compiler's attempts to keep them there cost more moves than they save.
template <int N>
struct FixedInMemory : FixedSize<N> {
  template <class Entry>
  [[gnu::noinline]] static void multiply(const Entry* a, const Entry* b, Entry* __restrict c) {
    FixedSize<N>::multiply(a, b, c);
  }
};

template <class T>
using AnySizeEngine = InterleavedEngine<Wide<T>, AnySize<T>>;

/// Returns f(engine), with an engine of a fixed size if there is one, and else the general one. N
/// is the smallest size that is still to be tried.
template <int Count, class T, int N, class F>
[[gnu::noinline]] auto with_interleaved_engine(const AnySizeEngine<T>& general, F f) {
  if constexpr (N <= tuning::cpu_fixed_expm<T>) {
    if (general.shape.n() != N) return with_interleaved_engine<Count, T, N + 1>(general, f);
    general.shape.prefetcher.step(lines_for<T>(Count * N * N / 2 + 1));
    Wide<T> matrices[Count * N * N];
    if constexpr (Count * N * N > 4 * vector_registers) {
      InterleavedEngine<Wide<T>, FixedInMemory<N>> engine{{}, matrices, general.vectors};
      return f(engine);
    } else {
      Vector<T> vectors[engine_vectors * N] = {};
      InterleavedEngine<Wide<T>, FixedSize<N>> engine{{}, matrices, vectors};
      return f(engine);
    }
  } else {
    const AnySizeEngine<T> engine = general;  // a copy that no store can change
    return f(engine);
  }
}

}  // namespace botrys::detail::cpu

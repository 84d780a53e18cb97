// expm with one matrix in each SIMD lane.
#include "cpu/expm_kernels.hpp"
#include "cpu/product.hpp"

#include <botrys/algorithms/expm.hpp>
#include <botrys/algorithms/lanes_engine.hpp>

#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {
namespace {

/// The shape of a LanesEngine whose size is known only at run time.
template <class T>
struct AnySize {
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

template <class T>
using AnySizeEngine = LanesEngine<Wide<T>, AnySize<T>>;

/// Exponentiates one group in place. N is the smallest fixed size that is still to be tried.
template <class T, int N = 1>
[[gnu::noinline]] IntOf<Vector<T>> exponentiate_group(Wide<T>* group,
                                                      const AnySizeEngine<T>& general) {
  StoredMatrix<Wide<T>> a{group};
  if constexpr (N <= tuning::cpu_fixed_expm<T>) {
    if (general.shape.n() != N) return exponentiate_group<T, N + 1>(group, general);
    general.shape.prefetcher.step(lines_for<T>(2 * N * N + 1));
    Wide<T> matrices[engine_matrices * N * N];
    Vector<T> vectors[engine_vectors * N] = {};
    LanesEngine<Wide<T>, FixedSize<N>> engine{{}, matrices, vectors};
    return exponentiate(engine, a);
  } else {
    const AnySizeEngine<T> engine = general;  // a copy that no store can change
    return exponentiate(engine, a);
  }
}

}  // namespace

template <class T>
int expm_in_lanes(const ExpmProblem<T>& problem, JobRange jobs, Arena& arena) {
  constexpr int w = width<T>;
  const int n = problem.n;
  const int size =
      pack_size<T>(sizeof(T) * n * n, problem.a.interleaved() || problem.f.interleaved());
  ExpmPacks<T> packs(problem, size, arena);
  auto* lanes = arena.take<Wide<T>>(size / w * n * n);
  const auto product = Product<T>::in_lanes(n, n, n);
  const AnySizeEngine<T> engine{{n, product, packs.prefetcher()},
                                arena.take<Wide<T>>(engine_matrices * n * n),
                                arena.take<Vector<T>>(engine_vectors * n)};
  packs.for_each(jobs, [&](Index first, int count) {
    packs.load(first, count, lanes);
    Slots failed = 0;
    int codes[max_pack];
    for (int slot = 0; slot < count; slot += w) {
      const auto code = exponentiate_group<T>(lanes + slot / w * n * n, engine);
      failed |= Slots{lane_bits(code != 0)} << slot;
      for (int l = 0; failed != 0 && l < w; ++l) codes[slot + l] = static_cast<int>(code[l]);
    }
    packs.store(first, count, lanes, failed, codes);
  });
  return size;
}

template int expm_in_lanes(const ExpmProblem<BOTRYS_SCALAR>&, JobRange, Arena&);

}  // namespace botrys::detail::cpu

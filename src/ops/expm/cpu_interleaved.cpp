// The relatives of expm with one matrix in each SIMD lane, a group at a time.
#include <botrys/detail/teams/matrices.hpp>
#include "ops/expm/algorithms.hpp"

#include <memory>

#include "backends/cpu/interleaved_loader.hpp"
#include "ops/expm/cpu_interleaved_engines.hpp"
#include "ops/expm/cpu_kernel.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;
using Real = Vector<T>;
using Mask = MaskOf<Real>;

/// How a group's operands come and go. All pass through `staged`, so the engine's own can be
/// registers.
template <ExpmKind Kind>
struct Operands {
  const FunctionProblem<T, Kind>& problem;
  int n, wide;  ///< The columns of B and G that move at once.
  InterleavedLoader<T> a, b, f, g;
  Wide<T>* staged;

  Operands(const FunctionProblem<T, Kind>& own, Arena& arena)
      : problem(own),
        n(own.n),
        wide(Kind == ExpmKind::multiply ? 1 : n),
        a(arena, own.a, n, n, {n, 1, 0}),
        b(arena, own.b, n, wide, {wide, 1, 0}),
        f(arena, own.f, n, n, {n, 1, 0}),
        g(arena, own.g, n, wide, {wide, 1, 0}),
        staged(arena.take<Wide<T>>(n * n)) {}

  void prefetch(Prefetcher& prefetcher, Member next) const {
    a.prefetch(prefetcher, problem.a[next].data, width<T>);
    b.prefetch(prefetcher, problem.b[next].data, width<T>);
    g.prefetch(prefetcher, problem.g[next].data, width<T>);
    if (problem.f.inner_stride > 1 && problem.f.inner_stride <= 6 * n * n)
      prefetcher.add(problem.f[next].data, width<T> * problem.f.inner_stride * sizeof(T));
    for (int k = 0; problem.f.interleaved() && k <= problem.last - problem.first; ++k)
      f.prefetch(prefetcher, problem.f_at(k)[next].data, width<T>);
  }
};

/// See algorithms.hpp.
template <ExpmKind Kind, class Engine>
class InterleavedAccessor {
  using Matrix = typename Engine::Matrix;

 public:
  static constexpr int vector_cost = tuning::cpu_vector_cost;

  InterleavedAccessor(const Operands<Kind>& operands, Engine& engine, Index first, int count)
      : operands_(operands),
        problem_(operands.problem),
        engine_(engine),
        first_(first),
        pack_(problem_.batch, first, count, 0) {}

  BOTRYS_INLINE void load_a(Matrix& to) const { load(operands_.a, problem_.a, to); }
  BOTRYS_INLINE void load_b(Matrix& to) const { load(operands_.b, problem_.b, to); }
  BOTRYS_INLINE void store_f(Matrix& from, int k) const {
    store(operands_.f, from, problem_.f_at(k));
  }
  BOTRYS_INLINE void store_g(Matrix& from) const { store(operands_.g, from, problem_.g); }

  Real time() const {
    Real times{};
    for (int l = 0; l < width<T>; ++l) times[l] = problem_.time_of(pack_[l]);
    return times;
  }

  template <class F>
  BOTRYS_INLINE void each_member(F f) {
    for (Index sharer = 0, sharers = problem_.batch.sharers(); sharer < sharers; ++sharer) {
      if (sharer > 0) std::construct_at(&pack_, problem_.batch, first_, pack_.count(), sharer);
      pack_.report_success(problem_.info);
      f();
    }
  }

  void doubt(Mask doubtful) { pack_.doubt(problem_.doubts, lane_bits(doubtful)); }

  void load_column(Index j, int vector) const {
    operands_.b.load(problem_.b.from_column(j), pack_, operands_.staged);
    each_staged([&]<class Entry>(int i, Entry& entry) {
      engine_.vector(vector)[i] = real_part(entry);
      if constexpr (is_complex<Entry>) engine_.vector(vector + 1)[i] = entry.im;
    });
  }

  BOTRYS_INLINE SizeRange<Real> sizes(int vector) const {
    SizeRange<Real> range{splat<Real>(INFINITY), {}};
    engine_.shape.repeat([&](int i) BOTRYS_INLINED {
      Real own = size(engine_.vector(vector)[i]);
      if (is_complex<T>) own = larger_size(own, size(engine_.vector(vector + 1)[i]));
      range = {smaller(range.smallest, own), larger_size(range.largest, own)};
    });
    return range;
  }

  void store_column(Index j, int vector, Mask doubtful) {
    each_staged([&]<class Entry>(int i, Entry& entry) {
      entry = from_real<Wide<T>>(engine_.vector(vector)[i]);
      if constexpr (is_complex<Entry>) entry.im = engine_.vector(vector + 1)[i];
    });
    pack_.store_column(problem_.doubts, j, lane_bits(doubtful), [&] {
      operands_.g.store(operands_.staged, pack_, problem_.g.from_column(j));
    });
  }

 private:
  BOTRYS_INLINE void load(const InterleavedLoader<T>& loader, const Matrices<const T>& from,
                          Matrix& to) const {
    const Wide<T>* staged = operands_.staged;
    loader.load(from, pack_, operands_.staged);
    engine_.each([&](auto at) BOTRYS_INLINED { to[at] = staged[at.index]; });
  }

  BOTRYS_INLINE void store(const InterleavedLoader<T>& loader, Matrix& from,
                           const Matrices<T>& to) const {
    Wide<T>* staged = operands_.staged;
    engine_.each([&](auto at) BOTRYS_INLINED { staged[at.index] = from[at]; });
    loader.store(staged, pack_, to);
  }

  template <class F>
  void each_staged(F f) const {
    engine_.shape.repeat([&](int i) { f(i, operands_.staged[i]); });
  }

  const Operands<Kind>& operands_;
  const FunctionProblem<T, Kind>& problem_;
  Engine& engine_;
  Index first_;
  Pack pack_;
};

}  // namespace

template <class Problem>
int run_interleaved(const Problem& problem, ItemRange items, Arena& arena) {
  constexpr ExpmKind Kind = Problem::kind;
  constexpr int slots = Algorithm<Kind>::slots;
  const int n = problem.n;
  const Operands<Kind> operands(problem, arena);
  const auto product = Product<T>::in_lanes(n, n, n);
  Prefetcher prefetcher;
  const AnySizeEngine<T> general{{n, product, prefetcher},
                                 arena.take<Wide<T>>(slots * n * n),
                                 arena.take<Real>(engine_vectors * n)};
  const auto queue = [&](Member next) { operands.prefetch(prefetcher, next); };
  for_each_pack(problem.batch, items, width<T>, prefetcher, queue, [&](Index first, int count) {
    with_interleaved_engine<slots, T, 3>(general, [&]<class Engine>(Engine& engine) BOTRYS_INLINED {
      InterleavedAccessor<Kind, Engine> accessor(operands, engine, first, count);
      Algorithm<Kind>::run(engine, accessor, problem);
    });
  });
  return width<T>;
}

#define BOTRYS_INSTANTIATE(Problem)            \
  BOTRYS_CPU_KERNEL("interleaved", Problem<T>, \
                    FunctionKernel<run_interleaved<Problem<T>>, width<T>, Problem<T>>)
BOTRYS_FOR_EACH_RELATIVE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::cpu

// Interleaved heev and gesvd: the team algorithms, with one matrix in each SIMD lane.

#include "backends/cpu/interleaved_loader.hpp"
#include "backends/cpu/kernel.hpp"
#include "ops/spectral/problem.hpp"

namespace botrys::detail::cpu {

using T = BOTRYS_SCALAR;

namespace {

template <class Problem>
class InterleavedSpectral {
  using W = Wide<T>;
  static constexpr int w = width<T>;

 public:
  InterleavedSpectral(const Problem& problem, Arena& arena)
      : problem_(problem),
        solver_(problem.task, arena),
        a_(loader(arena, problem.a, solver_.a(), solver_.shape_of_a())),
        b_(loader(arena, problem.b, solver_.b(), solver_.shape_of_b())),
        x_(loader(arena, problem.x, solver_.x())),
        y_(loader(arena, problem.y, solver_.y())) {}

  static int items_in_step() { return w; }

  void run(ItemRange items) {
    const Problem& p = problem_;
    const auto queue = [&](Member next) {
      a_.prefetch(prefetcher_, p.a[next].data, w);
      x_.prefetch(prefetcher_, p.x[next].data, w);
    };
    for_each_pack(p.batch, items, w, prefetcher_, queue, [&](Index first, int count) {
      const Pack sources(p.batch, first, count, 0);
      a_.load(p.a, sources, solver_.a().data);
      if (p.b.data != nullptr) b_.load(p.b, sources, solver_.b().data);
      prefetcher_.step(most_lines);
      const auto statuses = solver_.run(SerialTeam{});
      for_each_sharer(p.batch, first, count, [&](const Pack& pack) { store(pack, statuses); });
    });
  }

 private:
  /// Larger matrices take so long that fetching them does not matter.
  static constexpr int most_lines = 64;

  template <class U>
  static InterleavedLoader<T> loader(Arena& arena, const Matrices<U>& operand, Stored<W> own,
                                     Shape shape = {}) {
    return {arena,
            operand,
            own.rows,
            own.columns,
            {static_cast<int>(own.row_stride), static_cast<int>(own.column_stride), 0},
            shape};
  }

  void store(const Pack& pack, IntOf<Vector<T>> statuses) const {
    const Problem& p = problem_;
    if (p.x.data != nullptr) x_.store(solver_.x().data, pack, p.x);
    if (p.y.data != nullptr) y_.store(solver_.y().data, pack, p.y);
    const Stored<Vector<T>> values = solver_.values();
    for_each_slot(pack.live(), [&](int slot) {
      const Matrix<RealOf<T>> own = p.values[pack[slot]];
      for (int k = 0; p.values.data != nullptr && k < values.rows; ++k)
        own(k, 0) = values.data[k][slot];
      report(p.info, pack[slot], static_cast<int>(statuses[slot]));
      if constexpr (requires { solver_.rank(); })
        report(p.rank, pack[slot], static_cast<int>(solver_.rank()[slot]));
    });
  }

  const Problem& problem_;
  typename Problem::template Solver<W> solver_;
  InterleavedLoader<T> a_, b_, x_, y_;
  Prefetcher prefetcher_;
};

}  // namespace

BOTRYS_CPU_KERNEL("interleaved", HermitianProblem<T>, InterleavedSpectral<HermitianProblem<T>>)
BOTRYS_CPU_KERNEL("interleaved", SingularProblem<T>, InterleavedSpectral<SingularProblem<T>>)

}  // namespace botrys::detail::cpu

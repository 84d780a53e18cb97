// solve on the CPU: one matrix in each SIMD lane.
#include "cpu/lanes_loader.hpp"
#include "cpu/lanes_lu.hpp"

#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_lu.hpp>

#include "tuning.hpp"

namespace botrys::detail::cpu {
namespace {

template <class T>
class Solver {
  using Rows = typename LanesLu<T>::Rows;
  static constexpr int w = width<T>;

 public:
  Solver(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        fixed_(n_ <= tuning::cpu_fixed_solve<T>),
        pitch_(fixed_ || n_ % 8 != 0 ? n_
                                     : n_ + 1),  // so that columns fall in different cache sets
        block_(static_cast<int>(smaller<Index>(problem.columns, tuning::cpu_solve_columns))),
        rest_(static_cast<int>(problem.columns % block_)),
        pack_size_(pack_size<T>(sizeof(T) * n_ * (n_ + block_), problem.a.interleaved())),
        groups_(pack_size_ / w),
        a_(arena.take<Wide<T>>(groups_ * n_ * pitch_)),
        b_(arena.take<Wide<T>>(groups_ * block_ * pitch_)),
        pivots_(arena.take<Rows>(groups_ * n_)),
        careful_{arena.take<T>(n_ * (n_ + 1)), arena.take<int>(n_), n_ + 1},
        a_loader_(arena, problem.a, n_, n_, {1, pitch_, n_ * pitch_}),
        block_loaders_(loaders(arena, block_)),
        rest_loaders_(loaders(arena, rest_)) {}

  int jobs_in_step() const { return pack_size_; }

  void run(JobRange jobs) {
    const LanesLu<T> lu = fixed_ ? fixed_size_lu<T>(n_) : blocked_lu<T>();
    const Batch& batch = problem_.batch;
    const Index turns = batch.turns();
    for (Index first = jobs.begin; first < jobs.end; first += pack_size_) {
      const int count = static_cast<int>(smaller<Index>(pack_size_, jobs.end - first));
      Pack pack(batch, first, count, 0);
      prefetch(first + pack_size_, jobs.end);
      const Slots odd = factor(lu, pack) & pack.live();
      for_each_slot(odd, [&](int slot) { solve_job(Solo{}, problem_, first + slot, careful_); });
      pack.drop(odd);
      solve(lu, pack);
      for (Index turn = 1; turn < turns; ++turn) {
        Pack later(batch, first, count, turn);
        later.drop(odd);
        solve(lu, later);
      }
    }
  }

 private:
  struct Loaders {
    LanesLoader<T> b, x;
  };

  Loaders loaders(Arena& arena, int columns) const {
    const LanesLayout layout{1, pitch_, block_ * pitch_};
    return {{arena, problem_.b, n_, columns, layout}, {arena, problem_.x, n_, columns, layout}};
  }

  void prefetch(Index first, Index end) {
    prefetcher_.clear();
    if (first >= end || problem_.batch.only || problem_.batch.span > 1) return;
    const Member member = problem_.batch.at(first);
    a_loader_.prefetch(prefetcher_, problem_.a[member].data, pack_size_);
    block_loaders_.b.prefetch(prefetcher_, problem_.b[member].data, pack_size_);
    block_loaders_.x.prefetch(prefetcher_, problem_.x[member].data, pack_size_);
  }

  /// Returns the slots that the lanes cannot be trusted with.
  Slots factor(const LanesLu<T>& lu, const Pack& pack) {
    a_loader_.load(problem_.a, pack, a_);
    Slots odd = 0;
    for (int g = 0; g * w < pack.count(); ++g) {
      Wide<T>* a = a_ + g * n_ * pitch_;
      if (is_complex<T> && problem_.conjugate) {
        for (int e = 0; e < n_ * pitch_; ++e) a[e] = conjugate(a[e]);
      }
      odd |= Slots{lu.factor(a, pivots_ + g * n_, n_, pitch_, prefetcher_)} << (g * w);
    }
    return odd;
  }

  void solve(const LanesLu<T>& lu, Pack& pack) {
    pack.report_success(problem_.info);
    for (Index first = 0; first < problem_.columns && pack.live() != 0; first += block_) {
      const bool full = first + block_ <= problem_.columns;
      const int columns = full ? block_ : rest_;
      const Loaders& loader = full ? block_loaders_ : rest_loaders_;
      loader.b.load(problem_.b.from_column(first), pack, b_);
      Slots failed = 0;
      for (int g = 0; g * w < pack.count(); ++g) {
        Wide<T>* b = b_ + g * block_ * pitch_;
        lu.solve(a_ + g * n_ * pitch_, pivots_ + g * n_, n_, pitch_, b, columns);
        // The first unknown depends on all others, so it is finite only if they are.
        for (int j = 0; j < columns; ++j)
          failed |= Slots{lane_bits(!is_finite(b[j * pitch_]))} << (g * w);
      }
      for_each_slot(failed & pack.live(),
                    [&](int slot) { fail_solve(Solo{}, problem_, pack[slot], first); });
      pack.drop(failed);
      loader.x.store(b_, pack, problem_.x.from_column(first));
    }
  }

  const SolveProblem<T>& problem_;
  int n_;
  bool fixed_;
  int pitch_;
  int block_, rest_;  ///< Columns of B are taken block_ at a time, which leaves rest_.
  int pack_size_, groups_;
  Wide<T>* a_;
  Wide<T>* b_;
  Rows* pivots_;
  SolveScratch<T> careful_;
  LanesLoader<T> a_loader_;
  Loaders block_loaders_, rest_loaders_;
  Prefetcher prefetcher_;
};

}  // namespace

template <class T>
Needs needs(const SolveProblem<T>& problem) {
  Arena arena;
  const Solver<T> solver(problem, arena);
  return {arena.used(), solver.jobs_in_step()};
}

template <class T>
void run(const SolveProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  Arena arena(scratch);
  Solver<T>(problem, arena).run(jobs);
}

template Needs needs(const SolveProblem<BOTRYS_SCALAR>&);
template void run(const SolveProblem<BOTRYS_SCALAR>&, JobRange, std::byte*);

}  // namespace botrys::detail::cpu

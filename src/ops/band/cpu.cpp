// The tridiagonal and banded calls on the CPU.
#include "backends/second_look/cpu.hpp"
#include "backends/cpu/kernel.hpp"
#include "ops/band/cpu_gbtrs.hpp"
#include "ops/band/cpu_gtsv.hpp"
#include "ops/band/second_look.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;
constexpr int w = width<T>;

/// One matrix in each lane.
class InterleavedBandLu {
 public:
  InterleavedBandLu(const BandLuProblem<T>& problem, Arena& arena)
      : problem_(problem),
        band_(arena, problem.a, problem.shape),
        loader_(arena, problem.lu, problem.shape.rows(), problem.shape.n, band_.layout()) {}

  static int items_in_step() { return w; }

  void run(ItemRange items) {
    const BandShape shape = problem_.shape;
    const auto queue = [&](Member next) {
      band_.prefetch(prefetcher_, next);
      if (!problem_.in_place) loader_.prefetch(prefetcher_, problem_.lu[next].data, w);
    };
    for_each_pack(problem_.batch, items, w, prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful =
          band_.factor(Pack(problem_.batch, first, count, 0), problem_.pivoting, prefetcher_);
      for_each_sharer(problem_.batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        loader_.store(band_.storage().data, pack, problem_.lu);
        pack.report_success(problem_.info);
        for_each_slot(pack.live(), [&](int slot) {
          const Matrix<int> pivots = problem_.pivots[pack[slot]];
          for (int j = 0; j < shape.n; ++j)
            pivots(j, 0) = static_cast<int>(band_.pivots()(j, 0)[slot]);
        });
      });
    });
  }

 private:
  const BandLuProblem<T>& problem_;
  InterleavedGbtrf<T> band_;
  InterleavedLoader<T> loader_;
  Prefetcher prefetcher_;
};

/// The factors of a solve in lanes.
class SolveFactors : public InterleavedGbtrf<T> {
 public:
  SolveFactors(const BandSolveProblem<T>& problem, Arena& arena)
      : InterleavedGbtrf(arena, problem.a, problem.shape),
        problem_(problem),
        loader_(arena, problem.lu, problem.prefactored() ? problem.shape.rows() : 0,
                problem.shape.n, layout()) {}

  void prefetch(Prefetcher& prefetcher, Member next) const {
    problem_.prefactored() ? loader_.prefetch(prefetcher, problem_.lu[next].data, w)
                           : InterleavedGbtrf::prefetch(prefetcher, next);
  }

  /// Returns the lanes that cannot be trusted.
  unsigned prepare(const Pack& pack, Prefetcher& prefetcher) const {
    if (!problem_.prefactored()) return factor(pack, problem_.pivoting, prefetcher);
    loader_.load(problem_.lu, pack, storage().data);
    return take_pivots(problem_.pivots, pack);
  }

 private:
  const BandSolveProblem<T>& problem_;
  InterleavedLoader<T> loader_;
};

/// One matrix in each lane.
class InterleavedBandSolve {
 public:
  InterleavedBandSolve(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem), factors_(problem, arena), rhs_(arena, problem, problem.b, problem.x) {}

  static int items_in_step() { return w; }

  void run(ItemRange items) {
    const auto queue = [&](Member next) {
      factors_.prefetch(prefetcher_, next);
      rhs_.prefetch(prefetcher_, problem_.b[next].data, problem_.x[next].data);
    };
    for_each_pack(problem_.batch, items, w, prefetcher_, queue, [&](Index first, int count) {
      const Slots unsafe = factors_.prepare(Pack(problem_.batch, first, count, 0), prefetcher_);
      for_each_sharer(problem_.batch, first, count, [&](Pack& pack) {
        pack.report_success(problem_.info);
        pack.doubt(problem_.doubts, unsafe);
        rhs_.solve_each_column(problem_, pack, factors_.storage(), factors_.pivots(), prefetcher_);
      });
    });
  }

 private:
  const BandSolveProblem<T>& problem_;
  SolveFactors factors_;
  InterleavedGbtrs<T, 1> rhs_;

  Prefetcher prefetcher_;
};

/// One matrix for all lanes, which hold the members that share it, or the columns of one member.
class BroadcastBandSolve {
  static constexpr int groups = tuning::cpu_band_groups<T>, size = groups * w;

 public:
  BroadcastBandSolve(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        by_columns_(problem.columns >= size),
        lanes_(problem, arena),
        storage_{arena.take<T>(Index{problem.shape.rows()} * problem.shape.n), 1,
                 problem.shape.rows()},
        pivots_{arena.take<int>(problem.shape.n), 1, 0},
        rhs_(arena, problem, by_columns_ ? problem.b.columns_as_members({0, 0}) : problem.b,
             by_columns_ ? problem.x.columns_as_members({0, 0}) : problem.x) {}

  int items_in_step() const { return by_columns_ ? 1 : size; }

  void run(ItemRange items) {
    const Batch& batch = problem_.batch;
    for (Index first = items.begin, count = 0; first < items.end; first += count) {
      count = by_columns_ ? 1
                          : smaller(smaller<Index>(size, items.end - first),
                                    batch.items_per_matrix - first % batch.items_per_matrix);
      const bool unsafe = prepare(first);
      for_each_sharer(batch, first, static_cast<int>(count), [&](Pack& pack) {
        pack.report_success(problem_.info);
        if (unsafe) return pack.doubt(problem_.doubts, pack.live());
        by_columns_ ? for_each_slot(pack.live(), [&](int slot) { solve_columns(pack[slot]); })
                    : solve_members(pack);
      });
    }
  }

 private:
  /// Returns whether the factors cannot be trusted.
  bool prepare(Index item) {
    const bool unsafe = (lanes_.prepare(Pack(problem_.batch, item, 1, 0), prefetcher_) & 1) != 0;
    for (int e = 0; e < problem_.shape.rows() * problem_.shape.n; ++e)
      storage_.data[e] = lane(lanes_.storage().data[e], 0);
    for (int j = 0; j < problem_.shape.n; ++j)
      pivots_.data[j] = static_cast<int>(lanes_.pivots().data[j][0]);
    return unsafe;
  }

  void queue(const Matrices<const T>& b, const Matrices<T>& x, Member next) {
    prefetcher_.clear();
    rhs_.prefetch(prefetcher_, b[next].data, x[next].data);
  }

  void solve_members(Pack& pack) {
    if (pack.consecutive())
      queue(problem_.b, problem_.x,
            {pack[0].outer, pack[0].inner + problem_.batch.items_per_matrix});
    rhs_.solve_each_column(problem_, pack, storage_, pivots_, prefetcher_);
  }

  void solve_columns(Member member) {
    for (Index first = 0; first < problem_.columns; first += size) {
      Pack pack(static_cast<int>(smaller<Index>(size, problem_.columns - first)));
      const auto b = problem_.b.from_column(first).columns_as_members(member);
      const auto x = problem_.x.from_column(first).columns_as_members(member);
      queue(b, x, {0, size});
      const Slots failed = rhs_.solve(b, pack, storage_, pivots_, prefetcher_);
      for_each_slot(failed, [&](int slot) { problem_.doubts.raise(member, first + slot); });
      pack.drop(failed);
      rhs_.store(pack, x);
    }
  }

  const BandSolveProblem<T>& problem_;
  bool by_columns_;
  SolveFactors lanes_;
  Matrix<T> storage_;
  Matrix<int> pivots_;
  InterleavedGbtrs<T, groups> rhs_;

  Prefetcher prefetcher_;
};

}  // namespace

BOTRYS_CPU_KERNEL("interleaved", BandLuProblem<T>, InterleavedBandLu)
BOTRYS_CPU_KERNEL("gtsv", BandSolveProblem<T>, InterleavedGtsv<T>)
BOTRYS_CPU_KERNEL("broadcast", BandSolveProblem<T>, BroadcastBandSolve)
BOTRYS_CPU_KERNEL("interleaved", BandSolveProblem<T>, InterleavedBandSolve)
BOTRYS_CPU_SECOND_LOOK(BandLuProblem<T>)
BOTRYS_CPU_SECOND_LOOK(BandSolveProblem<T>)

}  // namespace botrys::detail::cpu

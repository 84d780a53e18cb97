// The tridiagonal and banded calls on the CPU.
#include "cpu/band_sides.hpp"
#include "cpu/kernel.hpp"
#include "cpu/tridiagonal.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;
constexpr int w = width<T>;

/// One matrix in each lane.
class LanesBandLu {
 public:
  LanesBandLu(const BandLuProblem<T>& problem, Arena& arena)
      : problem_(problem),
        band_(arena, problem.a, problem.shape),
        loader_(arena, problem.lu, problem.shape.rows(), problem.shape.n, band_.layout()) {}

  static int jobs_in_step() { return w; }

  void run(JobRange jobs) {
    const BandShape shape = problem_.shape;
    const auto queue = [&](Member next) {
      band_.prefetch(prefetcher_, next);
      if (!problem_.in_place) loader_.prefetch(prefetcher_, problem_.lu[next].data, w);
    };
    for_each_pack(problem_.batch, jobs, w, prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful =
          band_.factor(Pack(problem_.batch, first, count, 0), problem_.pivoting, prefetcher_);
      for_each_turn(problem_.batch, first, count, [&](Pack& pack) {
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
  LanesBand<T> band_;
  LanesLoader<T> loader_;
  Prefetcher prefetcher_;
};

/// The factors of a solve in lanes.
class SolveFactors : public LanesBand<T> {
 public:
  SolveFactors(const BandSolveProblem<T>& problem, Arena& arena)
      : LanesBand(arena, problem.a, problem.shape),
        problem_(problem),
        loader_(arena, problem.lu, problem.given() ? problem.shape.rows() : 0, problem.shape.n,
                layout()) {}

  void prefetch(Prefetcher& prefetcher, Member next) const {
    problem_.given() ? loader_.prefetch(prefetcher, problem_.lu[next].data, w)
                     : LanesBand::prefetch(prefetcher, next);
  }

  /// Returns the lanes that cannot be trusted.
  unsigned prepare(const Pack& pack, Prefetcher& prefetcher) const {
    if (!problem_.given()) return factor(pack, problem_.pivoting, prefetcher);
    loader_.load(problem_.lu, pack, storage().data);
    return take_pivots(problem_.pivots, pack);
  }

 private:
  const BandSolveProblem<T>& problem_;
  LanesLoader<T> loader_;
};

/// One matrix in each lane.
class LanesBandSolve {
 public:
  LanesBandSolve(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem), factors_(problem, arena), sides_(arena, problem, problem.b, problem.x) {}

  static int jobs_in_step() { return w; }

  void run(JobRange jobs) {
    const auto queue = [&](Member next) {
      factors_.prefetch(prefetcher_, next);
      sides_.prefetch(prefetcher_, problem_.b[next].data, problem_.x[next].data);
    };
    for_each_pack(problem_.batch, jobs, w, prefetcher_, queue, [&](Index first, int count) {
      const Slots odd = factors_.prepare(Pack(problem_.batch, first, count, 0), prefetcher_);
      for_each_turn(problem_.batch, first, count, [&](Pack& pack) {
        pack.report_success(problem_.info);
        pack.doubt(problem_.doubts, odd);
        sides_.solve_each_column(problem_, pack, factors_.storage(), factors_.pivots(),
                                 prefetcher_);
      });
    });
  }

 private:
  const BandSolveProblem<T>& problem_;
  SolveFactors factors_;
  BandSides<T, 1> sides_;

  Prefetcher prefetcher_;
};

/// One matrix for all lanes, which hold the members that share it, or the columns of one member.
class BroadcastBandSolve {
  static constexpr int groups = is_complex<T> ? 2 : 4, size = groups * w;

 public:
  static bool suits(const BandSolveProblem<T>& problem) {
    return problem.columns >= size || problem.batch.copies >= w;
  }

  BroadcastBandSolve(const BandSolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        by_columns_(problem.columns >= size),
        lanes_(problem, arena),
        storage_{arena.take<T>(Index{problem.shape.rows()} * problem.shape.n), 1,
                 problem.shape.rows()},
        pivots_{arena.take<int>(problem.shape.n), 1, 0},
        sides_(arena, problem, by_columns_ ? problem.b.columns_as_members({0, 0}) : problem.b,
               by_columns_ ? problem.x.columns_as_members({0, 0}) : problem.x) {}

  int jobs_in_step() const { return by_columns_ ? 1 : size; }

  void run(JobRange jobs) {
    const Batch& batch = problem_.batch;
    for (Index first = jobs.begin, count = 0; first < jobs.end; first += count) {
      count = by_columns_ ? 1
                          : smaller(smaller<Index>(size, jobs.end - first),
                                    batch.copies - first % batch.copies);
      const bool odd = prepare(first);
      for_each_turn(batch, first, static_cast<int>(count), [&](Pack& pack) {
        pack.report_success(problem_.info);
        if (odd) return pack.doubt(problem_.doubts, pack.live());
        by_columns_ ? for_each_slot(pack.live(), [&](int slot) { solve_columns(pack[slot]); })
                    : solve_members(pack);
      });
    }
  }

 private:
  /// Returns whether the factors cannot be trusted.
  bool prepare(Index job) {
    const bool odd = (lanes_.prepare(Pack(problem_.batch, job, 1, 0), prefetcher_) & 1) != 0;
    for (int e = 0; e < problem_.shape.rows() * problem_.shape.n; ++e)
      storage_.data[e] = lane(lanes_.storage().data[e], 0);
    for (int j = 0; j < problem_.shape.n; ++j)
      pivots_.data[j] = static_cast<int>(lanes_.pivots().data[j][0]);
    return odd;
  }

  void queue(const Matrices<const T>& b, const Matrices<T>& x, Member next) {
    prefetcher_.clear();
    sides_.prefetch(prefetcher_, b[next].data, x[next].data);
  }

  void solve_members(Pack& pack) {
    if (pack.consecutive())
      queue(problem_.b, problem_.x, {pack[0].outer, pack[0].inner + problem_.batch.copies});
    sides_.solve_each_column(problem_, pack, storage_, pivots_, prefetcher_);
  }

  void solve_columns(Member member) {
    for (Index first = 0; first < problem_.columns; first += size) {
      Pack pack(static_cast<int>(smaller<Index>(size, problem_.columns - first)));
      const auto b = problem_.b.from_column(first).columns_as_members(member);
      const auto x = problem_.x.from_column(first).columns_as_members(member);
      queue(b, x, {0, size});
      const Slots failed = sides_.solve(b, pack, storage_, pivots_, prefetcher_);
      for_each_slot(failed, [&](int slot) { problem_.doubts.raise(member, first + slot); });
      pack.drop(failed);
      sides_.store(pack, x);
    }
  }

  const BandSolveProblem<T>& problem_;
  bool by_columns_;
  SolveFactors lanes_;
  Matrix<T> storage_;
  Matrix<int> pivots_;
  BandSides<T, groups> sides_;

  Prefetcher prefetcher_;
};

}  // namespace

template <>
Needs run(const BandLuProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return FirstOf<LanesBandLu>::run(problem, jobs, scratch);
}

template <>
Needs run(const BandSolveProblem<T>& problem, JobRange jobs, std::byte* scratch) {
  return FirstOf<LanesTridiagonal<T>, BroadcastBandSolve, LanesBandSolve>::run(problem, jobs,
                                                                               scratch);
}

}  // namespace botrys::detail::cpu

// Every kind of solve on the CPU, with one matrix in each SIMD lane.
#pragma once

#include "cpu/lanes_factors.hpp"

#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_matrices.hpp>

namespace botrys::detail::cpu {

template <class T>
class LanesSolve {
 public:
  LanesSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        block_(static_cast<int>(smaller<Index>(problem.columns, tuning::cpu_solve_columns))),
        rest_(static_cast<int>(problem.columns % block_)),
        factors_(arena, problem, block_),
        pitch_(factors_.matrices().pitch()),
        b_(arena.take<Wide<T>>(factors_.matrices().groups() * block_ * pitch_)),

        block_loaders_(loaders(arena, block_)),
        rest_loaders_(loaders(arena, rest_)) {}

  int jobs_in_step() const { return factors_.pack_size(); }

  void run(JobRange jobs) {
    const Batch& batch = problem_.batch;
    const auto queue = [&](Member next) {
      factors_.matrices().prefetch(prefetcher_, next);
      block_loaders_.b.prefetch(prefetcher_, problem_.b[next].data, jobs_in_step());
      block_loaders_.x.prefetch(prefetcher_, problem_.x[next].data, jobs_in_step());
    };
    for_each_pack(batch, jobs, jobs_in_step(), prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful = factors_.prepare(Pack(batch, first, count, 0), prefetcher_);
      for_each_turn(batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        solve(pack);
      });
    });
  }

 private:
  struct Loaders {
    LanesLoader<T> b, x;
  };

  Loaders loaders(Arena& arena, int columns) const {
    const LanesLayout layout{1, pitch_, block_ * pitch_};
    return {{arena, problem_.b, n_, columns, layout}, {arena, problem_.x, n_, columns, layout}};
  }

  void solve(Pack& pack) {
    pack.report_success(problem_.info);
    for (Index first = 0; first < problem_.columns && pack.live() != 0; first += block_) {
      const bool full = first + block_ <= problem_.columns;
      const int columns = full ? block_ : rest_;
      const Loaders& loader = full ? block_loaders_ : rest_loaders_;
      if (!problem_.inverts) loader.b.load(problem_.b.from_column(first), pack, b_);
      Slots failed = 0;
      for (int g = 0; g < pack.groups<T>(); ++g) {
        Wide<T>* b = b_ + g * block_ * pitch_;
        if (problem_.inverts) set_identity(b, first, columns);
        failed |= Slots{factors_.solve(g, b, columns, prefetcher_)} << (g * width<T>);
      }
      for_each_slot(failed & pack.live(),
                    [&](int slot) { store_finite(pack[slot], slot, first, columns); });
      pack.without(failed, [&] { loader.x.store(b_, pack, problem_.x.from_column(first)); });
    }
  }

  /// Stores those of one slot's columns that are finite, and leaves the others to the second look.
  [[gnu::noinline]] void store_finite(Member member, int slot, Index first, int columns) const {
    const Wide<T>* group = b_ + slot / width<T> * block_ * pitch_;
    for (int j = 0; j < columns; ++j) {
      const auto x = [&](Index i, Index) { return lane(group[j * pitch_ + i], slot % width<T>); };
      const bool finite = all_finite(Solo{}, x, n_, 1);
      for (int i = 0; finite && i < n_; ++i) problem_.x[member](i, first + j) = x(i, 0);
      if (!finite) problem_.doubts.raise(member, first + j);
    }
  }

  void set_identity(Wide<T>* b, Index first, int columns) const {
    for (int e = 0; e < columns * pitch_; ++e) b[e] = Wide<T>{};
    for (int j = 0; j < columns; ++j)
      b[j * pitch_ + first + j] = from_real<Wide<T>>(splat<Vector<T>>(1));
  }

  const SolveProblem<T>& problem_;
  int n_;
  int block_, rest_;  ///< Columns of B are taken block_ at a time, which leaves rest_.
  LanesFactors<T> factors_;
  int pitch_;
  Wide<T>* b_;

  Loaders block_loaders_, rest_loaders_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

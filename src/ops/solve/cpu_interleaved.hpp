// The dense solves (gesv, getrs, potrs, trsm), with one matrix in each SIMD lane.
#pragma once

#include "ops/solve/cpu_interleaved_factors.hpp"
#include "ops/solve/problem.hpp"

#include <botrys/detail/teams/matrices.hpp>
#include <botrys/detail/teams/serial_team.hpp>

namespace botrys::detail::cpu {

template <class T>
class InterleavedSolve {
 public:
  InterleavedSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        block_(static_cast<int>(smaller<Index>(problem.columns, tuning::cpu_solve_columns))),
        rest_(static_cast<int>(problem.columns % block_)),
        factors_(arena, problem, block_),
        ld_(factors_.matrices().ld()),
        b_(arena.take<Wide<T>>(factors_.matrices().groups() * block_ * ld_)),

        block_loaders_(loaders(arena, block_)),
        rest_loaders_(loaders(arena, rest_)) {}

  int items_in_step() const { return factors_.pack_size(); }

  void run(ItemRange items) {
    const Batch& batch = problem_.batch;
    const auto queue = [&](Member next) {
      factors_.matrices().prefetch(prefetcher_, next);
      block_loaders_.b.prefetch(prefetcher_, problem_.b[next].data, items_in_step());
      block_loaders_.x.prefetch(prefetcher_, problem_.x[next].data, items_in_step());
    };
    for_each_pack(batch, items, items_in_step(), prefetcher_, queue, [&](Index first, int count) {
      const Slots doubtful = factors_.prepare(Pack(batch, first, count, 0), prefetcher_);
      for_each_sharer(batch, first, count, [&](Pack& pack) {
        pack.doubt(problem_.doubts, doubtful);
        solve(pack);
      });
    });
  }

 private:
  struct Loaders {
    InterleavedLoader<T> b, x;
  };

  Loaders loaders(Arena& arena, int columns) const {
    const InterleavedLayout layout{1, ld_, block_ * ld_};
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
        Wide<T>* b = b_ + g * block_ * ld_;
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
    const Wide<T>* group = b_ + slot / width<T> * block_ * ld_;
    for (int j = 0; j < columns; ++j) {
      const auto x = [&](Index i, Index) { return lane(group[j * ld_ + i], slot % width<T>); };
      const bool finite = all_finite(SerialTeam{}, x, n_, 1);
      for (int i = 0; finite && i < n_; ++i) problem_.x[member](i, first + j) = x(i, 0);
      if (!finite) problem_.doubts.raise(member, first + j);
    }
  }

  void set_identity(Wide<T>* b, Index first, int columns) const {
    for (int e = 0; e < columns * ld_; ++e) b[e] = Wide<T>{};
    for (int j = 0; j < columns; ++j)
      b[j * ld_ + first + j] = from_real<Wide<T>>(splat<Vector<T>>(1));
  }

  const SolveProblem<T>& problem_;
  int n_;
  int block_, rest_;  ///< Columns of B are taken block_ at a time, which leaves rest_.
  InterleavedFactors<T> factors_;
  int ld_;
  Wide<T>* b_;

  Loaders block_loaders_, rest_loaders_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

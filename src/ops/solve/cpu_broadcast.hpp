// trsm where one matrix meets many right-hand sides. Those go into the SIMD lanes, and each
// entry of the factors is broadcast to all of them. They are the members that share the matrix, or
// else the columns of one member.
#pragma once

#include <botrys/detail/teams/matrices.hpp>
#include <botrys/detail/teams/serial_team.hpp>

#include "backends/cpu/interleaved_loader.hpp"
#include "backends/cpu/panels.hpp"
#include "ops/solve/cpu_per_matrix_factors.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class BroadcastSolve {
  static constexpr int w = width<T>;

 public:
  BroadcastSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        source_(arena, problem),
        ld_(n_ % 8 == 0 ? n_ + 1 : n_),
        triangles_(arena.take<T>(n_ * ld_)),
        interchanges_(arena.take<int>(n_)),
        y_(arena.take<Wide<T>>(max_pack / w * ld_)),

        b_(arena, as_lanes(problem.b), n_, 1, {1, ld_, ld_}),
        x_(arena, as_lanes(problem.x), n_, 1, {1, ld_, ld_}) {}

  int items_in_step() const { return by_columns(problem_) ? 1 : max_pack; }

  void run(ItemRange items) {
    for (Index first = items.begin; first < items.end;)
      first += by_columns(problem_) ? run_by_columns(first, items.end)
                                    : run_by_members(first, items.end);
  }

 private:
  static bool by_columns(const SolveProblem<T>& problem) {
    return problem.columns >= tuning::cpu_broadcast_columns || problem.batch.items_per_matrix < w;
  }

  /// The operand with a member for each lane.
  template <class U>
  Matrices<U> as_lanes(Matrices<U> operand) const {
    return by_columns(problem_) ? operand.columns_as_members({0, 0}) : operand;
  }

  /// Takes a group of work items, and returns how many.
  int run_by_columns(Index first_item, Index end) {
    const int count = static_cast<int>(smaller<Index>(source_.pack_size(), end - first_item));
    const Slots unsafe = source_.prepare(Pack(problem_.batch, first_item, count, 0), prefetcher_);
    for (int slot = 0; slot < count; ++slot) {
      source_.extract(slot, triangles_, ld_, interchanges_);
      if ((unsafe >> slot & 1) != 0) {
        problem_.doubts.raise(problem_.batch, first_item + slot);
      } else {
        for_each_member(problem_.batch, first_item + slot,
                        [&](Member member) { solve_columns(member); });
      }
    }
    return count;
  }

  void solve_columns(Member member) {
    for (Index first = 0; first < problem_.columns; first += max_pack) {
      Pack pack(static_cast<int>(smaller<Index>(max_pack, problem_.columns - first)));
      const auto b = problem_.b.from_column(first).columns_as_members(member);
      const auto x = problem_.x.from_column(first).columns_as_members(member);
      queue(b, x, {0, max_pack});
      problem_.inverts ? set_identity(first, pack) : b_.load(b, pack, y_);
      const Slots failed = solve(pack);
      for_each_slot(failed, [&](int slot) { problem_.doubts.raise(member, first + slot); });
      pack.drop(failed);
      x_.store(y_, pack, x);
    }
    report(problem_.info, member, status::success);
  }

  /// Takes work items that share one matrix, and returns how many.
  int run_by_members(Index first_item, Index end) {
    const Batch& batch = problem_.batch;
    const int count = static_cast<int>(
        smaller<Index>(smaller<Index>(max_pack, end - first_item),
                       batch.items_per_matrix - first_item % batch.items_per_matrix));
    if (source_.prepare(Pack(batch, first_item, 1, 0), prefetcher_) & 1) {
      for (int slot = 0; slot < count; ++slot)
        problem_.doubts.raise(problem_.batch, first_item + slot);
      return count;
    }
    source_.extract(0, triangles_, ld_, interchanges_);
    for_each_sharer(batch, first_item, count, [&](Pack& pack) {
      pack.report_success(problem_.info);
      if (pack.consecutive())
        queue(problem_.b, problem_.x, {pack[0].outer, pack[0].inner + batch.items_per_matrix});
      for (Index j = 0; j < problem_.columns; ++j) {
        b_.load(problem_.b.from_column(j), pack, y_);
        pack.store_column(problem_.doubts, j, solve(pack),
                          [&] { x_.store(y_, pack, problem_.x.from_column(j)); });
      }
    });
    return count;
  }

  void queue(const Matrices<const T>& b, const Matrices<T>& x, Member next) {
    prefetcher_.clear();
    b_.prefetch(prefetcher_, b[next].data, max_pack);
    x_.prefetch(prefetcher_, x[next].data, max_pack);
  }

  void set_identity(Index first, const Pack& pack) const {
    for (int e = 0; e < pack.groups<T>() * ld_; ++e) y_[e] = Wide<T>{};
    for (int j = 0; j < pack.count(); ++j)
      set_lane(y_[j / w * ld_ + first + j], j % w, from_real<T>(1));
  }

  /// Solves the columns in y_, and returns the live slots that are not finite.
  Slots solve(const Pack& pack) {
    const Factors factors = problem_.factors;
    const int groups = pack.groups<T>();
    const auto interchange = [&](int k) {
      for (int g = 0; g < groups; ++g) swap_values(y_[g * ld_ + k], y_[g * ld_ + interchanges_[k]]);
    };
    for (int k = 0; k < n_ && !factors.pivots_last; ++k) interchange(k);
    substitute(factors, triangles_, n_, ld_, y_, groups,
               [&](int entries) BOTRYS_INLINED { prefetcher_.step(lines_for<T>(entries)); });
    Slots failed = 0;
    for (int g = 0; g < groups; ++g)
      failed |= Slots{lane_bits(!is_finite(y_[g * ld_ + factors.last_unknown(n_)]))} << (g * w);
    for (int k = n_ - 1; k >= 0 && factors.pivots_last; --k) interchange(k);
    return failed & pack.live();
  }

  const SolveProblem<T>& problem_;
  int n_;
  PerMatrixFactors<T> source_;
  int ld_;
  T* triangles_;
  int* interchanges_;
  Wide<T>* y_;  ///< One column for each group.

  InterleavedLoader<T> b_, x_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

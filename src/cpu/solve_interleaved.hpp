// One right-hand side by given factors that are interleaved, as in LayoutLeft. They are in lanes as
// they lie, so only the unknowns are copied, and a pack can be large enough to read long runs.
#pragma once

#include <algorithm>

#include "cpu/lanes_loader.hpp"
#include "cpu/lanes_lu.hpp"

namespace botrys::detail::cpu {

template <class T>
class InterleavedSolve {
  using W = Wide<T>;
  static constexpr int w = width<T>,
                       groups = smaller(max_pack / w, vector_registers / 2 / parts<T>),
                       size = groups * w;

 public:
  static bool suits(const SolveProblem<T>& problem) {
    return problem.factors.given && problem.columns == 1 && problem.batch.plain() &&
           problem.a.interleaved() &&
           (problem.pivots.data == nullptr || problem.n >= tuning::cpu_interleaved_solve_from);
  }

  InterleavedSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        y_(arena.take<W>(n_ * groups)),

        b_(arena, problem.b, n_, 1, {groups, 1, 1}),
        x_(arena, problem.x, n_, 1, {groups, 1, 1}) {}

  int jobs_in_step() const { return size; }

  void run(JobRange jobs) {
    for (Index first = jobs.begin; first < jobs.end; first += size) {
      Pack pack(problem_.batch, first, static_cast<int>(smaller<Index>(size, jobs.end - first)), 0);
      pack.report_success(problem_.info);
      pack.doubt(problem_.doubts, solve(pack));
      x_.store(y_, pack, problem_.x);
    }
  }

 private:
  /// Returns the slots that the lanes cannot be trusted with.
  Slots solve(const Pack& pack) const {
    const Factors factors = problem_.factors;
    const Matrix<const T> a = problem_.a.stored[pack[0]];
    const bool conjugated = problem_.a.conjugated, pivoted = problem_.pivots.data != nullptr;
    Slots odd = 0;
    std::fill_n(y_, pack.groups<T>() < groups ? n_ * groups : 0, W{});
    b_.load(problem_.b, pack, y_);
    for (int k = 0; pivoted && !factors.pivots_last && k < n_; ++k) odd |= exchange(pack, k);
    for (int i = 0; factors.lower != Sweep::absent && i < n_; ++i)
      odd |= find_unknowns(a, conjugated, factors.lower, i, 1, pack.count());
    for (int i = n_ - 1; factors.upper != Sweep::absent && i >= 0; --i) {
      odd |= find_unknowns(factors.mirrored ? a.transposed() : a, conjugated != factors.mirrored,
                           factors.upper, i, -1, pack.count());
    }
    for (int g = 0; g < groups; ++g)
      odd |= Slots{lane_bits(!is_finite(y_[factors.last_unknown(n_) * groups + g]))} << (g * w);
    for (int k = n_ - 1; pivoted && factors.pivots_last && k >= 0; --k) odd |= exchange(pack, k);
    return odd;
  }

  Slots exchange(const Pack& pack, int k) const {
    const Matrices<const int> pivots = problem_.pivots;
    const int* own = &pivots[pack[0]](k, 0);
    const unsigned n = n_;
    Slots bad = 0;
    for (unsigned slot = 0, count = pack.count(); slot < count;
         ++slot, own += pivots.inner_stride) {
      __builtin_prefetch(own + 4 * pivots.row_stride);
      const unsigned row = *own - 1U;
      bad |= Slots{row >= n} << slot;
      W &top = y_[k * groups + slot / w], &other = y_[(row < n ? row : k) * groups + slot / w];
      const T old = lane(top, slot % w);
      set_lane(top, slot % w, lane(other, slot % w));
      set_lane(other, slot % w, old);
    }
    return bad;
  }

  /// Row i of a sweep that goes in a direction. It asks for the next row meanwhile.
  Slots find_unknowns(Matrix<const T> a, bool conjugated, Sweep kind, int i, int direction,
                      int count) const {
    const auto each_group = [&](int k, auto f) BOTRYS_LAMBDA {
      const T* run = &a(i, k);
      BOTRYS_UNROLL for (int g = 0; g < groups; ++g, run += w) {
        for (int part = 0; part < parts<T>; ++part)
          prefetch(reinterpret_cast<std::intptr_t>(run) +
                   direction * a.row_stride * Index{sizeof(T)} + part * line_bytes);
        f(g, conjugate_if(conjugated, load_wide(run, std::clamp(count - g * w, 0, w))));
      }
    };
    W sums[groups];
    std::copy_n(y_ + i * groups, groups, sums);
    BOTRYS_ROLLED for (int k = direction > 0 ? 0 : n_ - 1; k != i; k += direction) {
      each_group(k, [&](int g, W entry) BOTRYS_LAMBDA {
        sums[g] = subtract_product(sums[g], entry, y_[k * groups + g]);
      });
    }
    Slots odd = 0;
    if (kind == Sweep::stored) {
      each_group(i, [&](int g, W entry) BOTRYS_LAMBDA {
        PivotRange<Wide<T>> range;
        sums[g] = sums[g] * invert_diagonal<T>(entry, problem_.factors.mirrored, range);
        odd |= Slots{range.odd_lanes()} << (g * w);
      });
    }
    std::copy_n(sums, groups, y_ + i * groups);
    return odd;
  }

  const SolveProblem<T>& problem_;
  int n_;
  W* y_;  ///< For each row, all groups.

  LanesLoader<T> b_, x_;
};

}  // namespace botrys::detail::cpu

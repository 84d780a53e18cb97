// trsv by precomputed factors in LayoutLeft. A SIMD load of those already has one matrix in each
// lane, so only the unknowns are copied, and a pack can be large enough to read long runs.
#pragma once

#include <algorithm>

#include "backends/cpu/interleaved_loader.hpp"
#include "ops/lu/cpu_getrf_interleaved.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class LayoutLeftSolve {
  using W = Wide<T>;
  static constexpr int w = width<T>,
                       groups = smaller(max_pack / w, vector_registers / 2 / parts<T>),
                       size = groups * w;

 public:
  LayoutLeftSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        y_(arena.take<W>(n_ * groups)),

        b_(arena, problem.b, n_, 1, {groups, 1, 1}),
        x_(arena, problem.x, n_, 1, {groups, 1, 1}) {}

  int items_in_step() const { return size; }

  void run(ItemRange items) {
    for (Index first = items.begin; first < items.end; first += size) {
      Pack pack(problem_.batch, first, static_cast<int>(smaller<Index>(size, items.end - first)),
                0);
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
    Slots unsafe = 0;
    std::fill_n(y_, pack.groups<T>() < groups ? n_ * groups : 0, W{});
    b_.load(problem_.b, pack, y_);
    for (int k = 0; pivoted && !factors.pivots_last && k < n_; ++k) unsafe |= interchange(pack, k);
    for (int i = 0; factors.lower != TriangleKind::absent && i < n_; ++i)
      unsafe |= find_unknowns(a, conjugated, factors.lower, i, 1, pack.count());
    for (int i = n_ - 1; factors.upper != TriangleKind::absent && i >= 0; --i) {
      unsafe |= find_unknowns(factors.hermitian ? a.transposed() : a,
                              conjugated != factors.hermitian, factors.upper, i, -1, pack.count());
    }
    for (int g = 0; g < groups; ++g)
      unsafe |= Slots{lane_bits(!is_finite(y_[factors.last_unknown(n_) * groups + g]))} << (g * w);
    for (int k = n_ - 1; pivoted && factors.pivots_last && k >= 0; --k)
      unsafe |= interchange(pack, k);
    return unsafe;
  }

  Slots interchange(const Pack& pack, int k) const {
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

  /// Row i of a substitution that goes in a direction. It asks for the next row meanwhile.
  Slots find_unknowns(Matrix<const T> a, bool conjugated, TriangleKind kind, int i, int direction,
                      int count) const {
    const auto each_group = [&](int k, auto f) BOTRYS_INLINED {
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
      each_group(k, [&](int g, W entry) BOTRYS_INLINED {
        sums[g] = subtract_product(sums[g], entry, y_[k * groups + g]);
      });
    }
    Slots unsafe = 0;
    if (kind == TriangleKind::stored) {
      each_group(i, [&](int g, W entry) BOTRYS_INLINED {
        PivotRange<Wide<T>> range;
        sums[g] = sums[g] * invert_diagonal<T>(entry, problem_.factors.hermitian, range);
        unsafe |= Slots{range.unsafe_lanes()} << (g * w);
      });
    }
    std::copy_n(sums, groups, y_ + i * groups);
    return unsafe;
  }

  const SolveProblem<T>& problem_;
  int n_;
  W* y_;  ///< For each row, all groups.

  InterleavedLoader<T> b_, x_;
};

}  // namespace botrys::detail::cpu

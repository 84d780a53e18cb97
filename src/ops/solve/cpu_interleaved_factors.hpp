// The two triangles of a pack's solves, computed in lanes or given by the caller.
#pragma once

#include "backends/cpu/interleaved_matrices.hpp"
#include "backends/cpu/panels.hpp"
#include "ops/lu/cpu_getrf_interleaved.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class InterleavedFactors {
  using Rows = typename InterleavedGetrf<T>::Rows;
  static constexpr int w = width<T>;

 public:
  InterleavedFactors(Arena& arena, const SolveProblem<T>& problem, int columns)
      : problem_(problem),
        n_(problem.n),
        lu_(lu_for<T>(n_)),
        a_(arena, problem.a, n_, columns, problem.factors.shape()),
        pivots_(arena.take<Rows>(a_.groups() * n_)),
        diagonal_(arena.take<Wide<T>>(n_)) {}

  const InterleavedMatrices<T>& matrices() const { return a_; }
  int pack_size() const { return a_.pack_size(); }

  /// Returns the slots that the lanes cannot be trusted with.
  Slots prepare(const Pack& pack, Prefetcher& prefetcher) const {
    a_.load(pack);
    Slots unsafe = 0;
    for (int g = 0; g < pack.groups<T>(); ++g) {
      const unsigned lanes =
          problem_.factors.prefactored
              ? take_prefactored(a_.group(g), prefetcher) | take_pivots(pack, g)
              : lu_.factor(a_.group(g), pivots_ + g * n_, diagonal_, n_, a_.ld(), prefetcher);
      unsafe |= Slots{lanes} << (g * w);
    }
    return unsafe;
  }

  /// Overwrites the columns of b with one group's solutions. Returns the lanes that are not finite.
  unsigned solve(int g, Wide<T>* b, int columns, Prefetcher& prefetcher) const {
    const int ld = a_.ld();
    const Factors factors = problem_.factors;
    const Rows* pivots = pivots_ + g * n_;
    const Wide<T>* end = b + columns * ld;
    prefetcher.step(lines_for<T>(2 * n_ * columns));
    if (!factors.prefactored) {
      lu_.solve(a_.group(g), pivots, n_, ld, b, columns);
      return not_finite(b, end, 0);
    }
    const int interchanges = problem_.pivots.data != nullptr ? n_ : 0;
    for (int k = 0; k < interchanges && !factors.pivots_last; ++k)
      interchange(b, end, k, pivots[k]);
    substitute(factors, a_.group(g), n_, ld, b, columns, NoProgress{});
    const unsigned failed = not_finite(b, end, factors.last_unknown(n_));
    for (int k = interchanges - 1; k >= 0 && factors.pivots_last; --k)
      interchange(b, end, k, pivots[k]);
    return failed;
  }

 private:
  /// With fewer rows than lanes, it is quicker to visit them all than to find those that are named.
  BOTRYS_INLINE void interchange(Wide<T>* b, const Wide<T>* end, int k,
                                 const Rows& pivot_row) const {
    if (n_ > w) return laswp(b, end, a_.ld(), k, pivot_row);
    for (; b < end; b += a_.ld()) {
      const Wide<T> top = b[k];
      Wide<T> chosen = top;
      Rows row{};
      BOTRYS_ROLLED for (int i = 0; i < n_; ++i, row += 1) {
        chosen = select(pivot_row == row, b[i], chosen);
        b[i] = select(pivot_row == row, top, b[i]);
      }
      b[k] = chosen;
    }
  }

  unsigned not_finite(const Wide<T>* b, const Wide<T>* end, int last) const {
    unsigned lanes = 0;
    for (; b < end; b += a_.ld()) lanes |= lane_bits(!is_finite(b[last]));
    return lanes;
  }

  unsigned take_prefactored(Wide<T>* a, Prefetcher& prefetcher) const {
    const int ld = a_.ld();
    const Factors factors = problem_.factors;
    PivotRange<Wide<T>> range;
    for (int k = 0; k < n_; ++k) {
      prefetcher.step(lines_for<T>(n_));
      if (!factors.has_diagonal()) continue;
      a[k * ld + k] = invert_diagonal<T>(a[k * ld + k], factors.hermitian, range);
      for (int i = 0; i < k && factors.hermitian; ++i) a[k * ld + i] = conjugate(a[i * ld + k]);
    }
    return range.unsafe_lanes();
  }

  /// Returns the lanes with a pivot out of range; in its place they get one that does nothing.
  unsigned take_pivots(const Pack& pack, int g) const {
    if (problem_.pivots.data == nullptr) return 0;
    Rows* rows = pivots_ + g * n_;
    for (int l = 0; l < w; ++l) {
      const Matrix<const int> prefactored = problem_.pivots[pack[g * w + l]];
      for (int k = 0; k < n_; ++k) rows[k][l] = prefactored(k, 0);
    }
    unsigned bad = 0;
    for (int k = 0; k < n_; ++k) {
      const auto valid = (rows[k] >= 1) & (rows[k] <= n_);
      bad |= lane_bits(!valid);
      rows[k] = select(valid, rows[k], Rows{} + (k + 1)) - 1;
    }
    return bad;
  }

  const SolveProblem<T>& problem_;
  int n_;
  InterleavedGetrf<T> lu_;
  InterleavedMatrices<T> a_;
  Rows* pivots_;
  Wide<T>* diagonal_;
};

}  // namespace botrys::detail::cpu

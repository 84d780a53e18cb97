// The two triangles of a pack's solves, computed in lanes or given by the caller.
#pragma once

#include "cpu/lanes_lu.hpp"
#include "cpu/lanes_matrices.hpp"
#include "cpu/lanes_panels.hpp"

namespace botrys::detail::cpu {

template <class T>
class LanesFactors {
  using Rows = typename LanesLu<T>::Rows;
  static constexpr int w = width<T>;

 public:
  LanesFactors(Arena& arena, const SolveProblem<T>& problem, int columns)
      : problem_(problem),
        n_(problem.n),
        lu_(lu_for<T>(n_)),
        a_(arena, problem.a, n_, columns, problem.factors.shape()),
        pivots_(arena.take<Rows>(a_.groups() * n_)),
        diagonal_(arena.take<Wide<T>>(n_)) {}

  const LanesMatrices<T>& matrices() const { return a_; }

  /// Returns the slots that the lanes cannot be trusted with.
  Slots prepare(const Pack& pack, Prefetcher& prefetcher) const {
    a_.load(pack);
    Slots odd = 0;
    for (int g = 0; g < pack.groups<T>(); ++g) {
      const unsigned lanes =
          problem_.factors.given
              ? take_given(a_.group(g), prefetcher) | take_pivots(pack, g)
              : lu_.factor(a_.group(g), pivots_ + g * n_, diagonal_, n_, a_.pitch(), prefetcher);
      odd |= Slots{lanes} << (g * w);
    }
    return odd;
  }

  /// Overwrites the columns of b with one group's solutions. Returns the lanes that are not finite.
  unsigned solve(int g, Wide<T>* b, int columns, Prefetcher& prefetcher) const {
    const int pitch = a_.pitch();
    const Factors factors = problem_.factors;
    const Rows* pivots = pivots_ + g * n_;
    const Wide<T>* end = b + columns * pitch;
    prefetcher.step(lines_for<T>(2 * n_ * columns));
    if (!factors.given) {
      lu_.solve(a_.group(g), pivots, n_, pitch, b, columns);
      return not_finite(b, end, 0);
    }
    const int exchanges = problem_.pivots.data != nullptr ? n_ : 0;
    for (int k = 0; k < exchanges && !factors.pivots_last; ++k)
      exchange_rows(b, end, pitch, k, pivots[k]);
    if (factors.lower != Sweep::absent)
      sweep<1>(a_.group(g), factors.lower == Sweep::unit, n_, pitch, b, columns);
    if (factors.upper != Sweep::absent)
      sweep<-1>(a_.group(g), factors.upper == Sweep::unit, n_, pitch, b, columns);
    const unsigned failed = not_finite(b, end, factors.upper != Sweep::absent ? 0 : n_ - 1);
    for (int k = exchanges - 1; k >= 0 && factors.pivots_last; --k)
      exchange_rows(b, end, pitch, k, pivots[k]);
    return failed;
  }

 private:
  /// The unknown that is found last depends on all others, so it is finite only if they are.
  unsigned not_finite(const Wide<T>* b, const Wide<T>* end, int last) const {
    unsigned lanes = 0;
    for (; b < end; b += a_.pitch()) lanes |= lane_bits(!is_finite(b[last]));
    return lanes;
  }

  unsigned take_given(Wide<T>* a, Prefetcher& prefetcher) const {
    const int pitch = a_.pitch();
    const Factors factors = problem_.factors;
    PivotRange<T> range;
    for (int k = 0; k < n_; ++k) {
      prefetcher.step(lines_for<T>(n_));
      if (!factors.has_diagonal()) continue;
      Wide<T>& entry = a[k * pitch + k];
      const PivotSearch<T> only(Rows{},
                                factors.mirrored ? from_real<Wide<T>>(real_part(entry)) : entry);
      range.include(only);
      entry = only.inverse();
      for (int i = 0; i < k && factors.mirrored; ++i)
        a[k * pitch + i] = conjugate(a[i * pitch + k]);
    }
    return range.odd_lanes();
  }

  /// Returns the lanes with a pivot out of range; in its place they get one that does nothing.
  unsigned take_pivots(const Pack& pack, int g) const {
    if (problem_.pivots.data == nullptr) return 0;
    Rows* rows = pivots_ + g * n_;
    for (int l = 0; l < w; ++l) {
      const Matrix<const int> given = problem_.pivots[pack[g * w + l]];
      for (int k = 0; k < n_; ++k) rows[k][l] = given(k, 0);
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
  LanesLu<T> lu_;
  LanesMatrices<T> a_;
  Rows* pivots_;
  Wide<T>* diagonal_;
};

}  // namespace botrys::detail::cpu

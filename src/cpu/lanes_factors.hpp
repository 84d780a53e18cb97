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
  LanesFactors(Arena& arena, const SolveProblem<T>& problem, int columns = 0)
      : problem_(problem),
        n_(problem.n),
        lu_(lu_for<T>(n_)),
        a_(arena, problem.a, n_, columns, problem.factors.shape()),
        pivots_(arena.take<Rows>(a_.groups() * n_)),
        diagonal_(arena.take<Wide<T>>(n_)) {}

  const LanesMatrices<T>& matrices() const { return a_; }
  int pack_size() const { return a_.pack_size(); }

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
    for (int k = 0; k < exchanges && !factors.pivots_last; ++k) exchange(b, end, k, pivots[k]);
    if (factors.lower != Sweep::absent)
      sweep<1>(a_.group(g), factors.lower == Sweep::unit, n_, pitch, b, columns);
    if (factors.upper != Sweep::absent)
      sweep<-1>(a_.group(g), factors.upper == Sweep::unit, n_, pitch, b, columns);
    const unsigned failed = not_finite(b, end, factors.last_unknown(n_));
    for (int k = exchanges - 1; k >= 0 && factors.pivots_last; --k) exchange(b, end, k, pivots[k]);
    return failed;
  }

  /// Copies one slot's computed triangles, by columns and in LAPACK's order, and its exchanges. The
  /// lanes of a group can solve no more after that, and its slots must be taken from the first on.
  void extract(int slot, T* triangles, int pitch, int* exchanges) const {
    Wide<T>* a = a_.group(slot / w);
    const Rows* pivots = pivots_ + slot / w * n_;
    if (slot % w == 0) lu_.complete_exchanges(a, pivots, n_, a_.pitch());
    for (int j = 0; j < n_; ++j) {
      for (int i = 0; i < n_; ++i) triangles[j * pitch + i] = lane(a[j * a_.pitch() + i], slot % w);
    }
    for (int k = 0; k < n_; ++k) exchanges[k] = static_cast<int>(pivots[k][slot % w]);
  }

 private:
  /// With fewer rows than lanes, it is quicker to visit them all than to find those that are named.
  BOTRYS_INLINE void exchange(Wide<T>* b, const Wide<T>* end, int k, const Rows& pivot_row) const {
    if (n_ > w) return exchange_rows(b, end, a_.pitch(), k, pivot_row);
    for (; b < end; b += a_.pitch()) {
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
    for (; b < end; b += a_.pitch()) lanes |= lane_bits(!is_finite(b[last]));
    return lanes;
  }

  unsigned take_given(Wide<T>* a, Prefetcher& prefetcher) const {
    const int pitch = a_.pitch();
    const Factors factors = problem_.factors;
    PivotRange<Wide<T>> range;
    for (int k = 0; k < n_; ++k) {
      prefetcher.step(lines_for<T>(n_));
      if (!factors.has_diagonal()) continue;
      a[k * pitch + k] = invert_diagonal<T>(a[k * pitch + k], factors.mirrored, range);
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

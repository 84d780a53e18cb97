// One right-hand side by given factors, which are read where they lie, with SIMD down their
// columns. Memory is the limit, and it is fastest when it is read in order.
//
// A sweep goes by squares of width x width entries. Each square on the diagonal is a chain of
// dependent steps, so a few members take each step together.
#pragma once

#include <botrys/algorithms/solo.hpp>
#include <botrys/algorithms/team_solve.hpp>

#include "cpu/lanes_lu.hpp"
#include "cpu/pack.hpp"

namespace botrys::detail::cpu {

template <class T>
class DirectSolve {
  using W = Wide<T>;
  using Mask = MaskOf<Vector<T>>;
  static constexpr int w = width<T>;

 public:
  static bool suits(const SolveProblem<T>& problem) {
    return problem.factors.given && problem.columns == 1 && problem.batch.span == 1 &&
           problem.a.stored.has_solid_lines() && problem.n >= tuning::cpu_direct_solve_from(w);
  }

  DirectSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        pitch_(round_up(n_, w)),
        size_(tuning::cpu_direct_solves(n_ * n_ * sizeof(T))),
        x_(arena.take<T>(size_ * pitch_)),
        careful_{arena.take<T>(n_ * (n_ + 1)), arena.take<int>(n_), n_ + 1} {
    const Factors factors = problem.factors;
    const int sweeps = int{factors.lower != Sweep::absent} + int{factors.upper != Sweep::absent};
    const int squares = sweeps * (pitch_ / w) * (pitch_ / w + 1) / 2;
    lines_ = ceil_div<Index>(n_ * n_ * sizeof(T), squares * line_bytes);
  }

  int jobs_in_step() const { return size_; }

  void run(JobRange jobs) {
    const Matrices<const T> a = problem_.a.stored;
    const auto queue = [&](Member next) {
      if (a.inner_stride > 0 && a.inner_stride <= 2 * n_ * n_)
        prefetcher_.add(a[next].data, size_ * a.inner_stride * sizeof(T));
    };
    for_each_pack(problem_.batch, jobs, size_, prefetcher_, queue, [&](Index first, int count) {
      const Pack pack(problem_.batch, first, count, 0);
      odd_ = 0;
      for (int slot = 0; slot < count; ++slot) load(pack[slot], slot);
      const Factors factors = problem_.factors;
      if (factors.lower != Sweep::absent)
        sweep<true>(pack, a, factors.lower, problem_.a.conjugated);
      if (factors.upper != Sweep::absent) {
        sweep<false>(pack, factors.mirrored ? a.transposed() : a, factors.upper,
                     problem_.a.conjugated != factors.mirrored);
      }
      for_each_slot(odd_, [&](int slot) { solve_job(Solo{}, problem_, first + slot, careful_); });
      for_each_slot(pack.live() & ~odd_, [&](int slot) { store(pack[slot], x_ + slot * pitch_); });
    });
  }

 private:
  BOTRYS_INLINE void load(Member member, int slot) {
    const Matrix<const T> b = problem_.b[member];
    const int n = n_;
    T* x = x_ + slot * pitch_;
    for (int i = 0; i < n; i += w)
      store_wide(x + i, load_wide(&b(i, 0), b.row_stride == 1 ? smaller(w, n - i) : 0), w);
    for (int i = 0; b.row_stride != 1 && i < n; ++i) x[i] = b(i, 0);
    if (problem_.pivots.data == nullptr) return;
    const Matrix<const int> pivots = problem_.pivots[member];
    const bool now = !problem_.factors.pivots_last;
    for (int k = 0; k < n; ++k) {
      const unsigned row = static_cast<unsigned>(pivots(k, 0)) - 1;
      if (row >= static_cast<unsigned>(n)) {
        odd_ |= Slots{1} << slot;
      } else if (now) {
        exchange_values(x[k], x[row]);
      }
    }
  }

  BOTRYS_INLINE void store(Member member, T* x) const {
    const int n = n_;
    if (!is_finite(x[problem_.factors.last_unknown(n)]))
      return fail_solve(Solo{}, problem_, member, 0);
    for (int k = n - 1; problem_.factors.pivots_last && k >= 0; --k)
      exchange_values(x[k], x[problem_.pivots[member](k, 0) - 1]);
    const Matrix<T> to = problem_.x[member];
    for (int i = 0; to.row_stride == 1 && i < n; i += w)
      store_wide(to.data + i, load_wide(x + i, w), smaller(w, n - i));
    for (int i = 0; to.row_stride != 1 && i < n; ++i) to(i, 0) = x[i];
    report(problem_.info, member, status::success);
  }

  /// A square with `tall` rows and `wide` columns, as columns. wanted(t) masks its t-th stored
  /// line.
  template <bool ByRows, class Wanted>
  static BOTRYS_INLINE void load_square(const T* line, Index stride, int tall, int wide,
                                        bool conjugated, Wanted wanted, W (&columns)[w]) {
    const unsigned inside = first_entries<T>(ByRows ? wide : tall);
    BOTRYS_UNROLL for (int t = 0; t < w; ++t, line += stride) {
      columns[t] = t < (ByRows ? tall : wide)
                       ? conjugate_if(conjugated, load_entries(line, inside & wanted(t)))
                       : W{};
    }
    if constexpr (ByRows) transpose(columns);
  }

  template <bool Lower>
  void sweep(const Pack& pack, const Matrices<const T>& a, Sweep kind, bool conjugated) {
    const bool by_rows = a.row_stride != 1, unit = kind == Sweep::unit;
    const auto step = by_rows ? (unit ? &DirectSolve::solve_rows<Lower, true, true>
                                      : &DirectSolve::solve_rows<Lower, true, false>)
                              : (unit ? &DirectSolve::solve_rows<Lower, false, true>
                                      : &DirectSolve::solve_rows<Lower, false, false>);
    for (int i = 0; i < n_; i += w) (this->*step)(pack, a, Lower ? i : pitch_ - w - i, conjugated);
  }

  /// Finds the unknowns from `row` on, one vector of them, for each member.
  template <bool Lower, bool ByRows, bool Unit>
  void solve_rows(const Pack& pack, const Matrices<const T>& a, int row, bool conjugated) {
    const int n = n_, tall = smaller(w, n - row);
    const Index stride = ByRows ? a.row_stride : a.column_stride;
    for (int slot = 0; slot < pack.count(); ++slot) {
      const Matrix<const T> triangle = a[pack[slot]];
      T* x = x_ + slot * pitch_;
      W sum = load_wide(x + row, w), columns[w];
      for (int j = Lower ? 0 : pitch_ - w; j != row; j += Lower ? w : -w) {
        prefetcher_.step(lines_);
        const int wide = Lower ? w : smaller(w, n - j);
        load_square<ByRows>(
            &triangle(row, j), stride, Lower ? tall : w, wide, conjugated, [](int) { return ~0U; },
            columns);
        BOTRYS_UNROLL for (int step = 0; step < w; ++step) {
          const int t = Lower ? step : w - 1 - step;
          if (t < wide) sum = subtract_product(sum, columns[t], convert<W>(x[j + t]));
        }
      }
      prefetcher_.step(lines_);
      load_square<ByRows>(
          &triangle(row, row), stride, tall, tall, conjugated,
          [](int t) BOTRYS_LAMBDA {
            return Lower == ByRows ? first_entries<T>(t + !Unit) : ~first_entries<T>(t + Unit);
          },
          columns);
      store_wide(x + row, solve_square<Lower, Unit>(columns, sum, tall, slot), w);
    }
  }

  template <bool Lower, bool Unit>
  BOTRYS_INLINE W solve_square(const W (&columns)[w], W sum, int size, int slot) {
    const Mask rows = lane_numbers<Mask>();
    W inverse = from_real<W>(splat<Vector<T>>(1));
    if constexpr (!Unit) {
      BOTRYS_UNROLL for (int t = 0; t < w; ++t) {
        if (t < size) inverse = select(rows == t, columns[t], inverse);
      }
      PivotRange<T> range;
      inverse = invert_diagonal<T>(inverse, problem_.factors.mirrored, range);
      odd_ |= Slots{range.odd_lanes() != 0} << slot;
    }
    BOTRYS_UNROLL for (int step = 0; step < w - 1; ++step) {
      const int t = Lower ? step : w - 1 - step;
      if (t + Lower >= size) continue;
      const W unknown = convert<W>(lane(Unit ? sum : sum * inverse, t));
      sum = select(Lower ? rows > t : rows < t, subtract_product(sum, columns[t], unknown), sum);
    }
    return Unit ? sum : sum * inverse;
  }

  const SolveProblem<T>& problem_;
  int n_, pitch_, size_;
  T* x_;
  LuScratch<T> careful_;
  Index lines_;  ///< To prefetch with each square.
  Slots odd_ = 0;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

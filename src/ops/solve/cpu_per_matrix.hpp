// Per-matrix trsm for a few right-hand sides, with SIMD down the columns of the factors. Those are
// read where they lie: in a PerMatrixGetrf, or in the caller's memory, which is then the limit, and
// is fastest when read in order.
//
// A substitution goes by squares of width x width entries. Each square on the diagonal is a chain
// of dependent steps, so a few members take each step together.
#pragma once

#include <botrys/detail/teams/matrices.hpp>
#include <botrys/detail/teams/serial_team.hpp>
#include <optional>

#include "ops/lu/cpu_getrf_interleaved.hpp"
#include "ops/solve/cpu_per_matrix_factors.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class PerMatrixSolve {
  using W = Wide<T>;
  using Mask = MaskOf<Vector<T>>;
  static constexpr int w = width<T>;

 public:
  PerMatrixSolve(const SolveProblem<T>& problem, Arena& arena)
      : problem_(problem),
        n_(problem.n),
        columns_(static_cast<int>(problem.columns)),
        ld_(round_up(n_, w)),
        lu_(getrf_unless_prefactored(arena, problem)),
        size_(lu_ ? lu_->pack_size() : tuning::cpu_solves_in_step(n_ * n_ * sizeof(T))),
        lead_(lu_ ? lu_->factors().lead() : 0),
        x_(arena.take<T>(size_ * columns_ * ld_ + w)) {
    const Factors factors = problem.factors;
    const int triangles =
        int{factors.lower != TriangleKind::absent} + int{factors.upper != TriangleKind::absent};
    const int squares = triangles * (ld_ / w) * (ld_ / w + 1) / 2;
    lines_ =
        ceil_div<Index>(n_ * n_ * sizeof(T), squares * line_bytes) + (problem.batch.only ? 2 : 0);
  }

  int items_in_step() const { return size_; }

  void run(ItemRange items) {
    const Matrices<const T> a = problem_.a.stored;
    const auto queue = [&](Member next) { prefetch(next); };
    for_each_pack(problem_.batch, items, size_, prefetcher_, queue, [&](Index first, int count) {
      Pack pack(problem_.batch, first, count, 0);
      unsafe_ = lu_ ? lu_->prepare(pack, prefetcher_) : 0;
      for (int slot = 0; slot < count; ++slot)
        load(pack[slot], lu_ ? lu_->pivots()[{0, slot}].read_only() : problem_.pivots[pack[slot]],
             slot);
      lu_ ? getrs(Pack(count), lu_->factors().padded().read_only(), false)
          : getrs(pack, a, problem_.a.conjugated);
      pack.doubt(problem_.doubts, unsafe_);
      for_each_slot(pack.live(), [&](int slot) { store(pack[slot], slot); });
    });
  }

 private:
  BOTRYS_INLINE void prefetch(Member next) {
    if (lu_ || problem_.batch.only) {
      prefetcher_.add_members(problem_.b, next, size_, n_ * columns_);
      prefetcher_.add_members(problem_.x, next, size_, n_ * columns_);
      prefetcher_.add_members(problem_.pivots, next, size_, n_);
    }
    if (lu_) return lu_->prefetch(prefetcher_, next);
    // Both triangles, since one alone would come slower.
    prefetcher_.add_members(problem_.a.stored, next, size_, n_ * n_);
  }

  BOTRYS_INLINE void getrs(const Pack& pack, const Matrices<const T>& a, bool conjugated) {
    const Factors factors = problem_.factors;
    if (factors.lower != TriangleKind::absent) trsm<true>(pack, a, factors.lower, conjugated);
    if (factors.upper != TriangleKind::absent) {
      trsm<false>(pack, factors.hermitian ? a.transposed() : a, factors.upper,
                  conjugated != factors.hermitian);
    }
  }

  /// With its padding.
  BOTRYS_INLINE T* unknowns(int slot, int column) const {
    return x_ + (slot * columns_ + column) * ld_;
  }

  BOTRYS_INLINE void load(Member member, Matrix<const int> pivots, int slot) {
    const int n = n_;
    const bool now = !problem_.factors.pivots_last;
    for (int c = 0; c < columns_; ++c) {
      const Matrix<const T> b = problem_.b[member].from(0, c);
      T* x = unknowns(slot, c) + lead_;
      if (lead_ > 0) store_wide(x - lead_, W{}, w);
      for (int i = 0; i < n; i += w)
        store_wide(x + i, load_wide(&b(i, 0), b.row_stride == 1 ? smaller(w, n - i) : 0), w);
      for (int i = 0; b.row_stride != 1 && i < n; ++i) x[i] = b(i, 0);
      for (int k = 0; pivots.data != nullptr && k < n; ++k) {
        const unsigned row = static_cast<unsigned>(pivots(k, 0)) - 1;
        if (row >= static_cast<unsigned>(n)) {
          unsafe_ |= Slots{1} << slot;
        } else if (now) {
          swap_values(x[k], x[row]);
        }
      }
    }
  }

  BOTRYS_INLINE void store(Member member, int slot) const {
    const int n = n_;
    for (int c = 0; c < columns_; ++c) {
      T* x = unknowns(slot, c) + lead_;
      if (!is_finite(x[problem_.factors.last_unknown(n)])) {
        problem_.doubts.raise(member, c);
        continue;
      }
      for (int k = n - 1; problem_.factors.pivots_last && k >= 0; --k)
        swap_values(x[k], x[problem_.pivots[member](k, 0) - 1]);
      const Matrix<T> to = problem_.x[member].from(0, c);
      for (int i = 0; to.row_stride == 1 && i < n; i += w)
        store_wide(to.data + i, load_wide(x + i, w), smaller(w, n - i));
      for (int i = 0; to.row_stride != 1 && i < n; ++i) to(i, 0) = x[i];
    }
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
  void trsm(const Pack& pack, const Matrices<const T>& a, TriangleKind kind, bool conjugated) {
    const bool by_rows = a.row_stride != 1, unit = kind == TriangleKind::unit;
    const auto step = by_rows ? (unit ? &PerMatrixSolve::solve_rows<Lower, true, true>
                                      : &PerMatrixSolve::solve_rows<Lower, true, false>)
                              : (unit ? &PerMatrixSolve::solve_rows<Lower, false, true>
                                      : &PerMatrixSolve::solve_rows<Lower, false, false>);
    for (int i = 0; i < n_; i += w) (this->*step)(pack, a, Lower ? i : ld_ - w - i, conjugated);
  }

  /// Finds the unknowns from `row` on, one vector of them, for each member and right-hand side.
  template <bool Lower, bool ByRows, bool Unit>
  void solve_rows(const Pack& pack, const Matrices<const T>& a, int row, bool conjugated) {
    const int n = n_ + lead_, tall = smaller(w, n - row), nrhs = columns_, ld = ld_;
    const Index stride = ByRows ? a.row_stride : a.column_stride;
    // A product with padding would lose the sign of a complex zero.
    const auto first_in = [&](int j) BOTRYS_INLINED { return is_complex<T> && j == 0 ? lead_ : 0; };
    for (int slot = 0; slot < pack.count(); ++slot) {
      const Matrix<const T> triangle = a[pack[slot]];
      T* const x = unknowns(slot, 0);
      W sum = load_wide(x + row, w), columns[w];  // of the first column of B
      for (int j = Lower ? 0 : ld - w; j != row; j += Lower ? w : -w) {
        prefetcher_.step(lines_);
        const int wide = Lower ? w : smaller(w, n - j);
        load_square<ByRows>(
            &triangle(row, j), stride, Lower ? tall : w, wide, conjugated, [](int) { return ~0U; },
            columns);
        const auto less_known = [&](W rest, const T* known) BOTRYS_INLINED {
          BOTRYS_UNROLL for (int step = 0; step < w; ++step) {
            const int t = Lower ? step : w - 1 - step;
            if (t >= first_in(j) && t < wide)
              rest = subtract_product(rest, columns[t], convert<W>(known[t]));
          }
          return rest;
        };
        sum = less_known(sum, x + j);
        BOTRYS_ROLLED for (T* other = x + ld; other < x + nrhs * ld; other += ld) {
          store_wide(other + row, less_known(load_wide(other + row, w), other + j), w);
        }
      }
      prefetcher_.step(lines_);
      load_square<ByRows>(
          &triangle(row, row), stride, tall, tall, conjugated,
          [](int t) BOTRYS_INLINED {
            return Lower == ByRows ? first_entries<T>(t + !Unit) : ~first_entries<T>(t + Unit);
          },
          columns);
      const W inverse = Unit ? W{} : invert(columns, tall, slot);
      BOTRYS_ROLLED for (int c = 0; c < nrhs; ++c) {
        T* const own = x + c * ld + row;
        if (c > 0) sum = load_wide(own, w);
        store_wide(own, solve_square<Lower, Unit>(columns, inverse, sum, first_in(row), tall), w);
      }
    }
  }

  /// The reciprocals of a square's diagonal.
  BOTRYS_INLINE W invert(const W (&columns)[w], int size, int slot) {
    W diagonal = from_real<W>(splat<Vector<T>>(1));
    BOTRYS_UNROLL for (int t = 0; t < w; ++t) {
      if (t < size) diagonal = select(lane_numbers<Mask>() == t, columns[t], diagonal);
    }
    PivotRange<Wide<T>> range;
    const W inverse = invert_diagonal<T>(diagonal, problem_.factors.hermitian, range);
    unsafe_ |= Slots{range.unsafe_lanes() != 0} << slot;
    return inverse;
  }

  template <bool Lower, bool Unit>
  static BOTRYS_INLINE W solve_square(const W (&columns)[w], W inverse, W sum, int first,
                                      int size) {
    const Mask rows = lane_numbers<Mask>();
    BOTRYS_UNROLL for (int step = 0; step < w - 1; ++step) {
      const int t = Lower ? step : w - 1 - step;
      if (t < first || t + Lower >= size) continue;
      const W unknown = convert<W>(lane(Unit ? sum : sum * inverse, t));
      sum = select(Lower ? rows > t : rows < t, subtract_product(sum, columns[t], unknown), sum);
    }
    return Unit ? sum : sum * inverse;
  }

  const SolveProblem<T>& problem_;
  int n_, columns_, ld_;
  std::optional<PerMatrixGetrf<T>> lu_;
  int size_;
  int lead_;  ///< The padding before the factors, and before each x.
  T* x_;

  Index lines_;  ///< To prefetch with each square.
  Slots unsafe_ = 0;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

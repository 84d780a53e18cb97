// Interleaved gbtrs, on C SIMD vectors of right-hand sides at once. A periodic system has its
// unknowns in the folded order.
#pragma once

#include "ops/band/narrow_gbtrs.hpp"

#include "ops/band/cpu_gbtrf.hpp"

namespace botrys::detail::cpu {

template <class T, int C>
class InterleavedGbtrs {
  using W = Wide<T>;

 public:
  InterleavedGbtrs(Arena& arena, const BandSolveProblem<T>& problem, const Matrices<const T>& b,
                   const Matrices<T>& x)
      : shape_(problem.shape),
        transposed_(problem.transposed_factors()),
        conjugated_(transposed_ && problem.a.conjugated),
        front_(shape_.folded ? ceil_div(shape_.n, 2) : shape_.n),
        y_(arena.take<W>(Index{shape_.n} * C)),
        b_(halves(arena, b)),
        x_(halves(arena, x)) {}

  void prefetch(Prefetcher& prefetcher, const T* b, const T* x) const {
    b_.whole.prefetch(prefetcher, b, C * width<T>);
    x_.whole.prefetch(prefetcher, x, C * width<T>);
  }

  /// Solves the first column of each slot, and returns the slots in which that cannot be trusted.
  template <class F, class Int>
  Slots solve(Matrices<const T> b, const Pack& pack, Matrix<F> storage, Matrix<Int> pivots,
              Prefetcher& prefetcher) const {
    b_.front.load(b, pack, y_);
    b.data += front_ * b.row_stride;
    if (front_ < shape_.n) b_.back.load(b, pack, back_start());
    conjugate_all();
    const unsigned unsafe = substitute(storage, pivots, prefetcher);
    conjugate_all();
    Slots failed = 0;
    for (int c = 0; c < pack.groups<T>(); ++c) {
      // Through zeros too, a band passes what is not finite on to the unknown that is found last.
      Vector<T> largest = largest_part(y_[c]);
      for (int j = 1; (transposed_ || shape_.reach() == 0) && j < shape_.n; ++j)
        largest = larger_size(largest, largest_part(y_[j * C + c]));
      failed |= Slots{unsafe | lane_bits(!is_finite(largest))} << (c * width<T>);
    }
    return failed & pack.live();
  }

  /// Solves and stores all columns of the pack's members, but for those that it doubts.
  template <class F, class Int>
  void solve_each_column(const BandSolveProblem<T>& problem, Pack& pack, Matrix<F> storage,
                         Matrix<Int> pivots, Prefetcher& prefetcher) const {
    for (Index j = 0; j < problem.columns && pack.live() != 0; ++j) {
      const Slots failed = solve(problem.b.from_column(j), pack, storage, pivots, prefetcher);
      pack.store_column(problem.doubts, j, failed, [&] { store(pack, problem.x.from_column(j)); });
    }
  }

  void store(const Pack& pack, Matrices<T> x) const {
    x_.front.store(y_, pack, x);
    x.data += front_ * x.row_stride;
    if (front_ < shape_.n) x_.back.store(back_start(), pack, x);
  }

 private:
  /// Folding takes the back half of the unknowns in reverse, between those of the front half.
  struct Halves {
    InterleavedLoader<T> front, back, whole;
  };

  template <class U>
  Halves halves(Arena& arena, const Matrices<U>& operand) const {
    return {{arena, operand, front_, 1, {shape_.folded ? 2 * C : C, 0, 1}},
            {arena, operand, shape_.n - front_, 1, {-2 * C, 0, 1}},
            {arena, operand, shape_.n, 1, {C, 0, 1}}};
  }

  W* back_start() const { return y_ + shape_.position(front_) * C; }

  /// A^H x = b is A^T conj(x) = conj(b).
  void conjugate_all() const {
    for (int e = 0; is_complex<T> && conjugated_ && e < shape_.n * C; ++e) y_[e] = conjugate(y_[e]);
  }

  template <class F, class Int>
  [[gnu::flatten]] unsigned substitute(Matrix<F> storage, Matrix<Int> pivots,
                                       Prefetcher& prefetcher) const {
    ByReciprocal<T> by;
    const auto progress = [&]() BOTRYS_INLINED { prefetcher.step(lines_for<T>(C)); };
    const auto y = [lanes = y_](int position, int c)
                       BOTRYS_INLINED -> W& { return lanes[position * C + c]; };
    if (transposed_) {
      gbtrs_transposed<C>(shape_, storage, pivots, y, by);
    } else if (C == 1 && shape_.below == 1 && shape_.above == 1) {
      if constexpr (C == 1) substitute_narrow<1>(storage, pivots, by, progress);
    } else {
      gbtrs<C>(shape_, storage, pivots, y, by, progress);
    }
    return by.range.unsafe_lanes();
  }

  /// With one group, each step waits for the one before, so what it needs stays in registers.
  template <int K, class F, class Int, class Progress>
  BOTRYS_INLINE void substitute_narrow(Matrix<F> storage, Matrix<Int> pivots, ByReciprocal<T>& by,
                                       Progress progress) const {
    const int n = shape_.n;
    W* y = y_;
    const Matrix<F> a = shape_.square(storage);
    NarrowSubstitution<K, W, Int> substitution;
    for (int j = -K; j < n; ++j) {
      const W finished =
          substitution.forward(substitution.down(shape_, a, pivots, j), j + K < n ? y[j + K] : W{});
      if (j >= 0) y[j] = finished;
    }
    for (int j = n - 1; j >= 0; --j) {
      progress();
      y[j] = substitution.backward(substitution.up(shape_, a, j), y[j], by(a(j, j)));
    }
  }

  BandShape shape_;
  bool transposed_, conjugated_;
  int front_;
  W* y_;
  Halves b_, x_;
};

}  // namespace botrys::detail::cpu

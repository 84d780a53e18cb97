// trsm by precomputed factors, `Class.width` columns of B at a time. A block keeps only one
// panel of the factors on chip, so a multiprocessor holds enough blocks to hide the trips to
// memory.
#pragma once

#include <botrys/detail/gpu/division.hpp>

#include "backends/gpu/shared_trsm.hpp"
#include "ops/solve/problem.hpp"

namespace botrys::detail::gpu {

/// To a substitution, it is a SharedMatrix of one panel.
template <class T, tuning::GpuStreamClass Class>
class StreamedSolve {
 public:
  using Scalar = T;
  static constexpr int size = tile_size, width = Class.width, ld = shared_ld<T>(size + width);
  static constexpr int threads = Class.warps * warp_size, blocks = Class.blocks;

  struct alignas(16) Records {
    T inverses[tile_size];
  };

  const int n, side, thread;
  Records* const records;

  static std::size_t bytes(int n) {
    return sizeof(Records) + round_up(n, tile_size) * (ld * sizeof(T) + sizeof(int));
  }

  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Index item) {
    if (const Member member = problem.batch.member(item, 0)) StreamedSolve(problem, member).solve();
  }

  static BOTRYS_DEVICE void sync() { threads == warp_size ? sync_warp() : __syncthreads(); }

  BOTRYS_DEVICE T& operator()(int i, int j) const {
    return reinterpret_cast<T*>(records + 1)[i * ld + j];
  }

  /// Brings in what a triangle has of the panel at k. Each thread keeps to one column.
  template <bool Lower>
  BOTRYS_DEVICE int panel_at(int k) {
    constexpr int step = threads / tile_size;
    const Factors factors = problem_.factors;
    const bool hermitian = !Lower && factors.hermitian;
    const bool unit = (Lower ? factors.lower : factors.upper) == TriangleKind::unit;
    const Matrix<const T> a = hermitian ? a_.transposed() : a_;
    const bool by_rows = llabs(a.column_stride) <= llabs(a.row_stride);
    const int c = by_rows ? thread % tile_size : thread / step, j = k + c;
    const int top = (Lower ? k : 0) + (by_rows ? thread / tile_size : thread % step);
    const int bottom = Lower ? side : k + tile_size;
    const LineSpan span = j < n ? LineSpan::of({Lower, !unit, !Lower}, false, j, n) : LineSpan{};
    const T* far = &a(top, j);
    BOTRYS_UNROLL_BY_4 for (int i = top; i < bottom; i += step, far += step * a.row_stride) {
      i >= span.begin&& i < span.end ? start_copy(&(*this)(i, c), far) : void((*this)(i, c) = T{});
    }
    finish_own_copies();
    if (is_complex<T> && problem_.a.conjugated != hermitian) {
      for (int i = top; i < bottom; i += step) (*this)(i, c) = conjugate((*this)(i, c));
    }
    if (!unit && (j - top) % step == 0) {  // this thread brought the diagonal entry
      const T stored = (*this)(j, c),
              entry = factors.hermitian ? from_real<T>(real_part(stored)) : stored;
      in_range_ &= j >= n || in_safe_range(detail::size(entry));
      records->inverses[c] = j < n ? reciprocal_in_range(entry) : T{};
    }
    sync();
    return 0;
  }

 private:
  BOTRYS_DEVICE StreamedSolve(const SolveProblem<T>& problem, Member member)
      : n(problem.n),
        side(round_up(n, tile_size)),
        thread(threadIdx.x),
        records(reinterpret_cast<Records*>(shared_memory())),
        problem_(problem),
        member_(member),
        a_(problem.a.stored[member]) {}

  BOTRYS_DEVICE T& y(int i, int c) const { return (*this)(i, size + c); }
  BOTRYS_DEVICE int* order() const { return reinterpret_cast<int*>(&(*this)(side, 0)); }

  BOTRYS_DEVICE void solve() {
    const Factors factors = problem_.factors;
    order_rows();
    const Index all = width == 1 ? 1 : problem_.columns;
    BOTRYS_ROLLED for (Index first = 0; first < all; first += width) {
      const int columns = static_cast<int>(smaller<Index>(width, all - first));
      const Matrix<const T> b = problem_.b[member_].from(0, first);
      each_entry(b, columns, [&](int i, int c) BOTRYS_INLINED {
        i < n ? start_copy(&y(i, c), &b(factors.pivots_last ? i : order()[i], c))
              : void(y(i, c) = T{});
      });
      trsm<true>(*this, factors.lower, columns);
      trsm<false>(*this, factors.upper, columns);
      if (__syncthreads_and(in_range_) ==
          0) {  // which shows in the first columns, before X is touched
        if (thread == 0) problem_.doubts.raise(member_);
        return;
      }
      const int lane = thread % warp_size;
      const unsigned failed =
          lanes_where(lane < columns && !is_finite(y(factors.last_unknown(n), lane)));
      if (thread < columns && (failed >> thread & 1) != 0)
        problem_.doubts.raise(member_, first + thread);
      const Matrix<T> x = problem_.x[member_].from(0, first);
      each_entry(x, columns, [&](int i, int c) BOTRYS_INLINED {
        if (i < n && (failed >> c & 1) == 0) x(factors.pivots_last ? order()[i] : i, c) = y(i, c);
      });
      sync();
    }
    if (thread == 0) report(problem_.info, member_, status::success);
  }

  /// The pivots wait in the panel's place while one thread applies them.
  BOTRYS_DEVICE void order_rows() {
    const Matrix<const int> pivots = problem_.pivots[member_];
    int* const rows = reinterpret_cast<int*>(&(*this)(0, 0));
    BOTRYS_ROLLED for (int i = thread; i < n; i += threads) {
      order()[i] = i;
      const unsigned row = pivots.data != nullptr ? pivots(i, 0) - 1U : 0;
      in_range_ &= row < static_cast<unsigned>(n);
      rows[i] = in_range_ ? static_cast<int>(row) : 0;
    }
    sync();
    if (pivots.data == nullptr) return;
    BOTRYS_UNROLL_BY_4 for (int k = 0; k < (thread == 0 ? n : 0); ++k) {
      swap_values(order()[k], order()[rows[k]]);
    }
    sync();
  }

  /// Calls f(row, column), with neighbouring threads along the denser axis of `like`.
  template <class U, class F>
  BOTRYS_DEVICE void each_entry(Matrix<U> like, int columns, F f) const {
    constexpr int down = threads / width;
    const bool by_rows = llabs(like.column_stride) <= llabs(like.row_stride);
    const int c = by_rows ? thread % width : thread / down;
    if (c >= columns) return;
    BOTRYS_UNROLL_BY_4 for (int i = by_rows ? thread / width : thread % down; i < side; i += down) {
      f(i, c);
    }
  }

  const SolveProblem<T>& problem_;
  Member member_;
  Matrix<const T> a_;
  bool in_range_ = true;  ///< As far as this thread has seen.
};

/// Takes the first class, from the I-th on, that the columns fill and the device has room for.
template <std::size_t I = 0, class T>
void run_streamed(const Target& target, const SolveProblem<T>& problem) {
  constexpr auto classes = tuning::gpu_stream_classes<T>();
  using Kernel = StreamedSolve<T, classes[I]>;
  const std::size_t bytes = Kernel::bytes(problem.n);
  if constexpr (I + 1 < classes.size()) {
    const bool fits = bytes <= target.device.shared_bytes;
    if (problem.columns < classes[I].least || (!fits && classes[I + 1].width > 1))
      return run_streamed<I + 1>(target, problem);
  }
  launch<Kernel>(target, problem, {problem.batch.items(), bytes});
}

}  // namespace botrys::detail::gpu

// One column of B by factors that are given. Each entry is used once, so a warp keeps only one
// panel of them on chip, and a multiprocessor holds enough warps to hide the trips to memory.
#pragma once

#include <botrys/algorithms/team_solve.hpp>

#include <botrys/gpu/division.hpp>
#include "gpu/blocked/sweeps.hpp"

namespace botrys::detail::gpu {

/// To a sweep, it is a Sheet of one panel.
template <class T>
class StreamedSolve {
 public:
  using Scalar = T;
  static constexpr int size = tile_size, width = 1, threads = warp_size,
                       blocks = sizeof(T) < 16 ? 20 : 10;
  static constexpr int pitch = size + 16 / sizeof(T);

  struct alignas(16) Notes {
    T inverses[tile_size];
  };

  const int n, side, thread;
  Notes* const notes;

  static std::size_t bytes(int n) {
    return sizeof(Notes) + round_up(n, tile_size) * (pitch * sizeof(T) + sizeof(int));
  }

  static BOTRYS_DEVICE void run(const SolveProblem<T>& problem, Index job) {
    if (const Member member = problem.batch.member(job, 0))
      StreamedSolve(problem, member).solve(job);
  }

  static BOTRYS_DEVICE void sync() { sync_warp(); }

  BOTRYS_DEVICE T& operator()(int i, int j) const {
    return reinterpret_cast<T*>(notes + 1)[i * pitch + j];
  }

  /// Brings in what a triangle has of the panel at k. Each lane keeps to one column.
  template <bool Lower>
  BOTRYS_DEVICE int panel_at(int k) {
    const Factors factors = problem_.factors;
    const bool mirrored = !Lower && factors.mirrored;
    const bool unit = (Lower ? factors.lower : factors.upper) == Sweep::unit;
    const Matrix<const T> a = mirrored ? a_.transposed() : a_;
    const bool by_rows = llabs(a.column_stride) <= llabs(a.row_stride);
    const int c = by_rows ? thread % tile_size : thread / 4, j = k + c;
    const int top = (Lower ? k : 0) + (by_rows ? thread / tile_size : thread % 4);
    const int bottom = Lower ? side : k + tile_size;
    const LineSpan span = j < n ? LineSpan::of({Lower, !unit, !Lower}, false, j, n) : LineSpan{};
    const T* far = &a(top, j);
    sync_warp();
    BOTRYS_UNROLL_BY_4 for (int i = top; i < bottom; i += 4, far += 4 * a.row_stride) {
      i >= span.begin&& i < span.end ? start_copy(&(*this)(i, c), far) : void((*this)(i, c) = T{});
    }
    finish_own_copies();
    if (is_complex<T> && problem_.a.conjugated != mirrored) {
      for (int i = top; i < bottom; i += 4) (*this)(i, c) = conjugate((*this)(i, c));
    }
    sync_warp();
    if (!unit) {
      const T stored = (*this)(j, c),
              entry = factors.mirrored ? from_real<T>(real_part(stored)) : stored;
      ordinary_ &= j >= n || is_ordinary(detail::size(entry));
      if (top % 4 == 0) notes->inverses[c] = j < n ? ordinary_reciprocal(entry) : T{};
      sync_warp();
    }
    return 0;
  }

 private:
  BOTRYS_DEVICE StreamedSolve(const SolveProblem<T>& problem, Member member)
      : n(problem.n),
        side(round_up(n, tile_size)),
        thread(threadIdx.x),
        notes(reinterpret_cast<Notes*>(shared_memory())),
        problem_(problem),
        member_(member),
        a_(problem.a.stored[member]) {}

  BOTRYS_DEVICE T& x(int i) const { return (*this)(i, size); }
  BOTRYS_DEVICE int* indices() const { return reinterpret_cast<int*>(&(*this)(side, 0)); }

  BOTRYS_DEVICE void solve(Index job) {
    const auto team = LaneTeam<warp_size>::in_step(thread);
    const Factors factors = problem_.factors;
    const Matrix<const int> pivots = problem_.pivots[member_];
    const bool pivoted = pivots.data != nullptr;
    team.each(side, [&](int i) BOTRYS_LAMBDA {
      x(i) = i < n ? problem_.b[member_](i, 0) : T{};
      const unsigned row = pivoted && i < n ? pivots(i, 0) - 1U : 0;
      ordinary_ &= row < static_cast<unsigned>(n);
      indices()[i] = ordinary_ ? static_cast<int>(row) : 0;
    });
    const auto exchange = [&](bool backwards) BOTRYS_LAMBDA {
      once(team, [&]() BOTRYS_LAMBDA {
        BOTRYS_UNROLL_BY_4 for (int step = 0; step < n; ++step) {
          const int k = backwards ? n - 1 - step : step;
          exchange_values(x(k), x(indices()[k]));
        }
      });
    };
    if (pivoted && !factors.pivots_last) exchange(false);
    sweep<true>(*this, factors.lower, 1);
    sweep<false>(*this, factors.upper, 1);
    if (lanes_where(!ordinary_ || !is_finite(x(factors.last_unknown(n)))) != 0) {
      sync_warp();
      return solve_carefully(problem_, job, indices(), {&x(0), pitch, 1});
    }
    sync_warp();
    if (pivoted && factors.pivots_last) exchange(true);
    team.each(n, [&](int i) BOTRYS_LAMBDA { problem_.x[member_](i, 0) = x(i); });
    if (thread == 0) report(problem_.info, member_, status::success);
  }

  static __device__ __attribute__((noinline)) void solve_carefully(SolveProblem<T> problem,
                                                                   Index job, int* order,
                                                                   Matrix<T> y) {
    solve_where_given(LaneTeam<warp_size>::in_step(threadIdx.x), problem, job, order, y);
  }

  const SolveProblem<T>& problem_;
  Member member_;
  Matrix<const T> a_;
  bool ordinary_ = true;  ///< As far as this lane has seen.
};

}  // namespace botrys::detail::gpu

// Interleaved geqrf and gelsy: the team algorithms, with one matrix in each SIMD lane.
#pragma once

#include "backends/cpu/interleaved_loader.hpp"
#include "ops/qr/problem.hpp"

#include <botrys/detail/qr/gelsy.hpp>

namespace botrys::detail::cpu {

template <class T>
class InterleavedQr {
  using W = Wide<T>;
  static constexpr int w = width<T>;

 public:
  InterleavedQr(const QrProblem<T>& problem, Arena& arena)
      : problem_(problem),
        q_layout_{1, problem.rows | 1, (problem.rows | 1) * larger(problem.columns, problem.inner)},
        r_layout_{problem.columns, 1, problem.inner * problem.columns},
        size_(pack_size<T>(sizeof(T) * (q_layout_.group_stride + r_layout_.group_stride),
                           problem.a.interleaved())),
        q_(arena.take<W>(size_ / w * q_layout_.group_stride)),
        r_(arena.take<W>(size_ / w * r_layout_.group_stride)),
        taus_(arena.take<W>(problem.rows)),
        a_loader_(arena, problem.a, problem.rows, problem.columns, q_layout_),
        q_loader_(arena, problem.q, problem.rows, problem.inner, q_layout_),
        r_loader_(arena, problem.r, problem.inner, problem.columns, r_layout_) {}

  int items_in_step() const { return size_; }

  void run(ItemRange items) {
    const auto queue = [&](Member next) {
      a_loader_.prefetch(prefetcher_, problem_.a[next].data, size_);
      q_loader_.prefetch(prefetcher_, problem_.q[next].data, size_);
      r_loader_.prefetch(prefetcher_, problem_.r[next].data, size_);
    };
    for_each_pack(problem_.batch, items, size_, prefetcher_, queue, [&](Index first, int count) {
      a_loader_.load(problem_.a, Pack(problem_.batch, first, count, 0), q_);
      for (int g = 0; g * w < count; ++g) factor(g);
      for_each_sharer(problem_.batch, first, count, [&](const Pack& pack) {
        q_loader_.store(q_, pack, problem_.q);
        r_loader_.store(r_, pack, problem_.r);
      });
    });
  }

 private:
  [[gnu::flatten]] void factor(int g) {
    qr_in_place(PrefetchingTeam{{}, prefetcher_, lines_for<T>(problem_.rows / 2 + 1)},
                Matrix<W>{q_ + g * q_layout_.group_stride, 1, q_layout_.column_stride},
                Matrix<W>{r_ + g * r_layout_.group_stride, problem_.columns, 1}, problem_.rows,
                problem_.columns, problem_.inner, taus_);
  }

  const QrProblem<T>& problem_;
  InterleavedLayout q_layout_, r_layout_;
  int size_;
  W *q_, *r_, *taus_;
  InterleavedLoader<T> a_loader_, q_loader_, r_loader_;
  Prefetcher prefetcher_;
};

template <class T>
class InterleavedLeastSquares {
  using W = Wide<T>;
  static constexpr int w = width<T>;

 public:
  InterleavedLeastSquares(const LeastSquaresProblem<T>& problem, Arena& arena)
      : problem_(problem),
        solver_(problem.rows, problem.unknowns, 1, arena),
        a_(arena, problem.a, problem.rows, problem.unknowns,
           {1, static_cast<int>(solver_.a().column_stride), 0}),
        b_(arena, problem.b, problem.rows, 1, {1, 1, 0}),
        x_(arena, problem.x, problem.unknowns, 1, {1, 1, 0}) {}

  static int items_in_step() { return w; }

  void run(ItemRange items) {
    const auto queue = [&](Member next) { a_.prefetch(prefetcher_, problem_.a[next].data, w); };
    for_each_pack(problem_.batch, items, w, prefetcher_, queue, [&](Index first, int count) {
      decompose(Pack(problem_.batch, first, count, 0));
      for_each_sharer(problem_.batch, first, count, [&](const Pack& pack) { solve(pack); });
    });
  }

 private:
  [[gnu::flatten]] void decompose(const Pack& pack) {
    solver_.decompose(PrefetchingTeam{{}, prefetcher_, lines_for<T>(problem_.rows / 8 + 1)},
                      problem_.cutoff, [&] { a_.load(problem_.a, pack, solver_.a().data); });
  }

  [[gnu::flatten]] void solve(const Pack& pack) const {
    const Matrix<W> y = solver_.y();

    const bool has_residuals = problem_.residuals.data != nullptr;
    unsigned bad_a = lane_bits(!solver_.a_is_finite()), bad_b = 0, overflowed = 0;
    for (Index j = 0; j < problem_.columns; ++j) {
      b_.load(problem_.b.from_column(j), pack, y.data);

      RealOf<W> residual{};
      solver_.solve(SerialTeam{}, 1, {has_residuals ? &residual : nullptr, 1, 1});
      for_each_slot(has_residuals ? pack.live() : 0,
                    [&](int slot) { problem_.residuals[pack[slot]](j, 0) = residual[slot]; });
      const auto largest = largest_size(SerialTeam{}, problem_.unknowns, 1,
                                        [&](Index i, Index) { return largest_part(y(i, 0)); });
      bad_b |= lane_bits(!solver_.b_is_finite(0));
      overflowed |= lane_bits(solver_.b_is_finite(0) & !is_finite(largest));
      x_.store(y.data, pack, problem_.x.from_column(j));
    }
    pack.report_success(problem_.info);
    const auto ranks = solver_.rank();
    for_each_slot(problem_.rank.data == nullptr ? 0 : pack.live(), [&](int slot) {
      report(problem_.rank, pack[slot], static_cast<int>(ranks[slot]));
    });
    for_each_slot(pack.live() & (bad_a | bad_b | overflowed), [&](int slot) {
      const auto has = [&](unsigned lanes) { return (lanes >> slot & 1) != 0; };
      const int outcome = has(bad_a)        ? status::not_finite
                          : has(overflowed) ? status::overflow
                                            : status::success;
      finalize_least_squares(SerialTeam{}, problem_, pack[slot], outcome, !has(bad_b),
                             static_cast<int>(ranks[slot]));
    });
  }

  const LeastSquaresProblem<T>& problem_;
  LeastSquares<W> solver_;
  InterleavedLoader<T> a_, b_, x_;
  Prefetcher prefetcher_;
};

}  // namespace botrys::detail::cpu

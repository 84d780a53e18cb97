// geqrf and gelsy on one matrix after another: the team algorithms, on a copy that is stored
// by rows, with one column in each SIMD lane.
#pragma once

#include <botrys/detail/qr/gelsy.hpp>

#include "backends/cpu/copies.hpp"
#include "backends/cpu/cpu.hpp"
#include "ops/qr/problem.hpp"

namespace botrys::detail::cpu {

/// As OneColumn, for `count` of them.
template <class Count>
struct NeighbouringColumns {
  Count count;

  template <class T>
  BOTRYS_INLINE Wide<T> load(const T* entry) const {
    return load_wide(entry, count);
  }

  template <class T>
  BOTRYS_INLINE void store(T* entry, Wide<T> value) const {
    store_wide(entry, value, count);
  }
};

struct SimdAlongRows : SerialTeam {
  static constexpr bool takes_columns_together = true;

  /// The first piece ends where the vectors of the first row are aligned.
  template <class T, class F>
  BOTRYS_INLINE void each_column(Matrix<T> a, int columns, F f) const {
    constexpr int w = width<T>;
    if (columns == 1) return f(0, OneColumn{});
    const auto skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(a.data) / sizeof(T) % w);
    BOTRYS_ROLLED for (int j = columns > w ? -skew : 0; j < columns; j += w) {
      const int first = larger(j, 0), count = smaller(j + w, columns) - first;
      count == w ? f(first, NeighbouringColumns<std::integral_constant<int, w>>{})
                 : f(first, NeighbouringColumns<int>{count});
    }
  }
};

template <class T>
class PerMatrixQr {
 public:
  PerMatrixQr(const QrProblem<T>& problem, Arena& arena)
      : problem_(problem),
        ld_((ceil_div(larger(problem.columns, problem.inner), width<T>) | 1) * width<T>),
        q_{arena.take<T>(problem.rows * ld_), ld_, 1},
        r_{arena.take<T>(problem.inner * ld_), ld_, 1},
        taus_(arena.take<T>(problem.rows)) {}

  static int items_in_step() { return 1; }

  [[gnu::flatten]] void run(ItemRange items) const {
    const QrProblem<T>& p = problem_;
    for (Index item = items.begin; item < items.end; ++item) {
      copy(p.a[p.batch.source(item)], q_, p.rows, p.columns);
      qr_in_place(SimdAlongRows{}, q_, r_, p.rows, p.columns, p.inner, taus_);
      for_each_member(p.batch, item, [&](Member member) {
        copy(q_.read_only(), p.q[member], p.rows, p.inner);
        copy(r_.read_only(), p.r[member], p.inner, p.columns);
      });
    }
  }

 private:
  const QrProblem<T>& problem_;
  Index ld_;
  Matrix<T> q_, r_;
  T* taus_;
};

template <class T>
class PerMatrixLeastSquares {
 public:
  PerMatrixLeastSquares(const LeastSquaresProblem<T>& problem, Arena& arena)
      : problem_(problem),
        block_(least_squares_width(problem.columns)),
        memory_(
            arena.take<std::byte>(LeastSquares<T>::bytes(problem.rows, problem.unknowns, block_))) {
  }

  static int items_in_step() { return 1; }

  [[gnu::flatten]] void run(ItemRange items) const {
    for (Index item = items.begin; item < items.end; ++item)
      least_squares_item(SimdAlongRows{}, problem_, item, block_, memory_);
  }

 private:
  const LeastSquaresProblem<T>& problem_;
  int block_;  ///< Of the columns of B.
  std::byte* memory_;
};

}  // namespace botrys::detail::cpu

// transpose on matrices where they lie: one after another, by squares of vectors, or else
// entry by entry.
#pragma once

#include <algorithm>
#include <botrys/detail/core/arena.hpp>

#include "backends/cpu/copies.hpp"
#include "backends/cpu/pack.hpp"
#include "ops/gemm/problem.hpp"

namespace botrys::detail::cpu {

template <class T>
class PerMatrixTranspose {
 public:
  PerMatrixTranspose(const GemmProblem<T>& problem, Arena& /*arena*/)
      : problem_(oriented(problem)) {}

  int items_in_step() const { return 1; }

  void run(ItemRange items) const {
    const Batch batch = problem_.batch;
    const bool conjugated = problem_.conjugate_a;
    const Matrices<const T> a = problem_.a;
    const Matrices<T> c = problem_.c;
    const int rows = static_cast<int>(problem_.rows), columns = static_cast<int>(problem_.columns);
    if (rows * columns <= few_entries) return by_entries(items, a, c, rows, columns);
    const Index steps = Index{rows} * ceil_div(columns, width<T>) * parts<T>;
    Stream ahead_in_a(a, steps), ahead_in_c(c, steps);
    for (Index item = items.begin; item < items.end; ++item) {
      const Member member = batch.member(item, 0);
      ahead_in_a.start(a[member].data);
      ahead_in_c.start(c[member].data);
      copy_to_rows(a[member], c[member], rows, columns, conjugated, [&]() BOTRYS_INLINED {
        for (int part = 0; part < parts<T>; ++part) {
          ahead_in_a.step();
          ahead_in_c.step();
        }
      });
    }
  }

 private:
  /// So few that a whole square of vectors would cost more than moving them one by one.
  static constexpr int few_entries = 36;

  void by_entries(ItemRange items, Matrices<const T> a, Matrices<T> c, int rows,
                  int columns) const {
    const Batch batch = problem_.batch;
    const bool conjugated = problem_.conjugate_a;
    Index from[few_entries], to[few_entries];
    for (int e = 0; e < rows * columns; ++e) {
      from[e] = e / columns * a.row_stride + e % columns * a.column_stride;
      to[e] = e / columns * c.row_stride + e % columns;
    }
    for (Index item = items.begin; item < items.end; ++item) {
      const Member member = batch.member(item, 0);
      const T* source = a[member].data;
      T* target = c[member].data;
      BOTRYS_UNROLL_BY_4 for (int e = 0; e < rows * columns; ++e) {
        target[to[e]] = conjugate_if(conjugated, source[from[e]]);
      }
    }
  }

  GemmProblem<T> problem_;
};

/// Where both batches are interleaved, each entry is one run of memory.
template <class T>
class LayoutLeftTranspose {
 public:
  LayoutLeftTranspose(const GemmProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  int items_in_step() const { return max_pack; }

  void run(ItemRange items) const {
    const Member first = problem_.batch.member(items.begin, 0);
    const Index count = items.end - items.begin;
    const bool conjugated = problem_.conjugate_a;
    SerialTeam{}.each(problem_.rows, problem_.columns, [&](Index i, Index j) {
      const T* from = &problem_.a[first](i, j);
      std::transform(from, from + count, &problem_.c[first](i, j),
                     [=](T entry) { return conjugate_if(conjugated, entry); });
    });
  }

 private:
  const GemmProblem<T>& problem_;
};

}  // namespace botrys::detail::cpu

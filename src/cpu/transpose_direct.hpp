// Copies and transposes matrices where they lie: one after another, by squares of vectors, or else
// entry by entry.
#pragma once

#include <algorithm>
#include <botrys/core/arena.hpp>

#include "cpu/pack.hpp"

namespace botrys::detail::cpu {

/// Copies a matrix that has solid lines to one with solid rows. It calls step() for each vector.
template <class T, class Step>
BOTRYS_INLINE void copy_to_rows(Matrix<const T> from, Matrix<T> to, int rows, int columns,
                                bool conjugated, Step step) {
  constexpr int w = width<T>;
  const auto square = [&](int i, int j, int tall, int wide) BOTRYS_LAMBDA {
    Wide<T> lines[w] = {};
    const T* source = &from(i, j);
    BOTRYS_UNROLL for (int t = 0; t < w; ++t, source += from.column_stride) {
      if (t < wide) lines[t] = load_wide(source, tall);
    }
    transpose(lines);
    T* target = &to(i, j);
    BOTRYS_UNROLL for (int t = 0; t < w; ++t, target += to.row_stride) {
      if (t >= tall) continue;
      step();
      store_wide(target, conjugate_if(conjugated, lines[t]), wide);
    }
  };
  const auto piece = [&](int i, int j, int wide) BOTRYS_LAMBDA {
    step();
    store_wide(to.data + i * to.row_stride + j,
               conjugate_if(conjugated, load_wide(from.data + i * from.row_stride + j, wide)),
               wide);
  };
  const int whole = columns / w * w;
  if (from.column_stride == 1 || columns == 1) {
    for (int i = 0; i < rows; ++i) {
      BOTRYS_ROLLED for (int j = 0; j < whole; j += w) piece(i, j, w);
      if (whole < columns) piece(i, whole, columns - whole);
    }
    return;
  }
  for (int i = 0; i < rows; i += w) {
    for (int j = 0; j < columns; j += w) {
      i + w <= rows&& j < whole ? square(i, j, w, w)
                                : square(i, j, smaller(w, rows - i), smaller(w, columns - j));
    }
  }
}

template <class T>
class DirectTranspose {
 public:
  static bool suits(const GemmProblem<T>& problem) {
    return problem.copies && problem.a.has_solid_lines() && problem.c.has_solid_lines();
  }

  DirectTranspose(const GemmProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  int jobs_in_step() const { return 1; }

  void run(JobRange jobs) const {
    const Batch batch = problem_.batch;
    const bool by_rows = problem_.c.column_stride == 1, conjugated = problem_.conjugate_a;
    const auto a = by_rows ? problem_.a : problem_.a.transposed();
    const auto c = by_rows ? problem_.c : problem_.c.transposed();
    const int rows = static_cast<int>(by_rows ? problem_.rows : problem_.columns),
              columns = static_cast<int>(by_rows ? problem_.columns : problem_.rows);
    if (rows * columns <= few_entries) return by_entries(jobs, a, c, rows, columns);
    const Index steps = Index{rows} * ceil_div(columns, width<T>) * parts<T>;
    Stream ahead_in_a(a, steps), ahead_in_c(c, steps);
    for (Index job = jobs.begin; job < jobs.end; ++job) {
      const Member member = batch.member(job, 0);
      ahead_in_a.start(a[member].data);
      ahead_in_c.start(c[member].data);
      copy_to_rows(a[member], c[member], rows, columns, conjugated, [&]() BOTRYS_LAMBDA {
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

  void by_entries(JobRange jobs, Matrices<const T> a, Matrices<T> c, int rows, int columns) const {
    const Batch batch = problem_.batch;
    const bool conjugated = problem_.conjugate_a;
    Index from[few_entries], to[few_entries];
    for (int e = 0; e < rows * columns; ++e) {
      from[e] = e / columns * a.row_stride + e % columns * a.column_stride;
      to[e] = e / columns * c.row_stride + e % columns;
    }
    for (Index job = jobs.begin; job < jobs.end; ++job) {
      const Member member = batch.member(job, 0);
      const T* source = a[member].data;
      T* target = c[member].data;
      BOTRYS_UNROLL_BY_4 for (int e = 0; e < rows * columns; ++e) {
        target[to[e]] = conjugate_if(conjugated, source[from[e]]);
      }
    }
  }

  const GemmProblem<T>& problem_;
};

/// Where both batches are interleaved, each entry is one run of memory.
template <class T>
class InterleavedTranspose {
 public:
  static bool suits(const GemmProblem<T>& problem) {
    return problem.copies && problem.batch.plain() && problem.a.interleaved() &&
           problem.c.interleaved();
  }

  InterleavedTranspose(const GemmProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  int jobs_in_step() const { return max_pack; }

  void run(JobRange jobs) const {
    const Member first = problem_.batch.member(jobs.begin, 0);
    const Index count = jobs.end - jobs.begin;
    const bool conjugated = problem_.conjugate_a;
    Solo{}.each(problem_.rows, problem_.columns, [&](Index i, Index j) {
      const T* from = &problem_.a[first](i, j);
      std::transform(from, from + count, &problem_.c[first](i, j),
                     [=](T entry) { return conjugate_if(conjugated, entry); });
    });
  }

 private:
  const GemmProblem<T>& problem_;
};

}  // namespace botrys::detail::cpu

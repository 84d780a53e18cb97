// One right-hand side by one real triangle that is so small that moving it into lanes would take
// longer than solving by it. It is compiled for each size, and has no SIMD.
#pragma once

#include <botrys/algorithms/pivots.hpp>
#include <botrys/core/arena.hpp>

#include "cpu/pack.hpp"
#include "sizes.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
class TinyTriangles {
  static constexpr int largest = tuning::cpu_fixed_triangle;

 public:
  static bool suits(const SolveProblem<T>& problem) {
    const Factors factors = problem.factors;
    return !is_complex<T> && (factors.lower == Sweep::absent || factors.upper == Sweep::absent) &&
           problem.n <= largest && problem.columns == 1 && problem.batch.plain() &&
           !problem.a.interleaved();
  }

  TinyTriangles(const SolveProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  static int jobs_in_step() { return 1; }

  void run(JobRange jobs) const {
    if constexpr (!is_complex<T>) with_size<largest>(problem_.n, [&](auto n) { solve<n>(jobs); });
  }

 private:
  template <int N>
  void solve(JobRange jobs) const {
    const SolveProblem<T>& p = problem_;
    const bool unit = !p.factors.has_diagonal();
    // An upper triangle is a lower one, read backwards.
    const auto start = [&]<class U>(const Matrices<U>& operand, int columns) {
      const Matrix<U> m = operand[{0, jobs.begin}];
      return p.factors.upper == Sweep::absent
                 ? m
                 : Matrix<U>{&m(N - 1, columns - 1), -m.row_stride, -m.column_stride};
    };
    Matrix<const T> a = start(p.a.stored, N), b = start(p.b, 1);
    Matrix<T> x = start(p.x, 1);
    for (Index job = jobs.begin; job < jobs.end; ++job) {
      T y[N], low = 1, high = 1;
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
        y[i] = b(i, 0);
        BOTRYS_UNROLL for (int k = 0; k < i; ++k) y[i] = subtract_product(y[i], a(i, k), y[k]);
        if (unit) continue;
        low = smaller(low, size(a(i, i)));
        high = larger(high, size(a(i, i)));
        y[i] *= reciprocal(a(i, i));
      }
      if (is_ordinary(low) && is_ordinary(high) && is_finite(y[N - 1])) {
        BOTRYS_UNROLL for (int i = 0; i < N; ++i) x(i, 0) = y[i];
        report(p.info, {0, job}, status::success);
      } else {
        p.doubts.raise({0, job, job});
      }
      a.data += p.a.stored.inner_stride;
      b.data += p.b.inner_stride;
      x.data += p.x.inner_stride;
    }
  }

  const SolveProblem<T>& problem_;
};

}  // namespace botrys::detail::cpu

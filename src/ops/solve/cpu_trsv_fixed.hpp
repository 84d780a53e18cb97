// trsv by a real triangle that is so small that interleaving it would take
// longer than solving by it. It is compiled for each size, and has no SIMD.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include <botrys/detail/core/division.hpp>

#include "backends/cpu/pack.hpp"
#include "backends/sizes.hpp"
#include "ops/solve/problem.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
class FixedSizeTrsv {
  static constexpr int largest = tuning::cpu_fixed_triangle;

 public:
  FixedSizeTrsv(const SolveProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  static int items_in_step() { return 1; }

  void run(ItemRange items) const {
    if constexpr (!is_complex<T>) with_size<largest>(problem_.n, [&](auto n) { solve<n>(items); });
  }

 private:
  template <int N>
  void solve(ItemRange items) const {
    const SolveProblem<T>& p = problem_;
    const bool unit = !p.factors.has_diagonal();
    // An upper triangle is a lower one, read backwards.
    const auto start = [&]<class U>(const Matrices<U>& operand, int columns) {
      const Matrix<U> m = operand[{0, items.begin}];
      return p.factors.upper == TriangleKind::absent
                 ? m
                 : Matrix<U>{&m(N - 1, columns - 1), -m.row_stride, -m.column_stride};
    };
    Matrix<const T> a = start(p.a.stored, N), b = start(p.b, 1);
    Matrix<T> x = start(p.x, 1);
    for (Index item = items.begin; item < items.end; ++item) {
      T y[N], low = 1, high = 1;
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
        y[i] = b(i, 0);
        BOTRYS_UNROLL for (int k = 0; k < i; ++k) y[i] = subtract_product(y[i], a(i, k), y[k]);
        if (unit) continue;
        low = smaller(low, size(a(i, i)));
        high = larger(high, size(a(i, i)));
        y[i] *= reciprocal(a(i, i));
      }
      if (in_safe_range(low) && in_safe_range(high) && is_finite(y[N - 1])) {
        BOTRYS_UNROLL for (int i = 0; i < N; ++i) x(i, 0) = y[i];
        report(p.info, {0, item}, status::success);
      } else {
        p.doubts.raise({0, item, item});
      }
      a.data += p.a.stored.inner_stride;
      b.data += p.b.inner_stride;
      x.data += p.x.inner_stride;
    }
  }

  const SolveProblem<T>& problem_;
};

}  // namespace botrys::detail::cpu

// gemm and transpose on square matrices whose lines each fit in a vector, compiled for each size.
#pragma once

#include <botrys/detail/core/arena.hpp>

#include "backends/cpu/copies.hpp"
#include "backends/cpu/pack.hpp"
#include "backends/cpu/tile.hpp"
#include "backends/sizes.hpp"
#include "ops/gemm/problem.hpp"
#include "tuning/cpu.hpp"

namespace botrys::detail::cpu {

template <class T>
class FixedSizeGemm {
  static constexpr int largest = smaller(width<T>, tuning::cpu_fixed_gemm);

 public:
  FixedSizeGemm(const GemmProblem<T>& problem, Arena& /*arena*/) : problem_(problem) {}

  static int items_in_step() { return 1; }

  void run(ItemRange items) const {
    with_size<largest>(static_cast<int>(problem_.rows), [&](auto n) {
      if (problem_.copies) return transpose<n>(items);
      if (is_complex<T> && problem_.c.column_stride != 1) return multiply<n, is_complex<T>>(items);
      multiply<n, false>(items);
    });
  }

 private:
  /// Steps to the next member, and asks for a later one.
  template <int N, class U>
  static BOTRYS_INLINE void advance(Matrix<U>& matrix, Index stride) {
    matrix.data += stride;
    BOTRYS_UNROLL for (std::size_t byte = 0; byte < N * N * sizeof(T); byte += line_bytes) {
      prefetch<true>(reinterpret_cast<std::intptr_t>(matrix.data) + tuning::cpu_lead_bytes + byte);
    }
  }

  template <int N>
  void transpose(ItemRange items) const {
    const GemmProblem<T> p = oriented(problem_);
    Matrix<const T> a = p.a[{0, items.begin}];
    Matrix<T> c = p.c[{0, items.begin}];
    for (Index item = items.begin; item < items.end; ++item) {
      copy_square(a.data, a.column_stride, c.data, c.row_stride, N, N, p.conjugate_a, [] {});
      advance<N>(a, p.a.inner_stride);
      advance<N>(c, p.c.inner_stride);
    }
  }

  template <int N, bool Swapped>
  void multiply(ItemRange items) const {
    const GemmProblem<T> p = oriented(problem_);
    Matrix<const T> a = p.a[{0, items.begin}], b = p.b[{0, items.begin}];
    Matrix<T> c = p.c[{0, items.begin}];
    for (Index item = items.begin; item < items.end; ++item) {
      Wide<T> sums[N][1] = {};
      BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
        update_tile(
            sums,
            [&](int i) BOTRYS_INLINED { return convert<Wide<T>>(a.data[i * a.row_stride + k]); },
            [&](int) BOTRYS_INLINED { return load_wide(b.data + k * b.row_stride, N); },
            std::conditional_t<Swapped, AddSwappedProduct, AddProduct>{});
      }
      each_in_tile(sums, [&](Wide<T> sum, int i, int)
                             BOTRYS_INLINED { store_wide(c.data + i * c.row_stride, sum, N); });
      advance<N>(a, p.a.inner_stride);
      advance<N>(b, p.b.inner_stride);
      advance<N>(c, p.c.inner_stride);
    }
  }

  const GemmProblem<T>& problem_;
};

}  // namespace botrys::detail::cpu

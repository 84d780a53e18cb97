// The problem of gemm and transpose.
#pragma once

#include <botrys/detail/core/coefficients.hpp>

namespace botrys::detail {

/// C = alpha A B + beta C. C is not read if beta is 0. Where it `copies`, it is just C = A.
template <class T>
struct GemmProblem {
  Batch batch;
  Matrices<const T> a, b;
  Matrices<T> c;
  Index rows, columns, depth;
  T alpha, beta;
  bool conjugate_a, conjugate_b;
  bool copies;

  std::array<Index, 3> extents() const { return {rows, columns, depth}; }

  static constexpr bool cost_varies = false;

  BOTRYS_INLINE bool reads_c() const { return size(beta) != 0; }

  bool is_plain_product() const { return !reads_c() && is_real(alpha) && real_part(alpha) == 1; }

  /// C^T = B^T A^T.
  GemmProblem transposed() const {
    return {batch, b.transposed(), a.transposed(), c.transposed(), columns,     rows,
            depth, alpha,          beta,           conjugate_b,    conjugate_a, copies};
  }

  /// An entry of C from that of A B, and its old value. `Entry` is T, or a SIMD vector of it.
  template <class Entry, class Old>
  BOTRYS_INLINE Entry combine(Entry product, Old old) const {
    // A real factor is applied as one: a zero part of it would turn an infinity into NaN.
    const auto times = [](T factor, Entry x) BOTRYS_INLINED {
      return is_real(factor) ? scaled(real_part(factor), x) : convert<Entry>(factor) * x;
    };
    return reads_c() ? times(alpha, product) + times(beta, old()) : times(alpha, product);
  }

  double multiplications() const {
    return static_cast<double>(batch.size()) * static_cast<double>(rows * columns * (depth + 1));
  }
};

}  // namespace botrys::detail

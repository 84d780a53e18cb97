// gemm on a vendor's library. Operands that BLAS can describe are passed where they are.
#pragma once

#include "backends/vendor/by_vendor.hpp"
#include "ops/gemm/problem.hpp"

namespace botrys::detail::vendor {

template <class T>
struct Driver<GemmProblem<T>> {
  GemmProblem<T> problem;
  Index chunk;
  Applied<T> a, b;
  Strided<T> c;
  bool copies_a, copies_b, copies_c;

  template <class Exec>
  static Driver lay_out(const GemmProblem<T>& original, Arena& arena) {
    const GemmProblem<T> p = original.c.column_stride == 1 ? original.transposed() : original;
    const auto a = as_blas(p.batch, p.a, p.rows, p.depth, p.conjugate_a),
               b = as_blas(p.batch, p.b, p.depth, p.columns, p.conjugate_b);
    const Strided<T> c = as_blas_output(p.batch, p.c, p.rows, p.columns);
    const bool copies_c = c.data == nullptr;
    const Index entries = (a ? 0 : p.rows * p.depth) + (b ? 0 : p.depth * p.columns) +
                          (copies_c ? p.rows * p.columns : 0);
    const Index chunk = chunk_size<Exec>(p.batch, entries * sizeof(T));
    const auto copy = [&](Index rows, Index columns) {
      return take_matrices<T>(arena, chunk, static_cast<int>(rows), columns);
    };
    return {p,
            chunk,
            a ? *a : Applied<T>{copy(p.rows, p.depth).read_only(), 'N'},
            b ? *b : Applied<T>{copy(p.depth, p.columns).read_only(), 'N'},
            copies_c ? copy(p.rows, p.columns) : c,
            !a,
            !b,
            copies_c};
  }

  /// A chunk of one operand: where it is, or copied.
  template <class Exec>
  Applied<T> fetch(const Steps<Exec>& steps, Applied<T> place, bool copies, Matrices<const T> from,
                   Index rows, Index columns, bool conjugated) const {
    const Batch batch = problem.batch;
    const Index first = steps.first;
    if (!copies) return {place.matrices.from(first), place.op};
    const Strided<T> to{const_cast<T*>(place.matrices.data), place.matrices.ld,
                        place.matrices.stride};
    steps.entries(
        rows, columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
          to[m](i, j) = conjugate_if(conjugated, from[batch.source(first + m)](i, j));
        });
    return place;
  }

  template <class Exec>
  void run(const Steps<Exec>& steps) const {
    const GemmProblem<T> p = problem;
    const Index first = steps.first;
    const Strided<T> sums = c.from(copies_c ? 0 : first);
    library<T>(steps).gemm(static_cast<int>(p.rows), static_cast<int>(p.columns),
                           static_cast<int>(p.depth), copies_c ? from_real<T>(1) : p.alpha,
                           fetch(steps, a, copies_a, p.a, p.rows, p.depth, p.conjugate_a),
                           fetch(steps, b, copies_b, p.b, p.depth, p.columns, p.conjugate_b),
                           copies_c ? T{} : p.beta, sums);
    if (!copies_c) return;
    steps.entries(
        p.rows, p.columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
          const Member member = p.batch.member(first + m, 0);
          if (member)
            p.c[member](i, j) = p.combine(sums[m](i, j), [&] { return p.c[member](i, j); });
        });
  }
};

}  // namespace botrys::detail::vendor

// A matrix with int offsets and indices, as the compiled GPU routines take it.
#pragma once

#include <botrys/sparse/matrix.hpp>

namespace botrys::detail::sparse {

struct Csr {
  Scalar scalar;
  int rows, columns, count;
  const int *offsets, *indices;
  const void* values;
};

template <class M>
concept NarrowIndices = std::is_same_v < OffsetOf<M>,
int > &&std::is_same_v<OrdinalOf<M>, int>;

template <class M>
Csr to_csr(const Rows<M>& a) {
  return {common_scalar<typename M::values_type>(),
          static_cast<int>(a.rows),
          static_cast<int>(a.columns),
          static_cast<int>(a.count),
          a.offsets,
          a.indices,
          a.values};
}

/// y = alpha op(A) x + beta y, for an A that has entries. With an op, beta must be 1.
void multiply_on_gpu(const GpuSpace& exec, Op op, const Kokkos::complex<double>& alpha,
                     const Csr& a, const Operand& x, const Kokkos::complex<double>& beta,
                     const Operand& y);

}  // namespace botrys::detail::sparse

// The two routines that go straight to cuSPARSE. Kokkos Kernels would allocate a buffer in every
// product by a vector, which doubles its time, and has no sorted transpose.
#pragma once

#include <botrys/sparse/matrix.hpp>

namespace botrys::detail::sparse::cusparse {

template <class Exec>
inline constexpr bool is_cuda =
#ifdef KOKKOS_ENABLE_CUDA
    is_gpu<Exec>;
#else
    false;
#endif

struct Csr {
  Scalar scalar;
  int rows, columns, count;
  const int *offsets, *indices;
  const void* values;
};

template <class Exec, class M>
inline constexpr bool serves =
    is_cuda<Exec>&& std::is_same_v<OffsetOf<M>, int>&& std::is_same_v<OrdinalOf<M>, int>;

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

/// For vectors without gaps.
void multiply(const GpuSpace& exec, Op op, const void* alpha, const Csr& a, const void* x,
              const void* beta, void* y);

/// For rows that rise strictly. It waits for the instance.
void transpose(const GpuSpace& exec, const Csr& a, int* offsets, int* indices, void* values);

}  // namespace botrys::detail::sparse::cusparse

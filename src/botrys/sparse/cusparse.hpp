// The transpose by cuSPARSE, since Kokkos Kernels has no sorted one.
#pragma once

#include <botrys/sparse/csr.hpp>

namespace botrys::detail::sparse::cusparse {

template <class Exec>
inline constexpr bool is_cuda =
#ifdef KOKKOS_ENABLE_CUDA
    is_gpu<Exec>;
#else
    false;
#endif

template <class Exec, class M>
concept Serves = is_cuda<Exec> && NarrowIndices<M>;

/// cuSPARSE wants more of a complex number than its type does.
template <class T>
bool is_aligned(const T* values) {
  return reinterpret_cast<std::uintptr_t>(values) % sizeof(T) == 0;
}

/// For rows that rise strictly. It waits for the instance.
void transpose(const GpuSpace& exec, const Csr& a, int* offsets, int* indices, void* values);

}  // namespace botrys::detail::sparse::cusparse

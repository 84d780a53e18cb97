// The GPU vendor's radix sort. Kokkos' own sort cannot be told which bits matter, or be relied on
// to be stable.
#include <botrys/sparse/ordering.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#else
#include <rocprim/rocprim.hpp>
#endif

#include "runtime/memory/workspace.hpp"

namespace botrys::detail::sparse {

template <class Rider>
void sort_pairs(const GpuSpace& exec, std::uint64_t* keys, std::uint64_t* sorted_keys,
                Rider* riders, Rider* sorted_riders, Index count, int first_bit, int end_bit) {
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
#ifdef KOKKOS_ENABLE_CUDA
    const auto code =
        cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, riders, sorted_riders,
                                        count, first_bit, end_bit, exec.cuda_stream());
#else
    const auto code =
        rocprim::radix_sort_pairs(scratch, bytes, keys, sorted_keys, riders, sorted_riders, count,
                                  first_bit, end_bit, exec.hip_stream());
#endif
    if (code != 0)
      throw std::runtime_error("botrys::sparse: the radix sort failed with status " +
                               std::to_string(code));
  };
  sort(nullptr);
  sort(lease_workspace(exec, bytes).data);
}

template void sort_pairs(const GpuSpace&, std::uint64_t*, std::uint64_t*, std::uint32_t*,
                         std::uint32_t*, Index, int, int);
template void sort_pairs(const GpuSpace&, std::uint64_t*, std::uint64_t*, std::uint64_t*,
                         std::uint64_t*, Index, int, int);

}  // namespace botrys::detail::sparse

#include "mpi/memory.hpp"

#include <cstdlib>
#include <string_view>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace botrys::detail::mpi {
namespace {

Lease lease_on_gpu(const Instance& instance, std::size_t bytes) {
  return lease_workspace(executor_of(instance.gpu), bytes);
}

}  // namespace

bool is_gpu_aware() {
  [[maybe_unused]] const std::string_view space = GpuSpace::name();
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (space == "Cuda") return MPIX_Query_cuda_support() != 0;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
  if (space == "HIP") return MPIX_Query_rocm_support() != 0;
#endif
#if defined(CRAY_MPICH_VERSION)
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && enabled == std::string_view("1");
#elif defined(MPIX_GPU_SUPPORT_HIP)
  int supported = 0;
  check(MPIX_GPU_query_support(space == "HIP" ? MPIX_GPU_SUPPORT_HIP : MPIX_GPU_SUPPORT_CUDA,
                               &supported));
  return supported != 0;
#else
  return false;
#endif
}

Lease lease_buffers(const Instance& instance, std::size_t bytes) {
  return instance.on_gpu ? lease_on_gpu(instance, bytes) : lease_workspace(Host(1), bytes);
}

Lease lease_staging(const Instance& instance, bool on_device, std::size_t bytes) {
  if (!on_device) return lease_workspace(Host(1), bytes);
  return is_gpu_aware() ? lease_on_gpu(instance, bytes) : lease_pinned(instance.gpu, bytes);
}

}  // namespace botrys::detail::mpi

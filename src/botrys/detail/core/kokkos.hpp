// The one place that knows Kokkos' versions and back ends.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

namespace botrys::detail {

#if defined(KOKKOS_ENABLE_CUDA)
using GpuSpace = Kokkos::Cuda;
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
#define BOTRYS_IF_GPU(X) X(Kokkos::Cuda)
#define BOTRYS_WITH_GPU(...) __VA_ARGS__
#elif defined(KOKKOS_ENABLE_HIP)
using GpuSpace = Kokkos::HIP;
using PinnedSpace = Kokkos::HIPHostPinnedSpace;
#define BOTRYS_IF_GPU(X) X(Kokkos::HIP)
#define BOTRYS_WITH_GPU(...) __VA_ARGS__
#else
using GpuSpace = Kokkos::DefaultExecutionSpace;  // only so that declarations can name it
using PinnedSpace = Kokkos::HostSpace;
#define BOTRYS_IF_GPU(X)
#define BOTRYS_WITH_GPU(...)
#endif

#ifdef KOKKOS_ENABLE_SERIAL
#define BOTRYS_IF_SERIAL(X) X(Kokkos::Serial)
#else
#define BOTRYS_IF_SERIAL(X)
#endif

#if defined(KOKKOS_ENABLE_OPENMP)
#define BOTRYS_IF_THREADED(X) X(Kokkos::OpenMP)
#elif defined(KOKKOS_ENABLE_THREADS)
#define BOTRYS_IF_THREADED(X) X(Kokkos::Threads)
#else
#define BOTRYS_IF_THREADED(X)
#endif

#define BOTRYS_IS(Space) std::is_same<Exec, Space>,
template <class Exec>
inline constexpr bool is_supported =
    std::disjunction_v<BOTRYS_IF_SERIAL(BOTRYS_IS) BOTRYS_IF_THREADED(BOTRYS_IS)
                           BOTRYS_IF_GPU(BOTRYS_IS) std::false_type>;
template <class Exec>
inline constexpr bool is_gpu = std::disjunction_v<BOTRYS_IF_GPU(BOTRYS_IS) std::false_type>;
#undef BOTRYS_IS

template <class Exec, class Memory>
inline constexpr bool can_access = Kokkos::SpaceAccessibility<Exec, Memory>::accessible;

template <class T>
concept AnyView = Kokkos::is_view<T>::value;

template <class View>
inline constexpr int rank_of = static_cast<int>(View::rank);

/// Names the queue that an instance's kernels wait in. Host kernels run at once and have none.
struct Queue {
  int device = -1;
  const void* stream = nullptr;

  bool operator==(const Queue&) const = default;
};

template <class Exec>
Queue queue_of(const Exec& /*exec*/) {
  return {};
}

/// The handle of the per-thread stream means another stream in each thread. This tells them apart.
inline const void* own_stream() {
  static thread_local char place;
  return &place;
}

#if defined(KOKKOS_ENABLE_CUDA)
inline Queue queue_of(const Kokkos::Cuda& exec) {
  const void* stream = exec.cuda_stream();
  return {exec.cuda_device(), stream == cudaStreamPerThread ? own_stream() : stream};
}
#elif defined(KOKKOS_ENABLE_HIP)
inline Queue queue_of(const Kokkos::HIP& exec) {
  const void* stream = exec.hip_stream();
  return {exec.hip_device(), stream == hipStreamPerThread ? own_stream() : stream};
}
#endif

/// The GPUs that this process can see. Kokkos need not be initialised.
inline int device_count() {
  int count = 0;
#if defined(KOKKOS_ENABLE_CUDA)
  if (cudaGetDeviceCount(&count) != cudaSuccess) return 0;
#elif defined(KOKKOS_ENABLE_HIP)
  if (hipGetDeviceCount(&count) != hipSuccess) return 0;
#endif
  return count;
}

template <class Exec>
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;

/// Makes a GPU launch pass the functor as an argument; through constant memory it would wait.
template <class Policy>
auto without_waiting(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

}  // namespace botrys::detail

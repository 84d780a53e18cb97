#include "runtime/memory/allocation.hpp"

#include <new>

#include "runtime/guest.hpp"

namespace botrys::detail {
namespace {

constexpr std::align_val_t host_alignment{256};

#ifdef BOTRYS_RUNTIME
#ifdef KOKKOS_ENABLE_CUDA
gpu::Error allocate_pinned(void** data, std::size_t bytes) { return cudaMallocHost(data, bytes); }
gpu::Error free_pinned(void* data) { return cudaFreeHost(data); }
#else
gpu::Error allocate_pinned(void** data, std::size_t bytes) { return hipHostMalloc(data, bytes); }
gpu::Error free_pinned(void* data) { return hipHostFree(data); }
#endif

void* allocate_for_gpu(Memory memory, std::size_t bytes) {
  const gpu::RelaxedCapture relaxed;
  void* data = nullptr;
  const gpu::Error error = memory == Memory::pinned ? allocate_pinned(&data, bytes)
                                                    : BOTRYS_RUNTIME(Malloc)(&data, bytes);
  if (error == BOTRYS_RUNTIME(Success)) return data;
  static_cast<void>(BOTRYS_RUNTIME(GetLastError)());
  if (error == BOTRYS_RUNTIME(ErrorMemoryAllocation)) throw std::bad_alloc();
  throw std::runtime_error(std::string("botrys::workspace: ") +
                           BOTRYS_RUNTIME(GetErrorString)(error));
}

void free_for_gpu(Memory memory, void* data) {
  const gpu::RelaxedCapture relaxed;
  static_cast<void>(memory == Memory::pinned ? free_pinned(data) : BOTRYS_RUNTIME(Free)(data));
}
#else
void* allocate_for_gpu(Memory /*memory*/, std::size_t bytes) {
  return ::operator new(bytes, host_alignment);
}
void free_for_gpu(Memory /*memory*/, void* data) { ::operator delete(data, host_alignment); }
#endif

/// As Kokkos Tools knows it.
auto space_of(Memory memory) {
  const char* const names[] = {Kokkos::HostSpace::name(), PinnedSpace::name(),
                               GpuSpace::memory_space::name()};
  return Kokkos::Tools::make_space_handle(names[static_cast<int>(memory)]);
}

}  // namespace

Allocation::Allocation(Memory memory, std::size_t bytes)
    : memory_(memory),
      bytes_(bytes),
      data_(memory == Memory::host ? ::operator new(bytes, host_alignment)
                                   : allocate_for_gpu(memory, bytes)) {
  Kokkos::Tools::allocateData(space_of(memory_), "botrys::workspace", data_, bytes_);
}

Allocation::~Allocation() {
  Kokkos::Tools::deallocateData(space_of(memory_), "botrys::workspace", data_, bytes_);
  memory_ == Memory::host ? ::operator delete(data_, host_alignment) : free_for_gpu(memory_, data_);
}

}  // namespace botrys::detail

// Raw memory for the workspace. A View would need Kokkos to be running, would fence when it is
// freed, and cannot be made while a graph is being captured.
#pragma once

#include <cstddef>

namespace botrys::detail {

enum class Memory { host, pinned, device };

class Allocation {
 public:
  /// Device memory is on the current GPU. Throws std::bad_alloc.
  Allocation(Memory memory, std::size_t bytes);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  /// Unless the memory is the host's, this waits for all work on the GPU.
  ~Allocation();

  std::byte* data() const { return static_cast<std::byte*>(data_); }
  std::size_t size() const { return bytes_; }

 private:
  Memory memory_;
  std::size_t bytes_;
  void* data_;
};

}  // namespace botrys::detail

// Cuts scratch memory into arrays. With no memory it only measures, so that a kernel's needs and
// its layout come from the same code.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <cstddef>

namespace botrys::detail {

class Arena {
 public:
  /// That of a cache line, of the widest SIMD vector, and of every Kokkos allocation.
  static constexpr std::size_t alignment = 64;

  constexpr Arena() = default;
  BOTRYS_INLINE explicit Arena(void* memory) : memory_(static_cast<std::byte*>(memory)) {}

  template <class T>
  BOTRYS_INLINE constexpr T* take(Index count) {
    const std::size_t start = used_;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    used_ += round_up(count * sizeof(T), alignment);
    return measuring() ? nullptr : reinterpret_cast<T*>(memory_ + start);
  }

  BOTRYS_INLINE constexpr bool measuring() const { return memory_ == nullptr; }
  BOTRYS_INLINE constexpr std::size_t used() const { return used_; }

 private:
  std::byte* memory_ = nullptr;
  std::size_t used_ = 0;
};

}  // namespace botrys::detail

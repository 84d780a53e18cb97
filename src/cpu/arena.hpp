// Cuts a thread's scratch memory into arrays. With no memory it only measures, so that a kernel's
// needs and its layout come from the same code.
#pragma once

#include "cpu/cpu.hpp"

namespace botrys::detail::cpu {

class Arena {
 public:
  Arena() = default;
  explicit Arena(std::byte* memory) : memory_(memory) {}

  template <class T>
  T* take(Index count) {
    std::byte* start = measuring() ? nullptr : memory_ + used_;
    used_ += round_up(count * sizeof(T), scratch_alignment);
    return reinterpret_cast<T*>(start);
  }

  bool measuring() const { return memory_ == nullptr; }
  std::size_t used() const { return used_; }

 private:
  std::byte* memory_ = nullptr;
  std::size_t used_ = 0;
};

}  // namespace botrys::detail::cpu

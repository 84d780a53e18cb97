#include "runtime/call.hpp"

#include <stdexcept>

namespace botrys {

const char* name(Path path) {
  constexpr const char* names[] = {"automatic", "own", "cpu", "gpu", "team", "vendor"};
  return names[static_cast<int>(path)];
}

namespace detail {

void require_cpu_instructions() {
  const char* const missing = cpu::missing_instructions();
  if (missing != nullptr) {
    throw std::runtime_error(std::string("botrys: this CPU lacks ") + missing +
                             "; build botrys with a BOTRYS_CPU_ARCH that it has");
  }
}

CallScope::CallScope(const char* call, Path path) {
  if (watched_) Kokkos::Profiling::pushRegion(std::string(call) + '[' + name(path) + ']');
}

CallScope::~CallScope() {
  if (watched_) Kokkos::Profiling::popRegion();
}

}  // namespace detail
}  // namespace botrys

#include "dispatch/call.hpp"

#include <stdexcept>

namespace botrys {

const char* name(Path path) {
  switch (path) {
    case Path::cpu:
      return "cpu";
    case Path::gpu:
      return "gpu";
    case Path::team:
      return "team";
    default:
      return "automatic";
  }
}

namespace detail {

void require_cpu_instructions() {
  static const char* const missing = cpu::missing_instructions();
  if (missing != nullptr) {
    throw std::runtime_error(std::string("botrys: this CPU lacks ") + missing +
                             "; build botrys with a BOTRYS_CPU_ARCH that it has");
  }
}

CallScope::CallScope(const char* call, Path path) {
  Kokkos::Profiling::pushRegion(std::string(call) + '[' + name(path) + ']');
}

CallScope::~CallScope() { Kokkos::Profiling::popRegion(); }

}  // namespace detail
}  // namespace botrys

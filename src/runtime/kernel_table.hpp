// The kernel protocol. An operation lists its kernels in one ordered table, and a call runs the
// first that its path allows and that supports its problem. The last row is the team kernel, which
// supports every problem.
//
// A problem is an aggregate with a `batch`, and extents(): the sizes by which kernels are chosen.
// If one of them is 0, only the team kernel runs. The operation defines table_of(problem).
#pragma once

#include <algorithm>
#include <botrys/detail/core/host.hpp>
#include <botrys/detail/core/options.hpp>
#include <botrys/detail/core/scalars.hpp>
#include <limits>
#include <span>
#include <string>

#include "runtime/device.hpp"

namespace botrys::detail {

/// Where a kernel is to run. Without the name of a call, it only measures its workspace.
template <class Exec>
struct Target {
  const Exec& exec;
  const char* call = nullptr;
  std::byte* workspace = nullptr;
  const char* step = "";

  bool measuring() const { return call == nullptr; }

  /// What Kokkos Tools sees: "botrys::solve[gpu]".
  std::string label() const { return std::string(call) + '[' + step + ']'; }
  Target for_step(const char* other) const { return {exec, call, workspace, other}; }

  /// With the workspace that follows the first `bytes`.
  Target beyond(std::size_t bytes) const {
    return {exec, call, measuring() ? nullptr : workspace + bytes, step};
  }
};

/// What the choice of a kernel may depend on, beside the problem.
struct Context {
  gpu::Device device;
  bool vendor_competes;  ///< The path is `automatic`, and the executor has a vendor's library.
};

/// How many T are in a SIMD vector of the CPU kernels.
template <class T>
int simd_width() {
  return cpu::simd_bytes / static_cast<int>(sizeof(RealOf<T>));
}

/// A way to run kernels; see backends/backends.hpp. run() returns the bytes of workspace that the
/// problem needs, if the target only measures.
template <class B>
concept Backend = requires {
  { B::name } -> std::convertible_to<const char*>;
  { B::path } -> std::convertible_to<Path>;
  { B::template runs_on<Host> } -> std::convertible_to<bool>;
};

inline constexpr Index any_size = std::numeric_limits<Index>::max();

/// One row of a table.
template <class Problem>
class Kernel {
 public:
  using Condition = bool (*)(const Problem&, const Context&);

  const char* name = nullptr;
  Path path = Path::automatic;

  Kernel() = default;

  /// It supports extents up to `largest`, where the condition holds.
  template <Backend B>
  constexpr Kernel(B /*type*/,  // NOLINT(google-explicit-constructor): rows are braced lists
                   Index largest = any_size, Condition condition = nullptr)
      : name(B::name), path(B::path), largest_(largest), condition_(condition) {
    if constexpr (B::template runs_on<Host>) on_host_ = enter<B, Host>;
    if constexpr (is_gpu<GpuSpace>) {
      if constexpr (B::template runs_on<GpuSpace>) on_gpu_ = enter<B, GpuSpace>;
    }
  }

  template <class Exec>
  bool runs_on() const {
    return is_gpu<Exec> ? on_gpu_ != nullptr : on_host_ != nullptr;
  }

  /// `size` is the largest of the problem's extents.
  bool supports(const Problem& problem, Index size, const Context& context) const {
    return size <= largest_ && (condition_ == nullptr || condition_(problem, context));
  }

  std::size_t run(const Target<Host>& target, const Problem& problem) const {
    return on_host_(target, problem);
  }
  std::size_t run(const Target<GpuSpace>& target, const Problem& problem) const {
    return on_gpu_(target, problem);
  }

 private:
  template <class B, class Exec>
  static std::size_t enter(const Target<Exec>& target, const Problem& problem) {
    return B::run(target, problem);
  }

  Index largest_ = any_size;
  Condition condition_ = nullptr;
  std::size_t (*on_host_)(const Target<Host>&, const Problem&) = nullptr;
  std::size_t (*on_gpu_)(const Target<GpuSpace>&, const Problem&) = nullptr;
};

template <class Problem>
struct Table {
  std::span<const Kernel<Problem>> kernels;
  Kernel<Problem> second_look{};  ///< For a problem that has `doubts`.
};

/// The first kernel that supports a problem, among those whose path is allowed; or null.
template <class Exec, class Problem, class Allowed>
const Kernel<Problem>* find_kernel(const Exec& exec, const Problem& problem, bool vendor_competes,
                                   Allowed allowed) {
  const auto kernels = table_of(problem).kernels;
  const Context context{gpu::device_of(exec), vendor_competes};
  const auto [least, size] = std::ranges::minmax(problem.extents());
  for (const Kernel<Problem>& kernel : kernels) {
    if (kernel.template runs_on<Exec>() && allowed(kernel.path) &&
        kernel.supports(problem, size, context))
      return least == 0 ? &kernels.back() : &kernel;
  }
  return nullptr;
}

/// The kernel for one step of a call that has taken `path`. Where that has none, it is the team's.
template <class Exec, class Problem>
const Kernel<Problem>& kernel_on(const Exec& exec, const Problem& problem, Path path) {
  return *find_kernel(exec, problem, false,
                      [&](Path own) { return own == path || own == Path::team; });
}

}  // namespace botrys::detail

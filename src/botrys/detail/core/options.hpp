// The types that options structs are made of.
#pragma once

#include <botrys/detail/core/forms.hpp>
#include <botrys/detail/core/views.hpp>
#include <cstddef>
#include <memory>

namespace botrys {

/// A family of kernels.
enum class Path {
  automatic,  ///< The fastest that serves the call.
  own,        ///< The fastest of the next three, which are reproducible and never wait.
  cpu,        ///< SIMD kernels, on a host execution space.
  gpu,        ///< Register and tensor-core kernels, on CUDA or HIP.
  team,       ///< Plain team-parallel code, for any size on any execution space.
  vendor,     ///< LAPACK and BLAS, cuBLAS and cuSOLVER, or rocBLAS and rocSOLVER.
};

const char* name(Path path);

/// How a call would run. A call that is given `.dry_run = &plan` checks its arguments, fills this
/// in, and does nothing else.
struct Plan {
  Path path = Path::automatic;
  std::size_t workspace_bytes = 0;
  const char* kernel = "";  ///< Its name within the path. Names may change between releases.
};

namespace detail {

/// A View in an options struct, with one axis for each batch axis. It keeps the View alive.
class HeldView {
 public:
  HeldView() = default;

  template <AnyView View>
  HeldView(const char* name, const View& view)
      : operand_(to_operand<rank_of<View>>(name, view)),
        owner_(std::make_shared<View>(view)),
        on_host_(can_access<Kokkos::HostSpace, typename View::memory_space>),
        on_device_(can_access<Kokkos::DefaultExecutionSpace, typename View::memory_space>) {}

  /// Of memory that the caller keeps alive, and has checked.
  explicit HeldView(const Operand& operand) : operand_(operand) {}

  const Operand& operand() const { return operand_; }

  template <class Exec>
  bool accessible_from() const {
    return is_gpu<Exec> ? on_device_ : on_host_;
  }

  /// Keeps the entries [begin, end) of a View of rank 1.
  void narrow(Index begin, Index end) {
    operand_.data = static_cast<std::byte*>(operand_.data) +
                    begin * operand_.stride[Operand::inner] * operand_.element_bytes;
    operand_.extent[Operand::inner] = end - begin;
  }

 private:
  Operand operand_;
  std::shared_ptr<const void> owner_;
  bool on_host_ = true;
  bool on_device_ = true;
};

}  // namespace detail

// NOLINTBEGIN(google-explicit-constructor): options are set as in `.only = view`

/// Some members of a batch, made from a View of their indices. The default is all of them.
/// With two batch axes, member (i, j) has the index i * extent(1) + j.
struct Subset : detail::HeldView {
  Subset() = default;
  explicit Subset(const detail::Operand& indices) : HeldView(indices) {}

  template <detail::AnyView View>
  Subset(const View& indices) : HeldView(".only", indices) {
    using Value = typename View::value_type;
    static_assert(detail::rank_of<View> == 1, "botrys: .only must be a View of rank 1.");
    static_assert(std::is_integral_v<Value> && (sizeof(Value) == 4 || sizeof(Value) == 8),
                  "botrys: .only must hold 32-bit or 64-bit integers.");
  }
};

/// Makes a call work on the Newton matrix I - gamma * A, which is formed as A is loaded. It is made
/// from a View with the call's batch axes and A's scalar type.
struct Gamma : detail::HeldView {
  Gamma() = default;
  Gamma(const detail::Operand& values, detail::Scalar type) : HeldView(values), scalar(type) {}

  template <detail::AnyView View>
  Gamma(const View& values) : HeldView(".gamma", values), scalar(detail::common_scalar<View>()) {}

  detail::Scalar scalar{};
};

// NOLINTEND(google-explicit-constructor)

/// What every call takes. The other options structs end with the same members.
struct Options {
  Subset only{};
  Path path = Path::automatic;
  Plan* dry_run = nullptr;
};

namespace detail {

/// Each operation has a struct of its operands, and for it a dispatch(executor, arguments, options)
/// in the compiled library.
template <class Exec, class Arguments, class SomeOptions>
void run(const Exec& exec, const Arguments& arguments, const SomeOptions& options) {
  dispatch(executor_of(exec), arguments, Options{options.only, options.path, options.dry_run});
}

}  // namespace detail
}  // namespace botrys

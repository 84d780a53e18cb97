// The types that options structs are made of.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <botrys/core/kokkos.hpp>
#include <cstddef>
#include <memory>

namespace botrys {

/// What is applied to a matrix before it is used.
enum class Op { none, transpose, adjoint };

/// A family of kernels.
enum class Path {
  automatic,  ///< The fastest that serves the call.
  cpu,        ///< SIMD kernels, on a host execution space.
  gpu,        ///< Register and tensor-core kernels, on CUDA or HIP.
  team,       ///< Plain team-parallel code, for any size on any execution space.
};

const char* name(Path path);

/// How a call would run.
struct Plan {
  Path path;
  std::size_t workspace_bytes;
};

/// Some members of a batch, made from a View of their indices. The default is all of them.
/// With two batch axes, member (i, j) has the index i * extent(1) + j.
class Subset {
 public:
  Subset() = default;

  template <detail::AnyView View>
  Subset(const View& indices)  // NOLINT(google-explicit-constructor): it reads `.only = view`
      : selection_{indices.data(), static_cast<detail::Index>(indices.extent(0)),
                   static_cast<detail::Index>(indices.stride(0)),
                   sizeof(typename View::value_type) == sizeof(std::int64_t)},
        owner_(std::make_shared<View>(indices)),
        on_host_(detail::can_access<Kokkos::HostSpace, typename View::memory_space>),
        on_device_(detail::can_access<Kokkos::DefaultExecutionSpace, typename View::memory_space>) {
    using Value = typename View::value_type;
    static_assert(detail::rank_of<View> == 1, "botrys: .only must be a View of rank 1.");
    static_assert(std::is_integral_v<Value> && (sizeof(Value) == 4 || sizeof(Value) == 8),
                  "botrys: .only must hold 32-bit or 64-bit integers.");
  }

  const detail::Selection& selection() const { return selection_; }

  template <class Exec>
  bool accessible_from() const {
    return detail::is_gpu<Exec> ? on_device_ : on_host_;
  }

 private:
  detail::Selection selection_;
  std::shared_ptr<const void> owner_;
  bool on_host_ = true;
  bool on_device_ = true;
};

}  // namespace botrys

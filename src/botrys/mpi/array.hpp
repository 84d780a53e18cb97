// Views and execution spaces as they enter and leave the compiled part of botrys::mpi.
#pragma once

#include <botrys/detail/core/operand.hpp>
#include <botrys/detail/core/reals.hpp>
#include <botrys/detail/core/views.hpp>
#include <functional>

namespace botrys::detail::mpi {

/// A View with its axes in the first places of an Operand. Axis 0 is the one that is sharded.
struct Array : Operand {
  int rank = 0;
  int kind = 0;  ///< Tells integers, reals and other types of one size apart.
  bool on_device = false;

  Index members() const { return extent[0]; }
  Index member_bytes() const { return extent[1] * extent[2] * extent[3] * element_bytes; }
  Index bytes() const { return members() * member_bytes(); }

  Array slice(Index first, Index count) const {
    Array part = *this;
    if (count > 0) part.data = static_cast<std::byte*>(data) + first * stride[0] * element_bytes;
    part.extent[0] = count;
    return part;
  }
};

template <AnyView View>
Array to_array(const char* name, const View& view) {
  using Value = typename View::non_const_value_type;
  static_assert(rank_of<View> <= 4, "botrys::mpi: a View can have at most four axes.");
  Array array{{name, const_cast<Value*>(view.data()), sizeof(Value)},
              rank_of<View>,
              std::is_integral_v<Value> + 2 * std::is_floating_point_v<Value>,
              !can_access<Kokkos::HostSpace, typename View::memory_space>};
  if constexpr (rank_of<View> != 0) {
    for (int i = 0; i < rank_of<View>; ++i) {
      array.extent[i] = static_cast<Index>(view.extent(i));
      array.stride[i] = view.extent(i) == 1 ? 0 : static_cast<Index>(view.stride(i));
    }
  }
  return array;
}

/// T, with this many stars.
template <class T, int Rank>
struct WithAxes : WithAxes<T*, Rank - 1> {};
template <class T>
struct WithAxes<T, 0> {
  using Type = T;
};

template <class Exec, class T, int Rank, class Layout>
using Unmanaged =
    Kokkos::View<typename WithAxes<T, Rank>::Type, Layout, typename Exec::memory_space,
                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class Exec, class T, int Rank>
auto to_view(const Array& array) {
  Kokkos::LayoutStride layout;
  for (int i = 0; i < Rank; ++i) {
    layout.dimension[i] = array.extent[i];
    layout.stride[i] = larger<Index>(array.stride[i], 1);
  }
  return Unmanaged<Exec, T, Rank, Kokkos::LayoutStride>(static_cast<T*>(array.data), layout);
}

/// The caller's instance.
struct Instance {
  std::function<void()> fence;
  GpuSpace gpu;  ///< Where device memory is copied: the instance itself, if that is a GPU's.
  bool on_gpu;
  int concurrency;
};

template <class Exec>
Instance to_instance(const Exec& exec) {
  static_assert(is_supported<Exec>,
                "botrys::mpi: the second argument must be an execution space instance.");
  Instance instance{[&exec] { exec.fence(); }, {}, is_gpu<Exec>, executor_of(exec).concurrency()};
  if constexpr (is_gpu<Exec>) instance.gpu = exec;
  return instance;
}

}  // namespace botrys::detail::mpi

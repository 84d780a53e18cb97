// Turns Views into operands, and rejects at compile time those of the wrong type.
#pragma once

#include <botrys/detail/core/host.hpp>
#include <botrys/detail/core/operand.hpp>
#include <botrys/detail/core/status_codes.hpp>

namespace botrys::detail {

/// Stands in for the `info` of a call that has none.
struct NoInfo {};

template <class View, class T>
inline constexpr bool holds = std::is_same_v<typename View::non_const_value_type, T>;

template <class View, class A>
inline constexpr bool holds_reals_of =
    holds<View,
          std::conditional_t<holds<A, float> || holds<A, Kokkos::complex<float>>, float, double>>;

/// The batch axes of a call, from its first matrix. The others must have the same rank.
template <class A, class... Others>
constexpr int batch_axes() {
  static_assert(rank_of<A> >= 2, "botrys: a matrix must be (batch, row, column).");
  static_assert(((rank_of<Others> == rank_of<A>)&&...),
                "botrys: all matrices of a call must have the same number of batch axes.");
  return rank_of<A> - 2;
}

/// For B and X, which may be vectors.
template <int BatchAxes, class B, class X>
constexpr void check_rhs() {
  static_assert(
      rank_of<B> == BatchAxes + 1 || rank_of<B> == BatchAxes + 2,
      "botrys: B must be (batch, row) or (batch, row, rhs), with as many batch axes as A.");
  static_assert(rank_of<X> == rank_of<B>, "botrys: the result must have the rank of B.");
}

template <class View>
concept IntView = AnyView<View> && std::is_integral_v<typename View::value_type>;
template <class View>
concept MatrixView = AnyView<View> && !IntView<View>;

/// What a call's `info` can be.
template <class Info>
concept InfoArgument = IntView<Info> || std::is_same_v<Info, NoInfo>;

/// The scalar type that all of the Views hold.
template <class First, class... Others>
constexpr Scalar any_common_scalar() {
  static_assert((holds<Others, typename First::non_const_value_type> && ...),
                "botrys: all matrices of a call must hold the same scalar type.");
  static_assert(holds<First, float> || holds<First, double> ||
                    holds<First, Kokkos::complex<float>> || holds<First, Kokkos::complex<double>>,
                "botrys: matrices must hold float, double or a Kokkos::complex of either.");
  if (holds<First, float>) return Scalar::real32;
  if (holds<First, double>) return Scalar::real64;
  return holds<First, Kokkos::complex<float>> ? Scalar::complex64 : Scalar::complex128;
}

/// Likewise, for a call that needs the compiled library.
template <class... Views>
constexpr Scalar common_scalar() {
  static_assert(is_compiled(any_common_scalar<Views...>()),
                "botrys: this scalar type was left out of BOTRYS_SCALARS.");
  return any_common_scalar<Views...>();
}

/// One axis of the View may be left out.
template <int BatchAxes, int Skipped = -1, class View>
Operand to_operand(const char* name, const View& view) {
  static_assert(BatchAxes >= 0 && BatchAxes <= 2, "botrys: there can be at most two batch axes.");
  using Value = typename View::non_const_value_type;
  Operand operand{name, const_cast<Value*>(view.data()), sizeof(Value), BatchAxes,
                  rank_of<View> - BatchAxes - (Skipped < 0 ? 0 : 1)};
  if constexpr (rank_of<View> != 0) {
    for (int i = 0; i < rank_of<View>; ++i) {
      if (i == Skipped) continue;
      const int axis = i + Operand::row - BatchAxes - (Skipped >= 0 && i > Skipped ? 1 : 0);
      operand.extent[axis] = static_cast<Index>(view.extent(i));
      operand.stride[axis] = view.extent(i) == 1 ? 0 : static_cast<Index>(view.stride(i));
    }
  }
  return operand;
}

template <class Exec, bool Output, class View>
constexpr void check_operand() {
  static_assert(is_supported<Exec>,
                "botrys: the first argument must be a Serial, OpenMP, Threads, Cuda or HIP "
                "execution space instance.");
  static_assert(can_access<Exec, typename View::memory_space>,
                "botrys: every View must be in memory that the execution space can access.");
  static_assert(!Output || !std::is_const_v<typename View::value_type>,
                "botrys: an output must not be a View of const.");
}

template <class Exec, int BatchAxes, class View>
Operand input(const char* name, const View& view) {
  check_operand<Exec, false, View>();
  return to_operand<BatchAxes>(name, view);
}

template <class Exec, int BatchAxes, class View>
Operand output(const char* name, const View& view) {
  check_operand<Exec, true, View>();
  return to_operand<BatchAxes>(name, view);
}

template <class Exec, int BatchAxes, class Info>
Operand statuses([[maybe_unused]] const Info& info) {
  if constexpr (std::is_same_v<Info, NoInfo>) {
    return {};
  } else {
    static_assert(holds<Info, int>, "botrys: info must hold int.");
    static_assert(rank_of<Info> == BatchAxes, "botrys: info must have A's batch axes and no more.");
    return output<Exec, BatchAxes>("info", info);
  }
}

/// An output with one value for each member; `Real` says that it is real whatever A is.
template <class Exec, class A, bool Real, class View>
Operand values(const char* name, const View& view) {
  static_assert(rank_of<View> == batch_axes<A>(),
                "botrys: this output must have A's batch axes and no more.");
  if constexpr (Real) {
    static_assert(holds_reals_of<View, A>, "botrys: this output must hold reals of A's precision.");
  } else {
    common_scalar<A, View>();
  }
  return output<Exec, batch_axes<A>()>(name, view);
}

/// An output with a real vector for each member.
template <class Exec, class A, class View>
Operand real_vectors(const char* name, const View& view) {
  static_assert(rank_of<View> == batch_axes<A>() + 1,
                "botrys: this output must be (batch, index).");
  static_assert(holds_reals_of<View, A>, "botrys: this output must hold reals of A's precision.");
  return output<Exec, batch_axes<A>()>(name, view);
}

}  // namespace botrys::detail

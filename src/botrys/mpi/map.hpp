// Sharing the work on a batch that is held unevenly.
#pragma once

#include <botrys/mpi/array.hpp>
#include <botrys/mpi/shards.hpp>
#include <span>
#include <tuple>

namespace botrys {

namespace detail::mpi {

/// A View of this rank's members, and whether the callable reads it and writes it.
template <class View, bool Read, bool Written>
struct Role {
  static_assert(rank_of<View> >= 1, "botrys::mpi::map: each View must have the batch first.");

  View view;
};

struct Argument : Array {
  bool read, written;
};

using Callable = std::function<void(std::span<const Argument>)>;

template <class Exec, class View, bool Read, bool Written>
Argument to_argument(const Role<View, Read, Written>& role) {
  check_operand<Exec, Written, View>();
  return {to_array(!Written ? "in" : Read ? "in_out" : "out", role.view), Read, Written};
}

template <class Exec, class View, bool Read, bool Written>
auto to_chunk(const Role<View, Read, Written>& /*role*/, const Array& chunk) {
  using Value = typename View::value_type;
  return to_view<Exec, std::conditional_t<Written, Value, const Value>, rank_of<View>>(chunk);
}

}  // namespace detail::mpi

namespace mpi {

/// A View that the callable only reads.
template <detail::AnyView View>
detail::mpi::Role<View, true, false> in(const View& view) {
  return {view};
}

/// One that it overwrites, all of it. Its old values do not travel.
template <detail::AnyView View>
detail::mpi::Role<View, false, true> out(const View& view) {
  return {view};
}

/// One that it changes in place.
template <detail::AnyView View>
detail::mpi::Role<View, true, true> in_out(const View& view) {
  return {view};
}

/// What each of this rank's members costs, in any unit that all ranks share: a View of double.
struct Costs {
  Costs() = default;

  template <detail::AnyView View>
  Costs(const View& costs)  // NOLINT(google-explicit-constructor)
      : array(detail::mpi::to_array(".cost", costs)), owner(std::make_shared<View>(costs)) {
    static_assert(detail::rank_of<View> == 1 && detail::holds<View, double>,
                  "botrys::mpi::map: .cost must be a View of double with one axis.");
  }

  detail::mpi::Array array;
  std::shared_ptr<const void> owner;
};

struct MapOptions {
  Costs cost{};  ///< The default is 1 for each member.
  std::int64_t chunk =
      0;  ///< The most members that travel at once. The default suits the hardware.
};

}  // namespace mpi

namespace detail::mpi {

void map(const botrys::mpi::Shards& shards, const Instance& instance, std::span<Argument> arguments,
         const Callable& callable, const botrys::mpi::MapOptions& options);

}

namespace mpi {

/// Calls callable(exec, chunks...) until it has seen every member once, on whichever rank has time.
///
/// `roles` is a tuple of in(), out() and in_out() of this rank's Views. The callable gets the same
/// members of each, as unmanaged LayoutStride Views, and must not communicate. The results are in
/// their owners' Views on return. If it throws on any rank, all throw, and the inputs are intact.
template <class Exec, class... Roles, class F>
void map(const Shards& shards, const Exec& exec, const std::tuple<Roles...>& roles, F callable,
         const MapOptions& options = {}) {
  namespace own = detail::mpi;
  static_assert(sizeof...(Roles) > 0, "botrys::mpi::map: there must be at least one View.");
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    own::Argument arguments[] = {own::to_argument<Exec>(std::get<I>(roles))...};
    const auto on_chunks = [&](std::span<const own::Argument> chunks) {
      callable(exec, own::to_chunk<Exec>(std::get<I>(roles), chunks[I])...);
    };
    own::map(shards, own::to_instance(exec), arguments, on_chunks, options);
  }
  (std::index_sequence_for<Roles...>());
}

}  // namespace mpi
}  // namespace botrys

// Moving a batch to and from one rank. The Views may have any layout and memory space, which may
// differ between ranks. Each call waits for `exec`, and returns when its rank's part is done.
#pragma once

#include <botrys/mpi/array.hpp>
#include <botrys/mpi/shards.hpp>

namespace botrys {

namespace detail::mpi {

enum class Direction { scatter, gather };

void transfer(const botrys::mpi::Shards& shards, const Instance& instance, Direction direction,
              int root, const Array& whole, const Array& part);
void broadcast(const botrys::mpi::Shards& shards, const Instance& instance, int root,
               const Array& array);

template <class From, class To>
constexpr void check_transfer() {
  static_assert(rank_of<From> == rank_of<To> && rank_of<To> >= 1,
                "botrys::mpi: whole and part must have the same axes, with the batch first.");
  static_assert(std::is_same_v<typename From::non_const_value_type, typename To::value_type>,
                "botrys::mpi: whole and part must hold the same type, and the output not const.");
}

}  // namespace detail::mpi

namespace mpi {

/// Gives each rank its `part` of the root's `whole`, which is not looked at on other ranks.
template <class Exec, detail::AnyView Whole, detail::AnyView Part>
void scatter(const Shards& shards, const Exec& exec, int root, const Whole& whole,
             const Part& part) {
  using namespace detail::mpi;
  check_transfer<Whole, Part>();
  transfer(shards, to_instance(exec), Direction::scatter, root, to_array("whole", whole),
           to_array("part", part));
}

/// The reverse.
template <class Exec, detail::AnyView Part, detail::AnyView Whole>
void gather(const Shards& shards, const Exec& exec, int root, const Part& part,
            const Whole& whole) {
  using namespace detail::mpi;
  check_transfer<Part, Whole>();
  transfer(shards, to_instance(exec), Direction::gather, root, to_array("whole", whole),
           to_array("part", part));
}

/// Copies the root's View, such as a shared matrix, into those of the other ranks.
template <class Exec, detail::AnyView View>
void broadcast(const Shards& shards, const Exec& exec, int root, const View& view) {
  static_assert(!std::is_const_v<typename View::value_type>,
                "botrys::mpi::broadcast: the View must not be of const.");
  detail::mpi::broadcast(shards, detail::mpi::to_instance(exec), root,
                         detail::mpi::to_array("the View", view));
}

}  // namespace mpi
}  // namespace botrys

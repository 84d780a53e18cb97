// What ranks must agree on about an array: the shape of a member, and the order in which it
// travels.
#pragma once

#include <botrys/mpi/array.hpp>
#include <botrys/mpi/shards.hpp>
#include <string>

#include "runtime/checks.hpp"

namespace botrys::detail::mpi {

/// The axes of an array, from the one that varies fastest in a message.
using Order = std::array<int, 4>;

/// The order in which an array lies in memory.
Order order_of(const Array& array);

/// An array of this shape, without gaps, in this order.
Array packed(Array shape, const Order& order, void* data);

/// "part (100, 3, 3)"
std::string show(const Array& array);

/// The array must have `members`, each like those of `model`, which is that of rank `holder`. One
/// that is to have none may be any empty View.
void check_shape(const Checks& checks, const Array& array, Index members, const Array& model,
                 int holder);

/// The lowest rank that has members, or else 0.
inline int first_holder(const botrys::mpi::Shards& shards) {
  return shards.total() > 0 ? shards.owner(0) : 0;
}

}  // namespace botrys::detail::mpi

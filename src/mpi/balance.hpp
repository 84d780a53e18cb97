// Decides which members move to which rank, so that all ranks get the same load.
#pragma once

#include <botrys/mpi/array.hpp>
#include <botrys/mpi/shards.hpp>

#include "runtime/checks.hpp"

namespace botrys::detail::mpi {

/// Successive members of one rank that another works on.
struct Share {
  int peer;
  Index first;  ///< For its owner, in the owner's shard; for its helper, in the whole batch.
  Index count;
};

/// A rank gives or takes, never both. Shares are in the order of their peers, and all ranks' shares
/// together have one order that agrees with each rank's, so taking them in turn cannot deadlock.
struct Balance {
  bool gives = false;
  std::vector<Share> shares;
  Index kept = 0;  ///< This rank works on its own members up to here.
};

/// Collective. Without `costs`, each member costs 1.
Balance balance(const botrys::mpi::Shards& shards, const Instance& instance, const Checks& checks,
                const Array& costs);

}  // namespace botrys::detail::mpi

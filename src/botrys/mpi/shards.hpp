// Which rank holds which members of a batch.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace botrys {

namespace detail::mpi {
class Communicator;
}

namespace mpi {

/// A batch cut into one run of members for each rank, in the order of the ranks. Any may be empty.
///
/// Making one is collective, and duplicates the communicator, so that our messages cannot meet the
/// caller's. Copies share that duplicate: use them from one thread at a time.
class Shards {
 public:
  /// As evenly as can be.
  Shards(MPI_Comm comm, std::int64_t total);
  /// In proportion to the weight that each rank gives for itself.
  static Shards by_weight(MPI_Comm comm, std::int64_t total, double weight);
  /// As the ranks already hold it.
  static Shards from_local(MPI_Comm comm, std::int64_t count);

  std::int64_t total() const { return starts_.back(); }
  int ranks() const { return static_cast<int>(starts_.size()) - 1; }
  int rank() const;

  /// The index in the whole batch of a rank's first member, and how many it has.
  std::int64_t begin(int rank) const { return starts_.at(rank); }
  std::int64_t size(int rank) const { return starts_.at(rank + 1) - starts_.at(rank); }
  std::int64_t begin() const { return begin(rank()); }
  std::int64_t size() const { return size(rank()); }
  std::int64_t end() const { return begin() + size(); }

  /// The rank that holds a member.
  int owner(std::int64_t index) const;

  const detail::mpi::Communicator& communicator() const { return *communicator_; }

 private:
  explicit Shards(MPI_Comm comm);

  std::shared_ptr<const detail::mpi::Communicator> communicator_;
  std::vector<std::int64_t> starts_;  ///< Of each rank, and then the total.
};

/// The GPU for this rank, for Kokkos' `device_id`: the ranks of a node take its visible devices in
/// turn. It is 0 where there are none. Call it before Kokkos is initialised.
int pick_device(MPI_Comm comm);

}  // namespace mpi
}  // namespace botrys

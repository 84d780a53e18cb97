// One message under way, with a piece of an array in it.
#pragma once

#include "dispatch/workspace.hpp"
#include "mpi/communicator.hpp"
#include "mpi/packing.hpp"

namespace botrys::detail::mpi {

/// Whether this MPI says that it takes device pointers.
bool is_gpu_aware();

/// Whether MPI can take a sequence where it lies.
inline bool goes_directly(const Sequence& sequence) {
  return sequence.bytes() == 0 ||
         (sequence.solid() != nullptr && (!sequence.on_device() || is_gpu_aware()));
}

/// Memory in the space of the caller's instance.
Lease lease_buffers(const Instance& instance, std::size_t bytes);
/// Memory that both MPI and the copies of an array can reach.
Lease lease_staging(const Instance& instance, bool on_device, std::size_t bytes);

class Parcel {
 public:
  struct Piece {
    Sequence sequence;
    Index first = 0, bytes = 0;
    std::byte* staging = nullptr;  ///< Room for it, unless it goes directly.
  };

  Parcel(const Communicator& comm, const Instance& instance) : comm_(&comm), gpu_(&instance.gpu) {}

  void send(const Piece& piece, int peer);
  void receive(const Piece& piece, int peer);
  /// Returns when this rank's part is done.
  void broadcast(const Piece& piece, int root);

  /// Whether nothing is under way any longer. What has arrived is then in its array.
  bool is_free();

 private:
  void* prepare(const Piece& piece, bool sends);
  void finish();

  const Communicator* comm_;
  const GpuSpace* gpu_;
  MPI_Request request_ = MPI_REQUEST_NULL;
  Piece to_unpack_;
};

}  // namespace botrys::detail::mpi

// One message under way, with a piece of an array in it.
#pragma once

#include "mpi/communicator.hpp"
#include "mpi/memory.hpp"

namespace botrys::detail::mpi {

class Message {
 public:
  struct Piece {
    Sequence sequence;
    Index first = 0, bytes = 0;
    std::byte* staging = nullptr;  ///< Room for it, unless it goes directly.
  };

  Message(const Communicator& comm, const Instance& instance) : comm_(&comm), gpu_(&instance.gpu) {}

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

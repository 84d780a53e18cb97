#include "mpi/message.hpp"

namespace botrys::detail::mpi {

void* Message::prepare(const Piece& piece, bool sends) {
  if (goes_directly(piece.sequence)) return piece.sequence.contiguous() + piece.first;
  if (sends) {
    piece.sequence.pack(*gpu_, piece.first, piece.bytes, piece.staging);
  } else {
    to_unpack_ = piece;
  }
  return piece.staging;
}

void Message::finish() {
  const Piece piece = std::exchange(to_unpack_, {});
  if (piece.bytes > 0) piece.sequence.unpack(*gpu_, piece.first, piece.bytes, piece.staging);
}

// Both ends post the messages between them in the same order, so one tag serves.
void Message::send(const Piece& piece, int peer) {
  check(MPI_Isend(prepare(piece, true), static_cast<int>(piece.bytes), MPI_BYTE, peer, 0,
                  comm_->get(), &request_));
}

void Message::receive(const Piece& piece, int peer) {
  check(MPI_Irecv(prepare(piece, false), static_cast<int>(piece.bytes), MPI_BYTE, peer, 0,
                  comm_->get(), &request_));
}

void Message::broadcast(const Piece& piece, int root) {
  check(MPI_Bcast(prepare(piece, comm_->rank() == root), static_cast<int>(piece.bytes), MPI_BYTE,
                  root, comm_->get()));
  finish();
}

bool Message::is_free() {
  int done = 1;
  if (request_ != MPI_REQUEST_NULL) check(MPI_Test(&request_, &done, MPI_STATUS_IGNORE));
  if (done != 0) finish();
  return done != 0;
}

}  // namespace botrys::detail::mpi

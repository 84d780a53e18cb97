#include "mpi/parcel.hpp"

#include <cstdlib>
#include <string_view>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace botrys::detail::mpi {

bool is_gpu_aware() {
  [[maybe_unused]] const std::string_view space = GpuSpace::name();
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  if (space == "Cuda") return MPIX_Query_cuda_support() != 0;
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT) && MPIX_ROCM_AWARE_SUPPORT
  if (space == "HIP") return MPIX_Query_rocm_support() != 0;
#endif
#if defined(CRAY_MPICH_VERSION)
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  return enabled != nullptr && enabled == std::string_view("1");
#elif defined(MPIX_GPU_SUPPORT_HIP)
  int supported = 0;
  check(MPIX_GPU_query_support(space == "HIP" ? MPIX_GPU_SUPPORT_HIP : MPIX_GPU_SUPPORT_CUDA,
                               &supported));
  return supported != 0;
#else
  return false;
#endif
}

Lease lease_buffers(const Instance& instance, std::size_t bytes) {
  return instance.on_gpu ? lease_workspace(instance.gpu, bytes)
                         : lease_workspace(Kokkos::DefaultHostExecutionSpace{}, bytes);
}

Lease lease_staging(const Instance& instance, bool on_device, std::size_t bytes) {
  if (!on_device) return lease_workspace(Kokkos::DefaultHostExecutionSpace{}, bytes);
  return is_gpu_aware() ? lease_workspace(instance.gpu, bytes) : lease_pinned(instance.gpu, bytes);
}

void* Parcel::prepare(const Piece& piece, bool sends) {
  if (goes_directly(piece.sequence)) return piece.sequence.solid() + piece.first;
  if (sends) {
    piece.sequence.pack(*gpu_, piece.first, piece.bytes, piece.staging);
  } else {
    to_unpack_ = piece;
  }
  return piece.staging;
}

void Parcel::finish() {
  const Piece piece = std::exchange(to_unpack_, {});
  if (piece.bytes > 0) piece.sequence.unpack(*gpu_, piece.first, piece.bytes, piece.staging);
}

// Both ends post the messages between them in the same order, so one tag serves.
void Parcel::send(const Piece& piece, int peer) {
  check(MPI_Isend(prepare(piece, true), static_cast<int>(piece.bytes), MPI_BYTE, peer, 0,
                  comm_->get(), &request_));
}

void Parcel::receive(const Piece& piece, int peer) {
  check(MPI_Irecv(prepare(piece, false), static_cast<int>(piece.bytes), MPI_BYTE, peer, 0,
                  comm_->get(), &request_));
}

void Parcel::broadcast(const Piece& piece, int root) {
  check(MPI_Bcast(prepare(piece, comm_->rank() == root), static_cast<int>(piece.bytes), MPI_BYTE,
                  root, comm_->get()));
  finish();
}

bool Parcel::is_free() {
  int done = 1;
  if (request_ != MPI_REQUEST_NULL) check(MPI_Test(&request_, &done, MPI_STATUS_IGNORE));
  if (done != 0) finish();
  return done != 0;
}

}  // namespace botrys::detail::mpi

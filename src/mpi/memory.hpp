// The memory that MPI can reach.
#pragma once

#include "mpi/communicator.hpp"
#include "mpi/packing.hpp"
#include "runtime/memory/workspace.hpp"

namespace botrys::detail::mpi {

/// Whether this MPI says that it takes device pointers.
bool is_gpu_aware();

/// Whether MPI can take a sequence where it lies.
inline bool goes_directly(const Sequence& sequence) {
  return sequence.bytes() == 0 ||
         (sequence.contiguous() != nullptr && (!sequence.on_device() || is_gpu_aware()));
}

/// Memory in the space of the caller's instance.
Lease lease_buffers(const Instance& instance, std::size_t bytes);
/// Memory that both MPI and the copies of an array can reach.
Lease lease_staging(const Instance& instance, bool on_device, std::size_t bytes);

}  // namespace botrys::detail::mpi

// The sizes of what botrys::mpi moves and holds at once.
#pragma once

#include <botrys/detail/core/descriptor.hpp>

namespace botrys::detail::tuning {

/// The most that a call holds in buffers, and again in staging, unless a member needs more.
inline constexpr Index mpi_buffer_bytes = Index{60} << 20;

/// What must be packed travels in small pieces, so that packing and sending overlap.
inline constexpr Index mpi_piece_bytes = 4 << 20, mpi_direct_piece_bytes = 1 << 30;
inline constexpr int mpi_pieces_under_way = 4;

/// A chunk of a map. On the CPU it should stay cached; a GPU needs enough to fill it.
constexpr Index mpi_chunk_bytes(bool gpu, int threads) {
  return gpu ? mpi_buffer_bytes / 4 : Index{threads} << 19;
}

/// A chunk of a stream, likewise.
constexpr Index mpi_stream_bytes(bool gpu, int threads) {
  return gpu ? mpi_buffer_bytes : smaller(mpi_buffer_bytes, Index{threads} << 19);
}

}  // namespace botrys::detail::tuning

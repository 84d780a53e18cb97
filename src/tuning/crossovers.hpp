// Which path serves a call, by the size of its matrices.
#pragma once

#include "tuning/gpu.hpp"

namespace botrys::detail::tuning {

/// The tuned path serves extents up to one limit, and a vendor's library from the other on. The
/// team path takes the rest. No dense kernel is compiled for more than 256 rows.
struct Limits {
  int tuned_to, vendor_from;
};

struct Crossovers {
  Limits cpu, gpu;
};

inline constexpr int never = -1;

inline constexpr Crossovers solve{{256, 257}, {256, 257}};
inline constexpr Crossovers cholesky{{256, 257}, {256, 257}};
inline constexpr Crossovers gemm{{256, 257}, {gpu_limit, gpu_limit + 1}};
inline constexpr Crossovers transpose{{256, never}, {gpu_limit, never}};
/// The blocked kernel of a GPU has room for a square, which a thin matrix would waste.
constexpr Crossovers qr(Index rows, Index columns, bool fast_tiles) {
  const bool blocked = fast_tiles && 16 * smaller(rows, columns) >= larger(rows, columns);
  return {{256, 257}, {blocked ? 256 : gpu_limit, blocked ? 257 : 256}};
}
inline constexpr Crossovers least_squares{{256, 257}, {gpu_limit, never}};
/// In the entries of the factors on the CPU, and in the diagonals below the main one on a GPU.
inline constexpr Crossovers band{{1 << 18, never}, {gpu_band_limit, never}};
/// In the entries of the pattern.
inline constexpr Crossovers pattern_product{{1 << 17, never}, {0, never}};
/// For the whole family of expm. A GPU serves as far as its kernels and its shared memory go.
inline constexpr Limits cpu_functions{256, 257};

}  // namespace botrys::detail::tuning

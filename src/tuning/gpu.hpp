// The tuning of the GPU kernels.
#pragma once

#include <array>
#include <botrys/detail/core/forms.hpp>
#include <initializer_list>

#include "tuning/paths.hpp"

namespace botrys::detail::tuning {

/// The largest extent for which a warp keeps matrices in its registers.
inline constexpr int gpu_limit = 32;

/// Up to this one, a kernel spends more on finding its matrices than on their arithmetic.
inline constexpr int gpu_tiny = 8;

/// How many matrices ahead of its own a block prefetches.
BOTRYS_INLINE constexpr Index gpu_lead(int n, int entry_bytes) {
  return (8 << 20) / (n * n * entry_bytes);
}

/// GPU kernels are compiled for a few classes of sizes. In a solve, `lanes` threads share a matrix.
/// A block has `threads`, and registers are rationed so that `blocks` fit on a multiprocessor.
struct GpuSolveClass {
  int least, size, lanes, threads, blocks;
};

/// The most blocks of 64 threads that fit on a multiprocessor if each thread has these registers.
constexpr int gpu_blocks(int registers) {
  return 2 * smaller(8, 512 / smaller(256, round_up(registers, 8)));
}

enum class GpuWork { fused_solve, prefactored_solve, many_solves, lu, cholesky };

template <class T>
constexpr GpuSolveClass gpu_solve_class(int n, GpuWork work) {
  const bool hot =
      std::is_same_v<T, double> && (work == GpuWork::fused_solve || work == GpuWork::lu);
  const bool coarse = n > 12 && work != GpuWork::fused_solve;
  const int step = n <= 4 || (hot && work == GpuWork::fused_solve) ? 1 : coarse && !hot ? 4 : 2;
  const int size = round_up(n, step);
  // The largest size for 1, 2, 4, 8 and 16 lanes, by the bytes of an entry.
  constexpr int limits[][5] = {{6, 8, 16, 24, 32},
                               {4, 8, 12, is_complex<T> ? 20 : 24, is_complex<T> ? 28 : 32},
                               {3, 6, 8, 16, 16}};
  int lanes = 1;
  for (const int limit : limits[sizeof(T) / 8]) lanes *= size > limit ? 2 : 1;
  if (work == GpuWork::prefactored_solve) {  // it has no matrix in registers, and wants many warps
    lanes = smaller(32, size > 4 ? 2 * lanes : lanes);
    return {size - step + 1, size, lanes, lanes >= 16 && sizeof(T) < 16 ? 128 : 64, 8};
  }
  // Neighbouring lanes take neighbouring columns, and so fill sectors of memory.
  if (work == GpuWork::many_solves && size > 2) lanes = larger(lanes, size <= 4 ? 2 : 4);
  const int entries = ceil_div(size, lanes) * (size + 1);
  const int spare = (lanes <= 4 || work == GpuWork::many_solves ? 28 : 18) +
                    (std::is_same_v<T, double>       ? 0
                     : lanes == 32 || sizeof(T) == 4 ? 36
                                                     : 12);
  const int pairs =
      hot && lanes == 16 && size <= 26 ? 2 : 1;  // eight matrices fill a LayoutLeft line
  return {size - step + 1, size, lanes, 64 * pairs,
          gpu_blocks(entries * int{sizeof(T)} / 4 + spare) / pairs};
}

/// A product of extents up to `size` has a thread for each `tile` x `tile` entries of the result.
/// A block has `slots` products.
struct GpuProductClass {
  int size, tile, slots;
};

template <class T>
constexpr GpuProductClass gpu_product_class(int n, int least_slots) {
  const int size = round_up(n, n <= 4 ? 1 : n <= 8 ? 2 : 4);
  const int tile = size <= 3 ? size : size <= 8 || size % 4 != 0 || sizeof(T) == 16 ? 2 : 4;
  const int threads = size * size / (tile * tile), bytes = 2 * size * (size + 1) * int{sizeof(T)};
  int slots = 1;
  while (2 * slots * threads <= 256 && 2 * slots * bytes <= (slots < 4 ? 36 : 24) * 1024)
    slots *= 2;
  return {size, tile, larger(slots, least_slots)};
}

/// In an interleaved batch, like entries of the slots should make a run of this length.
inline constexpr int gpu_interleaved_bytes = 64;

/// For qr and least_squares: the class of an extent, and the lanes that share a matrix of it.
constexpr int gpu_householder_size(int n) {
  return round_up(n, n <= 4 ? 1 : n <= 8 ? 2 : n <= 16 ? 4 : 8);
}
constexpr int gpu_householder_lanes(int size) {
  int lanes = 1;
  for (const int limit : {2, 4, 8, 12, 16}) lanes *= size > limit ? 2 : 1;
  return lanes;
}

/// Up to one extent a thread has a whole qr. Beyond the other, tensor cores are faster than lanes.
inline constexpr int gpu_serial_qr = 3, gpu_lanes_qr = 16;

/// A tridiagonal solve gives each thread this many rows, and this many registers. A block has no
/// more threads than its systems need, since the fewer wait for each other the better.
inline constexpr int gpu_tridiagonal_rows = 8, gpu_tridiagonal_least_threads = 64;
constexpr int gpu_tridiagonal_threads(int entry_bytes) { return entry_bytes == 16 ? 128 : 256; }
constexpr int gpu_tridiagonal_registers(int entry_bytes) {
  return entry_bytes == 4 ? 80 : entry_bytes == 8 ? 128 : 256;
}

/// One thread has a whole system of up to this many rows.
inline constexpr int gpu_short_tridiagonal = 16;

/// The most diagonals below the main one that band substitutions are compiled for.
inline constexpr int gpu_band_limit = 8;
/// Up to this many bands, even a narrow one is factored by a whole warp. The bits are the same.
inline constexpr Index gpu_few_bands = 4096;

/// How warps share a matrix of `least` to `size` rows on the tensor cores; see
/// backends/gpu/tiles.hpp. The left operand of a product passes through shared memory in `phases`.
struct GpuTiling {
  int least, size, down, across = 1, blocks = 1, phases = 1;

  BOTRYS_INLINE constexpr int warps() const { return down * across; }
};

/// For expm. Where a tiling has no warps, one thread has a whole matrix. A block stages `slots`.
struct GpuExpmClass {
  GpuTiling tiling;
  int threads, slots;
};

template <class T>
constexpr GpuExpmClass gpu_expm_class(int n) {
  if (n <= (sizeof(T) == 16 ? 3 : 4)) return {{n, n, 0}, 64, 64};
  const auto of = [size = round_up(n, 8)](int warps, int threads, int slots, int blocks) {
    return GpuExpmClass{{size - 7, size, warps, 1, blocks}, threads, slots};
  };
  if (n <= 8) return of(1, 128, 16, is_complex<T> ? 5 : 8);
  if (n <= 16) return is_complex<T> ? of(1, 64, 4, 4) : of(1, 64, 8, 8);
  if (n <= 24) return is_complex<T> ? of(3, 96, 4, 4) : of(1, 64, 4, 4);
  return is_complex<T> ? of(4, 128, 2, 3) : of(2, 64, 4, 4);
}

/// For expm beyond gpu_limit, and for its relatives. Most of those hold twice the matrices that it
/// does.
template <class T, ExpmKind Kind>
constexpr auto gpu_function_tilings() {
  using Tiling = GpuTiling;
  if constexpr (Kind == ExpmKind::expm && is_complex<T>) {
    return std::array{Tiling{33, 48, 3, 3}, Tiling{49, 64, 4, 4}, Tiling{65, 96, 3, 4, 1, 3}};
  } else if constexpr (Kind == ExpmKind::expm) {
    return std::array{Tiling{33, 40, 1, 5, 4}, Tiling{41, 48, 3, 1, 2},     Tiling{49, 56, 1, 7, 2},
                      Tiling{57, 64, 4, 2},    Tiling{65, 80, 5, 2},        Tiling{81, 96, 2, 4},
                      Tiling{97, 112, 7, 2},   Tiling{113, 128, 8, 2, 1, 2}};
  } else if constexpr (is_complex<T>) {
    return std::array{Tiling{1, 2, 0},      Tiling{3, 8, 1, 1, 12}, Tiling{9, 16, 2, 1, 4},
                      Tiling{17, 32, 4, 2}, Tiling{33, 48, 3, 3},   Tiling{49, 64, 4, 4}};
  } else {
    return std::array{Tiling{1, 2, 0},         Tiling{3, 3, 0},         Tiling{4, 4, 0},
                      Tiling{5, 8, 1, 1, 20},  Tiling{9, 16, 1, 1, 8},  Tiling{17, 24, 3, 1, 4},
                      Tiling{25, 32, 2, 2, 3}, Tiling{33, 40, 1, 5, 3}, Tiling{41, 48, 3, 2},
                      Tiling{49, 56, 1, 7},    Tiling{57, 64, 4, 2}};
  }
}

/// The blocked factorisations are compiled for matrices of up to `size` rows, beside `width`
/// columns of B; see backends/gpu/shared_matrix.hpp.
struct GpuSharedClass {
  int size, width, warps, blocks;
  bool on_chip;
};

/// Two shared matrices have no B. One has only the lower triangle, and one the factor T of each
/// panel of a qr.
inline constexpr int gpu_triangle = 0, gpu_reflectors = 8;

/// The larger a matrix, the more warps it gets. The last class is in the workspace.
template <class T, int Width>
constexpr auto gpu_shared_classes() {
  const auto of = [](int size, bool on_chip = true) {
    const int square = size * (size + Width) * int{sizeof(T)};
    const int bytes = Width == gpu_triangle ? size * (size + 28) / 2 * int{sizeof(T)} : square;
    const int warps = square <= 25'000 ? 1 : square <= 50'000 ? 2 : square <= 100'000 ? 4 : 8;
    const int registers =
        64 + (Width == gpu_triangle ? 1 : ceil_div(size, 32)) * 2 * int{sizeof(T)};
    const int blocks = smaller(228'000 / bytes, 2048 / registers / warps);
    return GpuSharedClass{size, Width, warps, larger(1, blocks), on_chip};
  };
  if constexpr (Width == gpu_triangle) {
    return std::array{of(40), of(48), of(64), of(96), of(128), of(160), of(256), of(256, false)};
  } else if constexpr (Width == gpu_reflectors) {
    return std::array{of(24), of(32), of(48), of(64), of(96), of(128), of(160), of(256, false)};
  } else if constexpr (sizeof(T) == 16) {
    return std::array{of(48), of(64), of(96), of(128), of(256, false)};
  } else {
    return std::array{of(40), of(48), of(64), of(96), of(128), of(160), of(256, false)};
  }
}

/// Precomputed factors are streamed past `width` columns of B at a time, if there are `least` of
/// those.
struct GpuStreamClass {
  int least, width, warps, blocks;
};

template <class T>
constexpr auto gpu_stream_classes() {
  constexpr int warps = sizeof(T) == 16 ? 10 : 20;  // on a multiprocessor
  return std::array{GpuStreamClass{9, 32, 4, sizeof(T) == 4 ? 4 : 2},
                    GpuStreamClass{2, 4, 2, warps / 2}, GpuStreamClass{1, 1, 1, warps}};
}

/// Else they are loaded once for all columns, which pays while they fit on chip.
template <class T>
constexpr bool gpu_streams_factors(int n, Index columns) {
  return columns <= 4 || n > (sizeof(T) == 16 ? 96 : sizeof(T) == 8 ? 144 : 160);
}

/// The threads that take a second look at one matrix, if they can share a square of this side.
constexpr int gpu_second_look_threads(int side) { return side <= 8 ? 32 : side <= 16 ? 128 : 256; }

/// How many shared matrices are in the workspace at once.
constexpr Index gpu_matrices_at_once(int multiprocessors, std::size_t bytes) {
  return smaller<Index>(multiprocessors, workspace_budget / bytes);
}

}  // namespace botrys::detail::tuning

// The tuning table: every choice that depends on measurement. The figures come from an AMD Zen 5
// core and an NVIDIA H100; docs/architecture.md says how to take them again.
//
// A choice of kernel may depend on n and the scalar, but never on the size of the batch: that
// keeps a matrix's bits the same in any batch.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <botrys/core/scalars.hpp>
#include <cstddef>

namespace botrys::detail::tuning {

/// A call takes no more workspace than this, unless one matrix needs more.
inline constexpr std::size_t workspace_budget = std::size_t{128} << 20;

/// The tuned path serves extents up to one limit, and a vendor's library from the other on. The
/// team path takes the rest.
struct Limits {
  int tuned_to, vendor_from;
};

struct Crossovers {
  Limits cpu, gpu;
};

inline constexpr int never = -1;
inline constexpr int gpu_limit = 32;

inline constexpr Crossovers solve{{128, 97}, {gpu_limit, 33}};
inline constexpr Crossovers gemm{{64, 33}, {gpu_limit, 33}};
inline constexpr Crossovers transpose{{64, never}, {gpu_limit, never}};
inline constexpr Crossovers qr{{96, 65}, {gpu_limit, 256}};
inline constexpr Crossovers least_squares{{96, 65}, {gpu_limit, never}};
inline constexpr Crossovers expm{{256, 257}, {gpu_limit, 129}};

/// How much a call copies at a time, where it works on copies. On the CPU they should stay cached.
constexpr std::size_t staging_budget(bool gpu) { return gpu ? workspace_budget / 2 : 512 << 10; }

/// A GPU's library wants as many matrices at once as there is room for.
constexpr std::size_t vendor_budget(bool gpu) {
  return gpu ? workspace_budget / 16 * 15 : staging_budget(false);
}

// The largest n for which a CPU kernel is compiled for that n alone.
template <class T>
inline constexpr int cpu_fixed_solve = is_complex<T> ? 12 : 16;
template <class T>
inline constexpr int cpu_fixed_expm = is_complex<T> ? 2 : 4;

/// How many right-hand sides the CPU solves together.
inline constexpr int cpu_solve_columns = 8;

/// From this many on, it puts them in the lanes, and not the matrices.
inline constexpr int cpu_broadcast_columns = 32;

/// Given factors are used where they lie from this n on, and by this many members at a time.
constexpr int cpu_direct_solve_from(int width) { return width / 2 + 5; }
constexpr int cpu_direct_solves(int bytes) { return larger(2, smaller(16, 8192 / bytes)); }

/// Lanes waste no arithmetic on padding, but their matrices soon outgrow the first-level cache.
constexpr bool cpu_expm_in_lanes(int n, int width) {
  return n <= 15 || (n <= 26 && (width == 16 || 6 * round_up(n, width) >= 7 * n));
}

/// Threads are worth waking for this many multiplications each.
inline constexpr Index cpu_work_per_thread = 20'000;

// How many jobs keep the hardware busy.
inline constexpr Index cpu_jobs_per_thread = 64;
inline constexpr Index gpu_jobs = 65'536;
inline constexpr Index gpu_teams = 1024;

/// To gain parallelism, a shared matrix is factored again only for this many right-hand sides,
/// which cost several times what the factors do.
constexpr Index least_columns(int n) { return 4 * Index{n} + 16; }

/// Likewise, a result is computed again only for this many copies of it.
inline constexpr Index copies_per_job = 64;

// The team path. A GPU team works on chip if it needs no more bytes than this.
inline constexpr std::size_t gpu_team_scratch = 44 * 1024;
constexpr Index gpu_team_warps(Index n) { return n <= 16 ? 1 : n <= 48 ? 4 : 8; }
/// From this n on, CPU threads that have no matrix of their own join a team.
inline constexpr Index cpu_team_of_many = 96;

/// How many bytes ahead of its own matrices a block prefetches.
inline constexpr Index gpu_prefetch_lead = 8 << 20;

/// GPU kernels are compiled for a few classes of sizes. In a solve, `lanes` threads share a matrix.
/// A block has `threads`, and registers are rationed so that `blocks` fit on a multiprocessor.
struct GpuSolveClass {
  int least, size, lanes, threads, blocks;
};

/// The most blocks of 64 threads that fit on a multiprocessor if each thread has these registers.
constexpr int gpu_blocks(int registers) {
  return 2 * smaller(8, 512 / smaller(256, round_up(registers, 8)));
}

enum class GpuWork { fused_solve, given_solve, many_solves, lu, cholesky };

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
  if (work == GpuWork::given_solve) {  // it has no matrix in registers, and wants many warps
    lanes = smaller(32, size > 4 ? 2 * lanes : lanes);
    return {size - step + 1, size, lanes, lanes >= 16 && sizeof(T) < 16 ? 128 : 64, 8};
  }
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
constexpr GpuProductClass gpu_product_class(int n) {
  const int size = round_up(n, n <= 4 ? 1 : n <= 8 ? 2 : 4);
  const int tile = size <= 3 ? size : size <= 8 || size % 4 != 0 || sizeof(T) == 16 ? 2 : 4;
  const int threads = size * size / (tile * tile), bytes = 2 * size * (size + 1) * int{sizeof(T)};
  int slots = 1;
  while (2 * slots * threads <= 256 && 2 * slots * bytes <= (slots < 4 ? 36 : 24) * 1024)
    slots *= 2;
  return {size, tile, slots};
}

/// From this extent on, a product in LayoutLeft is not staged.
inline constexpr int gpu_interleaved_gemm_from = 13;

/// For qr and least_squares: the class of an extent, and the lanes that share a matrix of it.
constexpr int gpu_householder_size(int n) { return round_up(n, n <= 8 ? 2 : n <= 16 ? 4 : 8); }
constexpr int gpu_householder_lanes(int size, int entry_bytes) {
#ifdef HL
  return HL;
#endif
  return size <= 2                        ? 1
         : size <= 4                      ? 2
         : size <= 8                      ? 4
         : size <= 12                     ? 8
         : size <= 16 && entry_bytes < 16 ? 16
         : size <= 16                     ? 16
                                          : 32;
}

/// For expm, `warps` share a matrix on the tensor cores; with 0, one thread has a whole matrix.
/// A block stages `slots` matrices.
struct GpuExpmClass {
  int size, warps, threads, slots, blocks;
};

template <class T>
constexpr GpuExpmClass gpu_expm_class(int n) {
  using Class = GpuExpmClass;
  if (n <= (sizeof(T) == 16 ? 3 : 4)) return {n, 0, 64, 64, 1};
  if (n <= 8) return {8, 1, 128, 16, is_complex<T> ? 5 : 8};
  if (n <= 16) return is_complex<T> ? Class{16, 1, 64, 4, 4} : Class{16, 1, 64, 8, 8};
  if (n <= 24) return is_complex<T> ? Class{24, 3, 96, 4, 4} : Class{24, 1, 64, 4, 4};
  return is_complex<T> ? Class{32, 4, 128, 2, 3} : Class{32, 2, 64, 4, 4};
}

}  // namespace botrys::detail::tuning

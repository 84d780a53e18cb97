// The tuning of the CPU kernels.
#pragma once

#include <botrys/core/descriptor.hpp>
#include <botrys/core/scalars.hpp>

namespace botrys::detail::tuning {

// The largest n for which a CPU kernel is compiled for that n alone.
template <class T>
inline constexpr int cpu_fixed_solve = is_complex<T> ? 12 : 16;
template <class T>
inline constexpr int cpu_fixed_expm = is_complex<T> ? 2 : 4;
inline constexpr int cpu_fixed_gemm = 8, cpu_fixed_triangle = 8;

/// How far ahead a kernel prefetches, if it takes members one by one.
inline constexpr int cpu_lead_bytes = 2048;

/// From this n on, LU has SIMD within each matrix, and takes so many of them in step.
inline constexpr int cpu_rows_lu_from = 92, cpu_rows_in_step = 2;

/// Likewise for Cholesky, and for qr and least_squares.
inline constexpr int cpu_columns_cholesky_from = 160, cpu_rows_qr_from = 160;

/// So many jobs are sooner done one by one than as a group in lanes of this width.
constexpr int cpu_few_jobs(int n, int width) {
  return n <= 12 ? 0 : n < 48 ? width / 4 : width / 2;
}

/// The columns of a factorisation in lanes that are finished together, if an entry has these bytes.
constexpr int cpu_lanes_strip(int n, int bytes) { return 4 * larger(1, 10 * 1024 / (n * bytes)); }

/// How many copies of so many bytes a thread works on at a time: in the cache, and whole groups.
constexpr std::size_t cpu_staged_jobs(std::size_t bytes) {
  return bytes > (96 << 10) ? 2 : 16 * larger<std::size_t>(1, (32 << 10) / (bytes + 1));
}

/// How many right-hand sides the CPU solves together.
inline constexpr int cpu_solve_columns = 8;

/// From this many on, it puts them in the lanes, and not the matrices.
inline constexpr int cpu_broadcast_columns = 32;

/// Factors are used where they lie for up to this many right-hand sides. If they are given, that is
/// from this n on, and by this many members at a time.
inline constexpr int cpu_direct_columns = 4;
constexpr int cpu_direct_solve_from(int width, Index columns) {
  return columns == 1 ? width / 2 + 5 : 40;
}
constexpr int cpu_direct_solves(int bytes) { return larger(2, smaller(16, 8192 / bytes)); }

/// Likewise where they are interleaved, if they have pivots.
inline constexpr int cpu_interleaved_solve_from = 16;

/// Lanes waste no arithmetic on padding, but their matrices soon outgrow the first-level cache.
constexpr bool cpu_expm_in_lanes(int n, int width) {
  return n <= 15 || (n <= 26 && (width == 16 || 6 * round_up(n, width) >= 7 * n));
}

}  // namespace botrys::detail::tuning

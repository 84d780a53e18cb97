// The tuning of the CPU kernels.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/scalars.hpp>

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
inline constexpr int cpu_per_matrix_lu_from = 92, cpu_matrices_in_step = 2;

/// So many work items are sooner done one by one than as a group in lanes of this width.
constexpr int cpu_few_items(Index n, int width) {
  return n <= 12 ? 0 : n < 48 ? width / 4 : width / 2;
}

/// The columns of a factorisation in lanes that are finished together, if an entry has these bytes.
constexpr int cpu_interleaved_strip(int n, int bytes) {
  return 4 * larger(1, 10 * 1024 / (n * bytes));
}

/// How many copies of so many bytes a thread works on at a time: in the cache, and whole groups.
constexpr std::size_t cpu_staged_items(std::size_t bytes) {
  return bytes > (96 << 10) ? 2 : 16 * larger<std::size_t>(1, (32 << 10) / (bytes + 1));
}

/// How many right-hand sides the CPU solves together.
inline constexpr int cpu_solve_columns = 8;

/// From this many on, it puts them in the lanes, and not the matrices.
inline constexpr int cpu_broadcast_columns = 32;

/// How many members take each step of a per-matrix substitution together, if factors have these
/// bytes.
constexpr int cpu_solves_in_step(int bytes) { return larger(2, smaller(16, 8192 / bytes)); }

/// How many SIMD vectors of right-hand sides meet one band together.
template <class T>
inline constexpr int cpu_band_groups = is_complex<T> ? 2 : 4;

}  // namespace botrys::detail::tuning

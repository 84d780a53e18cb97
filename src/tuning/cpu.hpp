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

}  // namespace botrys::detail::tuning

// This folder has the parameters of kernels that depend on measurement. Which kernel runs when is
// in each operation's table. The figures come from an AMD Zen 5 core and an NVIDIA H100;
// docs/architecture.md says how to take them again. A choice of kernel may depend on the size of
// the batch only where the bits stay the same.
//
// Here: how the work of a call is divided.
#pragma once

#include <botrys/detail/core/descriptor.hpp>
#include <botrys/detail/core/reals.hpp>
#include <cstddef>

namespace botrys::detail::tuning {

/// A call takes no more workspace than this, unless one matrix needs more. On the host it may take
/// so much more for each thread.
inline constexpr std::size_t workspace_budget = std::size_t{128} << 20;
inline constexpr std::size_t cpu_thread_budget = std::size_t{32} << 20;

/// How many of `count` things fit in the budget; at least one.
constexpr Index chunk_size(Index count, std::size_t bytes_each, std::size_t budget) {
  return larger<Index>(
      1, smaller(count, static_cast<Index>(budget / larger<std::size_t>(bytes_each, 1))));
}

/// How many of a host call's threads can have `bytes` each.
constexpr Index cpu_threads_with_room(Index threads, std::size_t bytes) {
  if (bytes <= cpu_thread_budget) return threads;
  return static_cast<Index>((workspace_budget / 2 + threads * cpu_thread_budget) / bytes);
}

/// The room for copies of members that need `bytes` each: `usual`, or enough for a pack of SIMD
/// lanes on each host thread.
constexpr std::size_t room_for_copies(std::size_t usual, Index host_threads, std::size_t bytes) {
  const std::size_t each = smaller(16 * bytes, cpu_thread_budget / 2);
  return usual > host_threads * each ? usual : host_threads * each;
}

/// Of each kind of state that is kept for GPU streams, the least recently used goes beyond this
/// total. A stream counts as having at least so many bytes.
inline constexpr std::size_t streams_budget = std::size_t{1} << 30, least_stream_bytes = 16 << 20;

/// A call records doubts on at most this many results at a time.
inline constexpr Index most_doubts = Index{1} << 27, few_doubts = Index{1} << 16;

/// In expm_multiply, how much slower each multiplication by a vector is than one in a product.
inline constexpr int cpu_vector_cost = 2, gpu_vector_cost = 8, team_vector_cost = 2;

/// Up to this size of block, one kernel does a whole block-tridiagonal solve.
inline constexpr int fused_block_solve = 16;

/// How much a call copies at a time, where it works on copies. On the CPU they should stay cached.
constexpr std::size_t staging_budget(bool gpu) { return gpu ? workspace_budget / 2 : 512 << 10; }

/// Likewise where the copies are summed. The order of the sum must not depend on the threads, so
/// there are always enough members for many of those.
constexpr std::size_t summing_budget(bool gpu, std::size_t bytes_each) {
  return smaller(staging_budget(true), larger(staging_budget(gpu), 256 * bytes_each));
}

/// A GPU's library wants as many matrices at once as there is room for.
constexpr std::size_t vendor_budget(bool gpu) {
  return gpu ? workspace_budget / 16 * 15 : staging_budget(false);
}

/// On the host, a ragged batch is taken so many bytes at a time for each thread, and a group in
/// multiples of so many members.
inline constexpr Index ragged_window = 8 << 20, ragged_least_part = 64;

/// Threads are worth waking for this many multiplications each.
inline constexpr Index cpu_work_per_thread = 20'000;

// How many work items keep the hardware busy.
inline constexpr Index cpu_items_per_thread = 64;
inline constexpr Index gpu_items = 65'536;
inline constexpr Index gpu_teams = 1024;

/// To gain parallelism, a shared matrix is factored again only for this many right-hand sides,
/// which cost several times what the factors do.
constexpr Index least_columns(int n) { return 4 * Index{n} + 16; }

/// Likewise, a result is computed again only for this many copies of it.
inline constexpr Index copies_per_item = 64;

/// And the powers of a matrix only for this many times.
inline constexpr Index times_per_item = 16;

// The team path. A GPU team works on chip if it needs no more bytes than this.
inline constexpr std::size_t gpu_team_scratch = 44 * 1024;
constexpr Index gpu_team_warps(Index n) { return n <= 16 ? 1 : n <= 48 ? 4 : n <= 128 ? 8 : 16; }
/// From this n on, CPU threads that have no matrix of their own join a team.
inline constexpr Index cpu_team_of_many = 96;

}  // namespace botrys::detail::tuning

// tridiagonal_solve (gtsv) on a GPU, by the segments of gpu_partition.hpp. Each thread has one leaf
// in its registers, or all of a very short system, so no factor is ever written to memory.
//
// A block takes several short systems whole. A long one takes three kernels: each block reduces a
// partition to one segment, one block finds the interfaces between partitions, and each block then
// does its partition again, from those interfaces.
#pragma once

#include <botrys/detail/core/arena.hpp>
#include "backends/gpu/launch.hpp"
#include "ops/band/gpu_gtsv_rows.hpp"
#include "ops/band/gpu_gtsv_systems.hpp"

namespace botrys::detail::gpu {

/// A thread for each system of up to M rows, which is not periodic.
template <class T, int M>
struct ShortKernel {
  static constexpr int threads = tuning::gpu_tridiagonal_least_threads,
                       blocks = tuning::gpu_blocks(48 + M * (int{sizeof(T)} + 1));

  static BOTRYS_DEVICE void run(const Systems<T>& all, Index block) {
    const BandSolveProblem<T>& problem = all.problem;
    const Index system = block * threads + this_thread(), column = all.column_of(system);
    const Member member = system < all.count() ? all.member_of(system) : Member{};
    const TridiagonalRows<T, M> own(problem, member, column, 0, problem.shape.n);
    T x[M] = {};
    solve_in_order(own.rows, problem.shape.n, all.limit, x);
    if (!member) return;
    const bool sound = own.all_finite(x);
    if (sound) own.store(x, problem.x[member].from(0, column), problem.shape.n);
    all.finalize(member, column, sound);
  }
};

enum class Phase { whole, reduce, expand };

template <class T, Phase phase, int Threads = Systems<T>::threads>
struct LeafKernel {
  static constexpr int M = Systems<T>::rows_per_leaf, threads = Threads,
                       blocks = 65'536 / tuning::gpu_tridiagonal_registers(sizeof(T)) / threads;

  static BOTRYS_DEVICE void run(const Systems<T>& all, Index block) {
    const int thread = this_thread();
    __shared__ Segment<T> segments[SegmentTree<T>::spread(threads)];
    __shared__ Interface<T> interfaces[2 * threads];
    __shared__ bool sound[threads];
    const BandSolveProblem<T>& problem = all.problem;
    const int per_block = all.per_block;
    const int partition = phase == Phase::whole ? 0 : static_cast<int>(block % all.partitions);
    const Index first_system = phase == Phase::whole ? block * per_block : block / all.partitions;
    const SegmentTree<T> tree{
        segments,
        interfaces,
        static_cast<int>(smaller<Index>(per_block, all.count() - first_system)),
        smaller(threads, all.leaves - partition * threads),
        thread,
        threads,
        all.limit};

    // Neighbouring threads take what is nearest in memory: rows, or else systems.
    const bool across = problem.b.row_stride != 1;
    const unsigned t = thread;
    const int own = across ? t % per_block : t / tree.count,
              index = across ? t / per_block : t % tree.count;
    const Index system = first_system + own, column = all.column_of(system);
    const bool in_tree = own < tree.systems && index < tree.count;
    const Member member = in_tree ? all.member_of(system) : Member{};
    const int leaf = partition * threads + index;
    const int first_row = leaf * all.share + smaller(leaf, all.longer),
              count = member ? all.share + (leaf < all.longer ? 1 : 0) : 0;

    const TridiagonalRows<T, M> rows(problem, member, column, first_row, count);
    Leaf<T, M> own_leaf;
    const Segment<T> segment = own_leaf.reduce(rows.rows, count, all.limit);
    BOTRYS_UNROLL for (int e = 0; in_tree && e < 11; ++e) {
      tree.segment(own, index).entries[e] = segment.entries[e];
    }
    sound[thread] = true;
    tree.reduce();

    if constexpr (phase == Phase::reduce) {
      if (thread == 0)
        all.segments[first_system * all.segments_apart() + SegmentTree<T>::spread(partition)] =
            tree.segments[0];
      return;
    } else if constexpr (phase == Phase::expand) {
      const Interface<T>* ends = all.interfaces + first_system * (all.partitions + 1);
      if (!is_finite(ends[0].before)) return;
      if (thread < 2) tree.interface_of(0, thread * tree.count) = ends[partition + thread];
    } else {
      tree.close();
    }
    tree.expand();

    T x[M] = {};
    if (member)
      own_leaf.expand(tree.interface_of(own, index), tree.interface_of(own, index + 1), count, x);
    const bool finite = rows.all_finite(x);
    if constexpr (phase == Phase::whole) {
      if (!finite) sound[own] = false;
      __syncthreads();
      if (member && index == 0) all.finalize(member, column, sound[own]);
      if (!member || !sound[own]) return;
    } else if (!finite) {
      // If X is B, other partitions have overwritten it, and the second look finds it not finite.
      problem.doubts.raise(member, column);
    }
    if (member) rows.store(x, problem.x[member].from(first_row, column), count);
  }
};

/// Finds the interfaces between the partitions of one long system. If one is not finite, nor is the
/// first.
template <class T>
struct InterfaceKernel {
  static constexpr int threads = 256, blocks = 1;

  static BOTRYS_DEVICE void run(const Systems<T>& all, Index system) {
    const SegmentTree<T> tree{all.segments + system * all.segments_apart(),
                              all.interfaces + system * (all.partitions + 1),
                              1,
                              all.partitions,
                              this_thread(),
                              threads,
                              all.limit};
    tree.reduce();
    tree.close();
    tree.expand();
    bool finite = true;
    for (int j = this_thread(); j < all.partitions; j += threads)
      finite &=
          is_finite(tree.interface_of(0, j).before) && is_finite(tree.interface_of(0, j).after);
    finite = __syncthreads_and(finite) != 0;
    const Member member = all.member_of(system);
    if (this_thread() != 0 || !member) return;
    if (!finite) tree.interface_of(0, 0).before = not_a_number<T>();
    all.finalize(member, all.column_of(system), finite);
  }
};

template <class T, int M = 4>
void solve_short(const Target& target, const Systems<T>& all) {
  if constexpr (M < tuning::gpu_short_tridiagonal) {
    if (all.problem.shape.n > M) return solve_short<T, 2 * M>(target, all);
  }
  using Kernel = ShortKernel<T, M>;
  launch<Kernel>(target, all, {ceil_div<Index>(all.count(), Kernel::threads)});
}

template <class T, int Threads = tuning::gpu_tridiagonal_least_threads>
void solve_whole(const Target& target, Systems<T> all) {
  if constexpr (Threads < Systems<T>::threads) {
    // Interleaved systems must be several to a block, to use whole sectors of memory.
    const int wanted = all.problem.b.row_stride == 1 ? 1 : 8;
    if (all.leaves * wanted > Threads) return solve_whole<T, 2 * Threads>(target, all);
  }
  all.per_block = Threads / all.leaves;
  launch<LeafKernel<T, Phase::whole, Threads>>(target, all,
                                               {ceil_div<Index>(all.count(), all.per_block)});
}

/// For systems of one partition.
template <class T>
void solve_in_blocks(const Target& target, const Systems<T>& all) {
  const BandShape shape = all.problem.shape;
  shape.n <= tuning::gpu_short_tridiagonal && !shape.folded ? solve_short(target, all)
                                                            : solve_whole(target, all);
}

/// Returns the bytes of workspace that it needs.
template <class T>
std::size_t solve_tridiagonal(const Target& target, const BandSolveProblem<T>& problem) {
  Systems<T> all{problem};
  all.leaves = ceil_div(problem.shape.n, Systems<T>::rows_per_leaf);
  all.partitions = ceil_div(all.leaves, Systems<T>::threads);
  all.share = problem.shape.n / all.leaves;
  all.longer = problem.shape.n % all.leaves;
  if (all.partitions == 1) {
    all.members = problem.batch.size();
    solve_in_blocks(target, all);
    return 0;
  }
  const Index partitions = all.segments_apart() + 1;
  const std::size_t system_bytes = partitions * (sizeof(Segment<T>) + sizeof(Interface<T>));
  const Index chunk = tuning::chunk_size(problem.batch.size(), system_bytes * problem.columns,
                                         tuning::workspace_budget / 4);
  Arena arena(target.workspace);

  all.segments = arena.take<Segment<T>>(chunk * problem.columns * partitions);
  all.interfaces = arena.take<Interface<T>>(chunk * problem.columns * partitions);
  for (all.first = 0; !arena.measuring() && all.first < problem.batch.size(); all.first += chunk) {
    all.members = smaller(chunk, problem.batch.size() - all.first);
    launch<LeafKernel<T, Phase::reduce>>(target, all, {all.count() * all.partitions});
    launch<InterfaceKernel<T>>(target, all, {all.count()});
    launch<LeafKernel<T, Phase::expand>>(target, all, {all.count() * all.partitions});
  }
  return arena.used();
}

}  // namespace botrys::detail::gpu

// tridiagonal_solve on a GPU, by the segments of partition.hpp. Each thread has one leaf in its
// registers, so no factor is ever written to memory. Every column of every member is a system.
//
// A block takes several short systems whole. A long one takes three kernels: each block reduces a
// stretch to one segment, one block finds the joints between stretches, and each block then does
// its stretch again, from those joints.
#pragma once

#include <botrys/algorithms/team_band.hpp>

#include "gpu/launch.hpp"
#include "gpu/partition.hpp"
#include "team/kernels.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// What a system's flag says. A member has a flag too, which is set if any of its systems' is.
enum Flag : int { solved, to_be_redone, overflowed };

/// The systems of the members at some positions of the batch.
template <class T>
struct Systems {
  static constexpr int rows_per_leaf = tuning::gpu_tridiagonal_rows,
                       threads = tuning::gpu_tridiagonal_threads(sizeof(T));

  BandSolveProblem<T> problem;
  Index first = 0, members = 0;
  int leaves = 0, stretches = 0;  ///< Of each system.
  int share = 0, longer = 0;      ///< Each leaf has `share` rows, and the first `longer` one more.
  int per_block = 1;
  int* member_flags = nullptr;
  int* flags = nullptr;
  Segment<T>* segments = nullptr;  ///< Of the stretches.
  Joint<T>* joints = nullptr;

  BOTRYS_FUNCTION Index count() const { return members * problem.columns; }
  /// Where one block decides for a whole member, no kernel need clear the flags first.
  BOTRYS_FUNCTION bool sets_every_flag() const { return stretches == 1 && problem.columns == 1; }
  BOTRYS_FUNCTION Index segments_apart() const { return SegmentTree<T>::spread(stretches); }

  BOTRYS_DEVICE void flag(Index system, Flag value) const {
    flags[system] = value;
    member_flags[system / problem.columns] = to_be_redone;
  }
};

enum class Phase { whole, reduce, expand };

template <class T, Phase phase, int Threads = Systems<T>::threads>
struct LeafKernel {
  static constexpr int M = Systems<T>::rows_per_leaf, threads = Threads,
                       blocks = 65'536 / tuning::gpu_tridiagonal_registers(sizeof(T)) / threads;
  using Real = RealOf<T>;

  static BOTRYS_DEVICE void run(const Systems<T>& all, Index block) {
    const int thread = this_thread();
    __shared__ Segment<T> segments[SegmentTree<T>::spread(threads)];
    __shared__ Joint<T> joints[2 * threads];
    __shared__ unsigned largest[threads][2];
    const BandSolveProblem<T>& problem = all.problem;
    const int per_block = all.per_block;
    const int stretch = phase == Phase::whole ? 0 : static_cast<int>(block % all.stretches);
    const Index first_system = phase == Phase::whole ? block * per_block : block / all.stretches;
    const SegmentTree<T> tree{
        segments,
        joints,
        static_cast<int>(smaller<Index>(per_block, all.count() - first_system)),
        smaller(threads, all.leaves - stretch * threads),
        thread,
        threads};

    // Neighbouring threads take what is nearest in memory: rows, or else systems.
    const bool across = problem.b.row_stride != 1;
    const unsigned t = thread;
    const int own = across ? t % per_block : t / tree.count,
              index = across ? t / per_block : t % tree.count;
    const Index system = first_system + own,
                position = problem.columns == 1 ? system : system / problem.columns;
    const bool in_tree = own < tree.systems && index < tree.count;
    const Member member = in_tree ? problem.batch.at(all.first + position) : Member{};
    const Index column = system - position * problem.columns;
    const int leaf = stretch * threads + index;
    const int first_row = leaf * all.share + smaller(leaf, all.longer),
              count = member ? all.share + (leaf < all.longer ? 1 : 0) : 0;

    T rows[M][4] = {};
    if (member) load(problem, member, column, first_row, count, rows);
    unsigned in_b = 0, on_diagonal[M];
    BOTRYS_UNROLL for (int i = 0; i < M; ++i) {
      in_b = larger(in_b, magnitude(rows[i][3]));
      on_diagonal[i] = magnitude(rows[i][1]);
    }
    Leaf<T, M> own_leaf;
    const Segment<T> segment = own_leaf.reduce(rows, count);
    BOTRYS_UNROLL for (int e = 0; in_tree && e < 10; ++e) {
      tree.segment(own, index).entries[e] = segment.entries[e];
    }
    largest[thread][0] = largest[thread][1] = 0;
    tree.reduce();

    if constexpr (phase == Phase::reduce) {
      if (thread == 0)
        all.segments[first_system * all.segments_apart() + SegmentTree<T>::spread(stretch)] =
            segments[0];
      return;
    } else if constexpr (phase == Phase::expand) {
      if (all.flags[first_system] == to_be_redone) return;
      if (thread < 2)
        tree.joint(0, thread * tree.count) =
            all.joints[first_system * (all.stretches + 1) + stretch + thread];
    } else {
      tree.close();
    }
    tree.expand();

    T x[M] = {};
    if (member) own_leaf.expand(tree.joint(own, index), tree.joint(own, index + 1), count, x);
    unsigned in_x = 0, in_terms = 0;
    BOTRYS_UNROLL for (int i = 0; i < M; ++i) {
      in_x = larger(in_x, magnitude(x[i]));
      in_terms = larger(in_terms, on_diagonal[i] + magnitude(x[i]));
    }
    const bool finite = in_x < leading_bits(Real(INFINITY));
    if constexpr (phase == Phase::whole) {
      if (member) {
        atomicMax(&largest[own][0], in_b);
        atomicMax(&largest[own][1], finite ? in_terms : UINT_MAX);
      }
      __syncthreads();
      if (member && is_suspect(largest[own][0], largest[own][1]))
        return all.flag(system, to_be_redone);
      if (in_tree && index == 0 && all.sets_every_flag()) all.member_flags[system] = solved;
    } else if (!finite) {  // other stretches may have overwritten B by now
      all.flag(system, overflowed);
    }
    each_row(problem.x[member].from(first_row, column), count,
             [&](int i, T& entry) BOTRYS_LAMBDA { entry = x[i]; });
  }

  /// Roughly the logarithm of a size, with a bias. It is largest for what is not finite.
  static BOTRYS_DEVICE unsigned magnitude(T x) {
    return leading_bits(is_complex<T> ? largest_part(x) : real_part(x)) & INT_MAX;
  }

  /// Calls f(i, entry) for the rows [begin, end) of a column. Neighbours need no address of their
  /// own.
  template <class U, class F>
  static BOTRYS_DEVICE void each_row(Matrix<U> column, int end, F f, int begin = 0) {
    const auto by = [&](Index stride) BOTRYS_LAMBDA {
      U* entry = column.data;
      BOTRYS_UNROLL for (int i = 0; i < M; ++i, entry += stride) {
        if ((i > 0 || begin == 0) && i < end) f(i, *entry);
      }
    };
    column.row_stride == 1 ? by(1) : by(column.row_stride);
  }

  static BOTRYS_DEVICE void load(const BandSolveProblem<T>& problem, Member member, Index column,
                                 int first_row, int count, T (&rows)[M][4]) {
    const Band<T>& a = problem.a;
    BOTRYS_UNROLL for (int d = -1; d <= 1; ++d) {
      // In the transpose, a diagonal is the opposite one, and its places shift by one.
      const int stored = a.transposed ? -d : d, shift = a.transposed == a.by_rows ? d : 0;
      const Matrix<const T> diagonal = (stored == 0  ? a.diagonal
                                        : stored < 0 ? a.lower
                                                     : a.upper)[member]
                                           .transposed();
      const bool at_start = d < 0 && first_row == 0, at_end = d > 0 && first_row + count == a.n;
      const T corner = (at_start || at_end) && a.periodic
                           ? diagonal(at_start == (shift == 0) ? 0 : a.n - 1, 0)
                           : T{};
      BOTRYS_UNROLL for (int i = 0; i < (d == 0 ? 0 : d < 0 ? 1 : M); ++i) rows[i][d + 1] = corner;
      each_row(
          diagonal.from(first_row + shift, 0), count - (at_end ? 1 : 0),
          [&](int i, T entry) BOTRYS_LAMBDA { rows[i][d + 1] = entry; }, at_start ? 1 : 0);
    }
    each_row(problem.b[member].from(first_row, column), count,
             [&](int i, T entry) BOTRYS_LAMBDA { rows[i][3] = entry; });
    BOTRYS_UNROLL for (int e = 0; e < 3 * M; ++e) {
      rows[e / 3][e % 3] = conjugate_if(a.conjugated, rows[e / 3][e % 3]);
    }
  }

  /// From the magnitudes of the largest entry of b, and of the largest diagonal term of A x. If the
  /// terms cancel to nearly all digits, the plain order of elimination may meet an exact zero.
  static BOTRYS_DEVICE bool is_suspect(unsigned in_b, unsigned in_terms) {
    return in_terms > in_b + leading_bits(power_of_two<Real>(Format<Real>::mantissa_bits * 7 / 8));
  }
};

/// Finds the joints between the stretches of one long system.
template <class T>
struct JointKernel {
  static constexpr int threads = 256, blocks = 1;

  static BOTRYS_DEVICE void run(const Systems<T>& all, Index system) {
    const SegmentTree<T> tree{all.segments + system * all.segments_apart(),
                              all.joints + system * (all.stretches + 1),
                              1,
                              all.stretches,
                              this_thread(),
                              threads};
    tree.reduce();
    tree.close();
    tree.expand();
    for (int j = this_thread(); j < all.stretches; j += threads) {
      if (!is_finite(tree.joint(0, j).before) || !is_finite(tree.joint(0, j).after))
        all.flag(system, to_be_redone);
    }
  }
};

/// Reports a run of members, and solves again those with a flag.
template <class T>
struct ConcludeSystems {
  static constexpr Index members = 256;

  Systems<T> all;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* memory) const {
    const BandSolveProblem<T>& problem = all.problem;
    const Index first = job * members, count = smaller(members, all.members - first);
    const bool any_flag = team.max(count, [&](Index m) {
      if (const Member member = problem.batch.at(all.first + first + m))
        report(problem.info, member, status::success);
      return all.member_flags[first + m];
    }) != solved;
    for (Index m = first; any_flag && m < first + count; ++m) {
      const Member member = problem.batch.at(all.first + m);
      if (all.member_flags[m] == solved || !member) continue;
      Arena arena(memory);
      BandSolver<T> solver(problem, arena);
      solver.prepare(team, member);
      solver.solve(team, member, [&](Index column) {
        return all.flags[m * problem.columns + column] == to_be_redone;
      });
    }
  }
};

template <class T, int Threads = tuning::gpu_tridiagonal_least_threads>
void solve_whole(const GpuSpace& exec, const std::string& label, Systems<T> all) {
  if constexpr (Threads < Systems<T>::threads) {
    // Interleaved systems must be several to a block, to use whole sectors of memory.
    const int wanted = all.problem.b.row_stride == 1 ? 1 : 8;
    if (all.leaves * wanted > Threads) return solve_whole<T, 2 * Threads>(exec, label, all);
  }
  all.per_block = Threads / all.leaves;
  launch<LeafKernel<T, Phase::whole, Threads>>(exec, label, all,
                                               {ceil_div<Index>(all.count(), all.per_block)});
}

/// Without workspace it only says how much it needs.
template <class T>
std::size_t solve_tridiagonal(const GpuSpace& exec, const std::string& label,
                              const BandSolveProblem<T>& problem, std::byte* workspace) {
  Systems<T> all{problem};
  all.leaves = ceil_div(problem.shape.n, Systems<T>::rows_per_leaf);
  all.stretches = ceil_div(all.leaves, Systems<T>::threads);
  all.share = problem.shape.n / all.leaves;
  all.longer = problem.shape.n % all.leaves;
  const Index stretches = all.stretches > 1 ? all.segments_apart() + 1 : 0;
  const std::size_t system_bytes =
      2 * sizeof(int) + stretches * (sizeof(Segment<T>) + sizeof(Joint<T>));
  const Index chunk = team::chunk_size(problem.batch.size(), system_bytes * problem.columns,
                                       tuning::workspace_budget / 4);
  Arena arena(workspace);
  all.member_flags = arena.take<int>(chunk * (1 + problem.columns));
  all.segments = arena.take<Segment<T>>(chunk * problem.columns * stretches);
  all.joints = arena.take<Joint<T>>(chunk * problem.columns * stretches);
  const auto league = [&](Index members) {
    return team::League(exec, ceil_div(members, ConcludeSystems<T>::members), 0,
                        BandSolver<T>::bytes(problem));
  };
  for (all.first = 0; !arena.measuring() && all.first < problem.batch.size(); all.first += chunk) {
    all.members = smaller(chunk, problem.batch.size() - all.first);
    all.flags = all.member_flags + all.members;
    if (!all.sets_every_flag())
      team::Kernels<GpuSpace>{exec, label, 0, 0}.clear(all.member_flags, all.members + all.count());
    if (all.stretches == 1) {
      solve_whole(exec, label, all);
    } else {
      launch<LeafKernel<T, Phase::reduce>>(exec, label, all, {all.count() * all.stretches});
      launch<JointKernel<T>>(exec, label, all, {all.count()});
      launch<LeafKernel<T, Phase::expand>>(exec, label, all, {all.count() * all.stretches});
    }
    league(all.members).run(label, workspace + arena.used(), ConcludeSystems<T>{all});
  }
  return arena.used() + league(chunk).workspace_bytes();
}

}  // namespace botrys::detail::gpu

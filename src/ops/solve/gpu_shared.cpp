// The dense solves (gesv, getrs, potrs, trsm) beyond n = 32 on a GPU, in a SharedMatrix (see
// backends/gpu/shared_matrix.hpp).

#include "backends/second_look/gpu.hpp"
#include "ops/lu/gpu_getrf_shared.hpp"
#include "ops/solve/gpu_streamed.hpp"
#include "ops/solve/problem.hpp"
#include "ops/solve/second_look.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Arguments = SharedArguments<SolveProblem<T>>;

/// One column of B is fused with the elimination.
template <tuning::GpuSharedClass Class>
struct FusedSolve : SharedMatrix<T, Class> {
  static BOTRYS_DEVICE void run(const Arguments& arguments, Index item) {
    const SolveProblem<T>& problem = arguments.problem;
    const Member member = problem.batch.member(item, 0);
    if (!member) return;
    const SharedMatrix<T, Class> smem(arguments);
    const int n = smem.n, j = Class.size;
    smem.start_load(problem.a, problem.batch, item, member);
    smem.each(0, smem.side, [&](int i) BOTRYS_INLINED {
      i < n ? smem.start_fetch(smem(i, j), problem.b[member](i, 0)) : void(smem(i, j) = T{});
    });
    smem.finish_load(problem.a, member);
    const bool sound = getrf_shared<true>(smem, problem.a, member);
    trsm<false, false>(smem, 1);
    if (sound && is_finite(smem(0, j))) {
      smem.each(0, n, [&](int i) BOTRYS_INLINED { problem.x[member](i, 0) = smem(i, j); });
      if (smem.thread == 0) report(problem.info, member, status::success);
    } else if (smem.thread == 0) {
      problem.doubts.raise(member, 0);
    }
  }
};

/// Any factors, and any number of columns and of members that share them. Each pass takes some
/// columns of one member, or all columns of several.
template <tuning::GpuSharedClass Class>
struct ManySolves : SharedMatrix<T, Class> {
  using Own = SharedMatrix<T, Class>;

  struct Pass {
    Index item, sharer, first;
    int members, columns;

    BOTRYS_DEVICE int count() const { return members * columns; }
  };

  /// One column of a pass.
  struct Place {
    Member member;

    Index column;  ///< Of B and X.
    int j;         ///< Of the shared matrix.
  };

  static BOTRYS_DEVICE void run(const Arguments& arguments, Index item) {
    const SolveProblem<T>& problem = arguments.problem;
    const Own smem(arguments);
    const Member source = problem.batch.source(item);
    smem.start_load(problem.a, problem.batch, item, source, problem.factors.shape());
    if (!prepare(smem, problem, source)) {
      if (smem.thread == 0) problem.doubts.raise(problem.batch, item);
      return;
    }
    const Index sharers = problem.batch.sharers();
    const int columns = static_cast<int>(smaller<Index>(problem.columns, Class.width));
    const int members = Class.width / columns;
    BOTRYS_ROLLED for (Index sharer = 0; sharer < sharers; sharer += members) {
      BOTRYS_ROLLED for (Index first = 0; first < problem.columns; first += columns) {
        const Pass pass{item, sharer, first,
                        static_cast<int>(smaller<Index>(members, sharers - sharer)),
                        static_cast<int>(smaller<Index>(columns, problem.columns - first))};
        solve(smem, problem, pass);
      }
    }
  }

  /// Leaves the factors in the shared matrix, with the order of their rows. Returns whether they
  /// can be trusted.
  static BOTRYS_DEVICE bool prepare(const Own& smem, const SolveProblem<T>& problem,
                                    Member source) {
    const Factors factors = problem.factors;
    const int n = smem.n;
    bool in_range = true;
    if (!factors.prefactored) {
      smem.finish_load(problem.a, source);
      if (!getrf_shared<false>(smem, problem.a, source)) return false;
      order_rows(smem);
      return true;
    }
    const Matrix<const int> pivots = problem.pivots[source];
    smem.each(0, n, [&](int k) BOTRYS_INLINED {
      const int pivot = pivots.data == nullptr ? k + 1 : pivots(k, 0);
      in_range &= pivot >= 1 && pivot <= n;
      smem.records->indices[k] = pivots.data == nullptr ? k : pivot;
    });
    if (pivots.data != nullptr) order_rows(smem);
    smem.finish_load(problem.a, source);
    smem.each(0, factors.has_diagonal() ? n : 0, [&](int k) BOTRYS_INLINED {
      const T entry = factors.hermitian ? from_real<T>(real_part(smem(k, k))) : smem(k, k);
      in_range &= in_safe_range(size(entry));
      smem.records->inverses[k] = reciprocal_in_range(entry);
      BOTRYS_UNROLL_BY_4 for (int i = 0; i < (factors.hermitian ? k : 0); ++i) {
        smem(i, k) = conjugate(smem(k, i));
      }
    });
    return __syncthreads_and(in_range) != 0;
  }

  /// Turns pivots into an order. Each place waits in the first column of B until all are found.
  static BOTRYS_DEVICE void order_rows(const Own& smem) {
    const auto waiting = [&](int i) BOTRYS_INLINED -> int& {
      return reinterpret_cast<int&>(smem(i, Class.size));
    };
    smem.sync();
    smem.each(0, smem.n, [&](int i) BOTRYS_INLINED {
      waiting(i) = row_at({smem.records->indices, 1, 0}, smem.n, i);
    });
    smem.sync();
    smem.each(0, smem.n, [&](int i) BOTRYS_INLINED { smem.records->indices[i] = waiting(i); });
    smem.sync();
  }

  /// Calls f(place, row) for each entry of a pass, in an order that suits the layout of `like`.
  template <class U, class F>
  static BOTRYS_DEVICE void each_entry(const Own& smem, const Batch& batch, Pass pass,
                                       const Matrices<U>& like, F f) {
    const int count = pass.count();
    const int most = smaller(count, llabs(like.row_stride) == 1 ? 4 : warp_size);
    const int shift = 32 - __clz(most - 1), across = 1 << shift;
    const int down = Own::threads >> shift;
    BOTRYS_ROLLED for (int c = smem.lane & (across - 1); c < count; c += across) {
      const int m = pass.members == 1 ? 0 : c / pass.columns;
      const Member member = batch.member(pass.item, pass.sharer + m);
      BOTRYS_UNROLL_BY_4 for (int i = smem.thread >> shift; i < smem.side; i += down) {
        f(Place{member, pass.first + c - m * pass.columns, Class.size + c}, i);
      }
    }
  }

  static BOTRYS_DEVICE void solve(const Own& smem, const SolveProblem<T>& problem, Pass pass) {
    const Factors factors = problem.factors;
    const int n = smem.n, count = pass.count();
    each_entry(smem, problem.batch, pass, problem.b, [&](Place at, int i) BOTRYS_INLINED {
      const int row = i >= n ? -1 : factors.pivots_last ? i : smem.records->indices[i];
      if (at.member && row >= 0 && !problem.inverts) {
        smem.start_fetch(smem(i, at.j), problem.b[at.member](row, at.column));
      } else {
        smem(i, at.j) = from_real<T>(row == at.column ? 1 : 0);
      }
    });
    finish_copies();
    trsm<true>(smem, factors.lower, count);
    trsm<false>(smem, factors.upper, count);

    const int last = factors.last_unknown(n);
    const unsigned failed =
        lanes_where(smem.lane < count && !is_finite(smem(last, Class.size + smem.lane)));
    each_entry(smem, problem.batch, pass, problem.x, [&](Place at, int i) BOTRYS_INLINED {
      if (at.member && i < n && (failed >> (at.j - Class.size) & 1) == 0)
        problem.x[at.member](factors.pivots_last ? smem.records->indices[i] : i, at.column) =
            smem(i, at.j);
    });
    smem.each(0, count, [&](int c) BOTRYS_INLINED {
      const Member member = problem.batch.member(pass.item, pass.sharer + c / pass.columns);
      const Index column = pass.first + c % pass.columns;
      if (member && column == 0) report(problem.info, member, status::success);
      if (member && (failed >> c & 1) != 0) problem.doubts.raise(member, column);
    });
    smem.sync();
  }
};

}  // namespace

template <>
std::size_t run<"shared memory">(const Target& target, const SolveProblem<T>& problem) {
  return launch_on_shared<FusedSolve, 1>(target, problem);
}

template <>
std::size_t run<"shared memory, many rhs">(const Target& target, const SolveProblem<T>& problem) {
  return launch_on_shared<ManySolves, warp_size>(target, problem);
}

template <>
std::size_t run<"streamed">(const Target& target, const SolveProblem<T>& problem) {
  run_streamed(target, problem);
  return 0;
}

BOTRYS_GPU_SECOND_LOOK(SolveProblem<T>)

}  // namespace botrys::detail::gpu

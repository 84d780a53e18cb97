// Every kind of solve on a Sheet.
#include <botrys/algorithms/team_solve.hpp>

#include "gpu/blocked/lu.hpp"
#include "gpu/blocked/streamed_solve.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Arguments = SheetArguments<SolveProblem<T>>;

/// One column of B rides along with the elimination.
template <tuning::GpuSheetClass Class>
struct FusedSolve : Sheet<T, Class> {
  static BOTRYS_DEVICE void run(const Arguments& arguments, Index job) {
    const SolveProblem<T>& problem = arguments.problem;
    const Member member = problem.batch.member(job, 0);
    if (!member) return;
    const Sheet<T, Class> sheet(arguments);
    const int n = sheet.n, j = Class.size;
    sheet.start_load(problem.a, problem.batch, job, member);
    sheet.each(0, sheet.side, [&](int i) BOTRYS_LAMBDA {
      i < n ? sheet.start_fetch(sheet(i, j), problem.b[member](i, 0)) : void(sheet(i, j) = T{});
    });
    sheet.finish_load(problem.a, member);
    const bool sound = factor_sheet<true>(sheet, problem.a, member);
    sweep<false, false>(sheet, 1);
    if (sound && is_finite(sheet(0, j))) {
      sheet.each(0, n, [&](int i) BOTRYS_LAMBDA { problem.x[member](i, 0) = sheet(i, j); });
      if (sheet.thread == 0) report(problem.info, member, status::success);
    } else if (sheet.thread == 0) {
      problem.doubts.raise(member, 0);
    }
  }
};

/// Any factors, and any number of columns and of members that share them. Each pass takes some
/// columns of one member, or all columns of several.
template <tuning::GpuSheetClass Class>
struct ManySolves : Sheet<T, Class> {
  using Own = Sheet<T, Class>;

  struct Pass {
    Index job, turn, first;
    int members, columns;

    BOTRYS_DEVICE int count() const { return members * columns; }
  };

  /// One column of a pass.
  struct Place {
    Member member;

    Index column;  ///< Of B and X.
    int j;         ///< Of the sheet.
  };

  static BOTRYS_DEVICE void run(const Arguments& arguments, Index job) {
    const SolveProblem<T>& problem = arguments.problem;
    const Own sheet(arguments);
    const Member source = problem.batch.source(job);
    sheet.start_load(problem.a, problem.batch, job, source, problem.factors.shape());
    if (!prepare(sheet, problem, source)) {
      if (sheet.thread == 0) problem.doubts.raise(problem.batch, job);
      return;
    }
    const Index turns = problem.batch.turns();
    const int columns = static_cast<int>(smaller<Index>(problem.columns, Class.width));
    const int members = Class.width / columns;
    BOTRYS_ROLLED for (Index turn = 0; turn < turns; turn += members) {
      BOTRYS_ROLLED for (Index first = 0; first < problem.columns; first += columns) {
        const Pass pass{job, turn, first, static_cast<int>(smaller<Index>(members, turns - turn)),
                        static_cast<int>(smaller<Index>(columns, problem.columns - first))};
        solve(sheet, problem, pass);
      }
    }
  }

  /// Leaves the factors in the sheet, with the order of their rows. Returns whether they can be
  /// trusted.
  static BOTRYS_DEVICE bool prepare(const Own& sheet, const SolveProblem<T>& problem,
                                    Member source) {
    const Factors factors = problem.factors;
    const int n = sheet.n;
    bool ordinary = true;
    if (!factors.given) {
      sheet.finish_load(problem.a, source);
      if (!factor_sheet<false>(sheet, problem.a, source)) return false;
      order_rows(sheet);
      return true;
    }
    const Matrix<const int> pivots = problem.pivots[source];
    sheet.each(0, n, [&](int k) BOTRYS_LAMBDA {
      const int pivot = pivots.data == nullptr ? k + 1 : pivots(k, 0);
      ordinary &= pivot >= 1 && pivot <= n;
      sheet.notes->indices[k] = pivots.data == nullptr ? k : pivot;
    });
    if (pivots.data != nullptr) order_rows(sheet);
    sheet.finish_load(problem.a, source);
    sheet.each(0, factors.has_diagonal() ? n : 0, [&](int k) BOTRYS_LAMBDA {
      const T entry = factors.mirrored ? from_real<T>(real_part(sheet(k, k))) : sheet(k, k);
      ordinary &= is_ordinary(size(entry));
      sheet.notes->inverses[k] = ordinary_reciprocal(entry);
      BOTRYS_UNROLL_BY_4 for (int i = 0; i < (factors.mirrored ? k : 0); ++i) {
        sheet(i, k) = conjugate(sheet(k, i));
      }
    });
    return __syncthreads_and(ordinary) != 0;
  }

  /// Turns pivots into an order. Each place waits in the first column of B until all are found.
  static BOTRYS_DEVICE void order_rows(const Own& sheet) {
    const auto waiting = [&](int i) BOTRYS_LAMBDA -> int& {
      return reinterpret_cast<int&>(sheet(i, Class.size));
    };
    sheet.sync();
    sheet.each(0, sheet.n, [&](int i) BOTRYS_LAMBDA {
      waiting(i) = row_at({sheet.notes->indices, 1, 0}, sheet.n, i);
    });
    sheet.sync();
    sheet.each(0, sheet.n, [&](int i) BOTRYS_LAMBDA { sheet.notes->indices[i] = waiting(i); });
    sheet.sync();
  }

  /// Calls f(place, row) for each entry of a pass, in an order that suits the layout of `like`.
  template <class U, class F>
  static BOTRYS_DEVICE void each_entry(const Own& sheet, const Batch& batch, Pass pass,
                                       const Matrices<U>& like, F f) {
    const int count = pass.count();
    const int most = smaller(count, llabs(like.row_stride) == 1 ? 4 : warp_size);
    const int shift = 32 - __clz(most - 1), across = 1 << shift;
    const int down = Own::threads >> shift;
    BOTRYS_ROLLED for (int c = sheet.lane & (across - 1); c < count; c += across) {
      const int m = pass.members == 1 ? 0 : c / pass.columns;
      const Member member = batch.member(pass.job, pass.turn + m);
      BOTRYS_UNROLL_BY_4 for (int i = sheet.thread >> shift; i < sheet.side; i += down) {
        f(Place{member, pass.first + c - m * pass.columns, Class.size + c}, i);
      }
    }
  }

  static BOTRYS_DEVICE void solve(const Own& sheet, const SolveProblem<T>& problem, Pass pass) {
    const Factors factors = problem.factors;
    const int n = sheet.n, count = pass.count();
    each_entry(sheet, problem.batch, pass, problem.b, [&](Place at, int i) BOTRYS_LAMBDA {
      const int row = i >= n ? -1 : factors.pivots_last ? i : sheet.notes->indices[i];
      if (at.member && row >= 0 && !problem.inverts) {
        sheet.start_fetch(sheet(i, at.j), problem.b[at.member](row, at.column));
      } else {
        sheet(i, at.j) = from_real<T>(row == at.column ? 1 : 0);
      }
    });
    finish_copies();
    sweep<true>(sheet, factors.lower, count);
    sweep<false>(sheet, factors.upper, count);

    const int last = factors.last_unknown(n);
    const unsigned failed =
        lanes_where(sheet.lane < count && !is_finite(sheet(last, Class.size + sheet.lane)));
    each_entry(sheet, problem.batch, pass, problem.x, [&](Place at, int i) BOTRYS_LAMBDA {
      if (at.member && i < n && (failed >> (at.j - Class.size) & 1) == 0)
        problem.x[at.member](factors.pivots_last ? sheet.notes->indices[i] : i, at.column) =
            sheet(i, at.j);
    });
    sheet.each(0, count, [&](int c) BOTRYS_LAMBDA {
      const Member member = problem.batch.member(pass.job, pass.turn + c / pass.columns);
      const Index column = pass.first + c % pass.columns;
      if (member && column == 0) report(problem.info, member, status::success);
      if (member && (failed >> c & 1) != 0) problem.doubts.raise(member, column);
    });
    sheet.sync();
  }
};

}  // namespace

template <>
std::size_t run_blocked(Target target, const SolveProblem<T>& problem) {
  if (!problem.factors.given && problem.columns == 1 && problem.batch.span == 1)
    return run_on_sheets<FusedSolve, 1>(target, problem);
  if (!streams_factors(problem)) return run_on_sheets<ManySolves, warp_size>(target, problem);
  run_streamed(target, problem);
  return 0;
}

}  // namespace botrys::detail::gpu

// cholesky_factor on a Sheet. A panel is its diagonal tile, and then a solve for each row below.

#include <botrys/algorithms/factor_signs.hpp>
#include <botrys/gpu/division.hpp>
#include "gpu/blocked/sweeps.hpp"
#include "gpu/blocked/updates.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Real = RealOf<T>;

template <tuning::GpuSheetClass Class>
struct BlockedCholesky : Sheet<T, Class> {
  using Own = Sheet<T, Class>;

  static BOTRYS_DEVICE void run(const SheetArguments<CholeskyProblem<T>>& arguments, Index job) {
    const CholeskyProblem<T>& problem = arguments.problem;
    const Member member = problem.batch.member(job, 0);
    if (!member) return;
    const Own sheet(arguments);
    const Coefficients<T> a{problem.a};
    sheet.start_load(a, problem.batch, job, member, lower_triangle);
    if constexpr (!Own::on_chip) clear_above_diagonal(sheet);
    sheet.finish_load(a, member);
    short* in_a = sheet.notes->scales;
    sheet.each(0, sheet.n, [&](int k) BOTRYS_LAMBDA {
      in_a[k] = static_cast<short>(binade(real_part(sheet(k, k))));
    });
    sheet.sync();
    const auto tile = [&](int k) BOTRYS_LAMBDA { factor_tile(sheet, k); };
    const auto rows = [&](int k) BOTRYS_LAMBDA {
      sheet.each(k + tile_size, sheet.n, [&](int i) BOTRYS_LAMBDA { solve_row(sheet, k, i); });
    };
    if constexpr (Own::on_chip) {
      by_panels<true>(sheet, tile, rows);
    } else {
      by_late_panels(sheet, tile, rows);
    }
    sheet.sync();
    const int limit = LimitsFor<T>{sheet.n}.cholesky_cancellation();
    bool doubtful = false;
    sheet.each(0, sheet.n, [&](int k) BOTRYS_LAMBDA {
      doubtful |= root_is_doubtful(real_part(sheet(k, k)), in_a[k], limit);
    });
    if (__syncthreads_or(doubtful) == 0) {
      sheet.store(problem.l[member], lower_triangle);
      if (sheet.thread == 0) report(problem.info, member, status::success);
    } else if (sheet.thread == 0) {
      problem.doubts.raise(member);
    }
  }

  /// The rest of the diagonal tiles reaches no result, but sanitizers see that it is read.
  static BOTRYS_DEVICE void clear_above_diagonal(const Own& sheet) {
    sheet.each(0, sheet.n, [&](int i) BOTRYS_LAMBDA {
      for (int j = i + 1; j % tile_size != 0; ++j) sheet(i, j) = T{};
    });
  }

  /// A lane has each row.
  static BOTRYS_DEVICE void factor_tile(const Own& sheet, int k) {
    const int row = sheet.lane % tile_size;
    TileRow<T> a = run_at(sheet(k + row, k));
    sync_warp();

    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      if (k + t >= sheet.n) break;
      const Real pivot = shuffle<tile_size>(real_part(a[t]), t);

      const Real inverse = inverse_root_ordinary(pivot);
      const T entry = scaled(inverse, a[t]);
      BOTRYS_UNROLL for (int j = t + 1; j < tile_size; ++j) {
        a[j] = subtract_product(a[j], entry, conjugate(shuffle<tile_size>(entry, j)));
      }
      a[t] = pick(row == t, from_real<T>(root_from_inverse(pivot, inverse)), entry);
      if (sheet.lane == 0) sheet.notes->inverses[k + t] = from_real<T>(inverse);
    }
    if (sheet.lane < tile_size) run_at(sheet(k + row, k)) = a;
  }

  /// x L^H = a is L x^H = a^H.
  static BOTRYS_DEVICE void solve_row(const Own& sheet, int k, int i) {
    TileRow<T> x = run_at(sheet(i, k));
    for (T& entry : x.entries) entry = conjugate(entry);
    solve_by_tile<true>(sheet, k, k, false, x);
    for (T& entry : x.entries) entry = conjugate(entry);
    run_at(sheet(i, k)) = x;
  }
};

}  // namespace

template <>
std::size_t run_blocked(Target target, const CholeskyProblem<T>& problem) {
  return run_on_sheets<BlockedCholesky, tuning::gpu_triangle>(target, problem);
}

}  // namespace botrys::detail::gpu

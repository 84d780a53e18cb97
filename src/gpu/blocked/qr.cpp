// qr on a Sheet. Once R has left, Q is formed where the reflections lie.
#include "gpu/blocked/reflections.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Real = RealOf<T>;

/// The whole block, as far as scale_to_one needs a team.
template <class SomeSheet>
struct SheetTeam {
  const SomeSheet& sheet;

  template <class F>
  BOTRYS_DEVICE void each(int rows, int columns, F f) const {
    BOTRYS_ROLLED for (int j = sheet.lane; j < columns; j += warp_size) {
      BOTRYS_UNROLL_BY_4 for (int i = sheet.warp; i < rows; i += SomeSheet::warps) f(i, j);
    }
    sheet.sync();
  }

  template <class F>
  BOTRYS_DEVICE Index max(int rows, int columns, F f) const {
    Index result = 0;
    each(rows, columns, [&](int i, int j) { result = larger<Index>(result, f(i, j)); });
    result = sheet.team().max(warp_size, [&](int) { return result; });
    if (sheet.lane == 0) sheet.notes->largest[sheet.warp] = result;
    sheet.sync();
    for (const Index of_warp : sheet.notes->largest) result = larger(result, of_warp);
    return result;
  }
};

template <tuning::GpuSheetClass Class>
using QrSheet = Sheet<T, Class, ReflectionNotes<T, Class.warps>>;

template <tuning::GpuSheetClass Class>
struct BlockedQr : QrSheet<Class> {
  using Own = QrSheet<Class>;

  static BOTRYS_DEVICE void run(const SheetArguments<QrProblem<T>>& arguments, Index job) {
    const QrProblem<T>& problem = arguments.problem;
    const Own sheet(arguments);
    const int rows = problem.rows, columns = problem.columns, inner = problem.inner;
    const Real factor = load(sheet, problem, job), one = factor * 0 + 1;  // or NaN
    triangulate(sheet, rows, columns);
    for_each_member(problem.batch, job, [&](Member member) BOTRYS_LAMBDA {
      sheet.store(problem.r[member], inner, columns, {false, true, true},
                  [&](T entry) BOTRYS_LAMBDA { return scaled(factor, entry); });
      sheet.store(problem.r[member], inner, columns, {true, false, false},
                  [&](T /*v*/) BOTRYS_LAMBDA { return scaled(one, T{}); });
    });
    sheet.sync();
    form_q(sheet, rows, inner, smaller(rows, columns));
    for_each_member(problem.batch, job, [&](Member member) BOTRYS_LAMBDA {
      sheet.store(problem.q[member], rows, inner, {},
                  [&](T entry) BOTRYS_LAMBDA { return scaled(one, entry); });
    });
  }

  static BOTRYS_DEVICE void triangulate(const Own& sheet, int rows, int columns) {
    const int end = round_up(rows, tile_size);
    BOTRYS_ROLLED for (int k = 0; k < smaller(rows, columns); k += tile_size) {
      ReflectedPanel(sheet, k, end).factor();
      BlockReflection(sheet, k, end, true, true).apply(k + tile_size, columns);
      sheet.sync();
    }
  }

  /// A panel is expanded in the step after its own, when no other warp reads it any more.
  static BOTRYS_DEVICE void form_q(const Own& sheet, int rows, int columns, int reflections) {
    const int end = round_up(rows, tile_size), last = round_up(columns, tile_size) - tile_size;
    BOTRYS_ROLLED for (int next = last; next >= 0; next -= tile_size) {
      if (sheet.warp == 0) BlockReflection(sheet, next, end, false, next < reflections).expand();
      const int k = next - tile_size;
      if (k >= 0 && k < reflections)
        BlockReflection(sheet, k, end, false, true).apply(next, columns);
      sheet.sync();
    }
  }

  /// Returns what the matrix was divided by.
  static BOTRYS_DEVICE Real load(const Own& sheet, const QrProblem<T>& problem, Index job) {
    const int rows = problem.rows, columns = problem.columns;
    const SheetTeam<Own> team{sheet};
    sheet.start_fetch(problem.a[problem.batch.source(job)], rows, columns, {});
    team.each(round_up(rows, tile_size), round_up(larger(columns, problem.inner), tile_size),
              [&](int i, int j) {
                if (i >= rows || j >= columns) sheet(i, j) = T{};
              });
    finish_copies();
    const Matrix<T> a{sheet.entries, Own::pitch, 1};
    return scale_to_one(team, a, a, rows, columns).factor();
  }
};

}  // namespace

template <>
std::size_t run_blocked(Target target, const QrProblem<T>& problem) {
  return run_on_sheets<BlockedQr, tuning::gpu_reflections>(target, problem);
}

}  // namespace botrys::detail::gpu

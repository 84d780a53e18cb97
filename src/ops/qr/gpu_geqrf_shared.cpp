// Blocked geqrf and orgqr on a GPU, in a SharedMatrix (see backends/gpu/shared_matrix.hpp). Once R
// has left, Q is formed where the reflectors lie.
#include "ops/qr/gpu_block_reflectors.hpp"
#include "ops/qr/problem.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Real = RealOf<T>;

/// The whole block, as far as scale_to_one needs a team.
template <class Shared>
struct BlockTeam {
  const Shared& smem;

  template <class F>
  BOTRYS_DEVICE void each(int rows, int columns, F f) const {
    BOTRYS_ROLLED for (int j = smem.lane; j < columns; j += warp_size) {
      BOTRYS_UNROLL_BY_4 for (int i = smem.warp; i < rows; i += Shared::warps) f(i, j);
    }
    smem.sync();
  }

  template <class F>
  BOTRYS_DEVICE Index max(int rows, int columns, F f) const {
    Index result = 0;
    each(rows, columns, [&](int i, int j) { result = larger<Index>(result, f(i, j)); });
    result = smem.team().max(warp_size, [&](int) { return result; });
    if (smem.lane == 0) smem.records->largest[smem.warp] = result;
    smem.sync();
    for (const Index of_warp : smem.records->largest) result = larger(result, of_warp);
    return result;
  }
};

template <tuning::GpuSharedClass Class>
using QrMatrix = SharedMatrix<T, Class, ReflectorRecords<T, Class.warps>>;

template <tuning::GpuSharedClass Class>
struct BlockedQr : QrMatrix<Class> {
  using Own = QrMatrix<Class>;

  static BOTRYS_DEVICE void run(const SharedArguments<QrProblem<T>>& arguments, Index item) {
    const QrProblem<T>& problem = arguments.problem;
    const Own smem(arguments);
    const int rows = problem.rows, columns = problem.columns, inner = problem.inner;
    const Real factor = load(smem, problem, item), one = factor * 0 + 1;  // or NaN
    triangulate(smem, rows, columns);
    for_each_member(problem.batch, item, [&](Member member) BOTRYS_INLINED {
      smem.store(problem.r[member], inner, columns, {false, true, true},
                 [&](T entry) BOTRYS_INLINED { return scaled(factor, entry); });
      smem.store(problem.r[member], inner, columns, {true, false, false},
                 [&](T /*v*/) BOTRYS_INLINED { return scaled(one, T{}); });
    });
    smem.sync();
    form_q(smem, rows, inner, smaller(rows, columns));
    for_each_member(problem.batch, item, [&](Member member) BOTRYS_INLINED {
      smem.store(problem.q[member], rows, inner, {},
                 [&](T entry) BOTRYS_INLINED { return scaled(one, entry); });
    });
  }

  static BOTRYS_DEVICE void triangulate(const Own& smem, int rows, int columns) {
    const int end = round_up(rows, tile_size);
    BOTRYS_ROLLED for (int k = 0; k < smaller(rows, columns); k += tile_size) {
      ReflectedPanel(smem, k, end).factor();
      BlockReflector(smem, k, end, true, true).apply(k + tile_size, columns);
      smem.sync();
    }
  }

  /// A panel is expanded in the step after its own, when no other warp reads it any more.
  static BOTRYS_DEVICE void form_q(const Own& smem, int rows, int columns, int reflectors) {
    const int end = round_up(rows, tile_size), last = round_up(columns, tile_size) - tile_size;
    BOTRYS_ROLLED for (int next = last; next >= 0; next -= tile_size) {
      if (smem.warp == 0) BlockReflector(smem, next, end, false, next < reflectors).expand();
      const int k = next - tile_size;
      if (k >= 0 && k < reflectors) BlockReflector(smem, k, end, false, true).apply(next, columns);
      smem.sync();
    }
  }

  /// Returns what the matrix was divided by.
  static BOTRYS_DEVICE Real load(const Own& smem, const QrProblem<T>& problem, Index item) {
    const int rows = problem.rows, columns = problem.columns;
    const BlockTeam<Own> team{smem};
    smem.start_fetch(problem.a[problem.batch.source(item)], rows, columns, {});
    team.each(round_up(rows, tile_size), round_up(larger(columns, problem.inner), tile_size),
              [&](int i, int j) {
                if (i >= rows || j >= columns) smem(i, j) = T{};
              });
    finish_copies();
    const Matrix<T> a{smem.entries, Own::ld, 1};
    return scale_to_one(team, a, a, rows, columns).factor();
  }
};

}  // namespace

template <>
std::size_t run<"shared memory">(const Target& target, const QrProblem<T>& problem) {
  return launch_on_shared<BlockedQr, tuning::gpu_reflectors>(target, problem);
}

}  // namespace botrys::detail::gpu

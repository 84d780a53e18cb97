// Blocked potrf on a GPU, in a SharedMatrix (see backends/gpu/shared_matrix.hpp). A panel is its
// diagonal tile, and then a solve for each row below.

#include <botrys/detail/gpu/division.hpp>
#include <botrys/detail/lu/signs.hpp>
#include "backends/gpu/shared_trsm.hpp"
#include "backends/gpu/shared_updates.hpp"
#include "ops/cholesky/problem.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Real = RealOf<T>;

template <tuning::GpuSharedClass Class>
struct BlockedCholesky : SharedMatrix<T, Class> {
  using Own = SharedMatrix<T, Class>;

  static BOTRYS_DEVICE void run(const SharedArguments<CholeskyProblem<T>>& arguments, Index item) {
    const CholeskyProblem<T>& problem = arguments.problem;
    const Member member = problem.batch.member(item, 0);
    if (!member) return;
    const Own smem(arguments);
    const Coefficients<T> a{problem.a};
    smem.start_load(a, problem.batch, item, member, lower_triangle);
    if constexpr (!Own::on_chip) clear_above_diagonal(smem);
    smem.finish_load(a, member);
    short* in_a = smem.records->scales;
    smem.each(0, smem.n, [&](int k) BOTRYS_INLINED {
      in_a[k] = static_cast<short>(binade(real_part(smem(k, k))));
    });
    smem.sync();
    const auto tile = [&](int k) BOTRYS_INLINED { factor_tile(smem, k); };
    const auto rows = [&](int k) BOTRYS_INLINED {
      smem.each(k + tile_size, smem.n, [&](int i) BOTRYS_INLINED { solve_row(smem, k, i); });
    };
    if constexpr (Own::on_chip) {
      by_panels<true>(smem, tile, rows);
    } else {
      by_late_panels(smem, tile, rows);
    }
    smem.sync();
    const int limit = LimitsFor<T>{smem.n}.cholesky_cancellation();
    bool doubtful = false;
    smem.each(0, smem.n, [&](int k) BOTRYS_INLINED {
      doubtful |= root_is_doubtful(real_part(smem(k, k)), in_a[k], limit);
    });
    if (__syncthreads_or(doubtful) == 0) {
      smem.store(problem.l[member], lower_triangle);
      if (smem.thread == 0) report(problem.info, member, status::success);
    } else if (smem.thread == 0) {
      problem.doubts.raise(member);
    }
  }

  /// The rest of the diagonal tiles reaches no result, but sanitizers see that it is read.
  static BOTRYS_DEVICE void clear_above_diagonal(const Own& smem) {
    smem.each(0, smem.n, [&](int i) BOTRYS_INLINED {
      for (int j = i + 1; j % tile_size != 0; ++j) smem(i, j) = T{};
    });
  }

  /// A lane has each row.
  static BOTRYS_DEVICE void factor_tile(const Own& smem, int k) {
    const int row = smem.lane % tile_size;
    TileRow<T> a = run_at(smem(k + row, k));
    sync_warp();

    BOTRYS_UNROLL for (int t = 0; t < tile_size; ++t) {
      if (k + t >= smem.n) break;
      const Real pivot = shuffle<tile_size>(real_part(a[t]), t);

      const Real inverse = inverse_root_in_range(pivot);
      const T entry = scaled(inverse, a[t]);
      BOTRYS_UNROLL for (int j = t + 1; j < tile_size; ++j) {
        a[j] = subtract_product(a[j], entry, conjugate(shuffle<tile_size>(entry, j)));
      }
      a[t] = pick(row == t, from_real<T>(root_from_inverse(pivot, inverse)), entry);
      if (smem.lane == 0) smem.records->inverses[k + t] = from_real<T>(inverse);
    }
    if (smem.lane < tile_size) run_at(smem(k + row, k)) = a;
  }

  /// x L^H = a is L x^H = a^H.
  static BOTRYS_DEVICE void solve_row(const Own& smem, int k, int i) {
    TileRow<T> x = run_at(smem(i, k));
    for (T& entry : x.entries) entry = conjugate(entry);
    solve_by_tile<true>(smem, k, k, false, x);
    for (T& entry : x.entries) entry = conjugate(entry);
    run_at(smem(i, k)) = x;
  }
};

}  // namespace

template <>
std::size_t run<"shared memory">(const Target& target, const CholeskyProblem<T>& problem) {
  return launch_on_shared<BlockedCholesky, tuning::gpu_triangle>(target, problem);
}

}  // namespace botrys::detail::gpu

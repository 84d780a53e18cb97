// Right-looking potrf on a GPU, in the registers of a Group (see backends/gpu/groups.hpp). Each
// finished column goes to the tile, from where all lanes read it.

#include <botrys/detail/gpu/division.hpp>
#include <botrys/detail/lu/signs.hpp>
#include "backends/gpu/gpu.hpp"
#include "backends/gpu/groups.hpp"
#include "backends/second_look/gpu.hpp"
#include "ops/cholesky/problem.hpp"
#include "ops/cholesky/second_look.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;
using Real = RealOf<T>;

template <tuning::GpuSolveClass Class>
struct CholeskyKernel : Group<T, Class> {
  using Own = Group<T, Class>;
  static constexpr int N = Own::N, G = Own::G;

  static BOTRYS_DEVICE void run(const CholeskyProblem<T>& problem, Block block) {
    const Own group(block, problem.n);
    group.stage.start_load(problem.a, problem.batch, problem.n, problem.n, lower_triangle);
    finish_copies();
    const auto each_diagonal = [&](auto f) BOTRYS_INLINED {
      group.each_row([&](int r, int k) BOTRYS_INLINED {
        if (group.within(k)) f(r, real_part(group(k, k)));
      });
    };
    int in_a[Own::rows];
    each_diagonal([&](int r, Real entry) BOTRYS_INLINED { in_a[r] = binade(entry); });
    factor(group);
    const int limit = LimitsFor<T>{group.n}.cholesky_cancellation();
    bool doubtful = false;
    each_diagonal([&](int r, Real root)
                      BOTRYS_INLINED { doubtful |= root_is_doubtful(root, in_a[r], limit); });
    doubtful = group.any_lane(doubtful);

    const Member member = problem.batch.member(group.item, 0);
    if (group.has_item && member && group.lane == 0) {
      report(problem.info, member, status::success);
      if (doubtful) problem.doubts.raise(member);
    }
    group.stage.store(problem.l, problem.batch, 0, problem.n, problem.n, lower_triangle,
                      group.withhold(doubtful));
  }

  static BOTRYS_DEVICE void factor(const Own& group) {
    T a[Own::rows][N];
    group.each_row([&](int r, int row) BOTRYS_INLINED {
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) {
        if (j < (r + 1) * G) a[r][j] = group(Own::clamped(r, row), j);
      }
    });
    sync_warp();

    BOTRYS_UNROLL for (int k = 0; k < N; ++k) {
      if (k >= group.n) break;
      const Real pivot = shuffle<G>(real_part(a[k / G][k]), k % G);

      const Real inverse = inverse_root_in_range(pivot);
      group.each_row([&](int r, int row) BOTRYS_INLINED {
        if (r < k / G) return;
        a[r][k] = scaled(inverse, a[r][k]);
        if (row >= k && row < N)
          group(row, k) = row == k ? from_real<T>(root_from_inverse(pivot, inverse)) : a[r][k];
      });
      sync_warp();
      BOTRYS_UNROLL for (int j = k + 1; j < N; ++j) {
        const T u = conjugate(group(j, k));
        group.each_row([&](int r, int) BOTRYS_INLINED {
          if (r >= j / G) a[r][j] = subtract_product(a[r][j], a[r][k], u);
        });
      }
    }
  }
};

template <int Size>
using KernelFor = CholeskyKernel<tuning::gpu_solve_class<T>(Size, tuning::GpuWork::cholesky)>;

}  // namespace

template <>
std::size_t run<"registers">(const Target& target, const CholeskyProblem<T>& problem) {
  return launch_by_size<KernelFor>(target, problem, problem.n);
}

BOTRYS_GPU_SECOND_LOOK(CholeskyProblem<T>)

}  // namespace botrys::detail::gpu

// A block-tridiagonal solve with one right-hand side on a GPU. A group of lanes has one system, and
// each lane one row of every block. Between its two substitutions the solution rests in X.
#include "ops/block_tridiagonal/statuses.hpp"

#include <botrys/detail/gpu/division.hpp>
#include "backends/gpu/gpu.hpp"
#include "backends/gpu/slots.hpp"

namespace botrys::detail::gpu {
namespace {

using T = BOTRYS_SCALAR;

/// For blocks of up to N rows.
template <int N>
struct BlockSolveKernel {
  static constexpr int G = N <= 2   ? N
                           : N <= 4 ? 4
                           : N <= 8 ? 8
                                    : 16,
                       threads = 128, slots = threads / G,
                       blocks = N * sizeof(T) <= 64    ? 8
                                : N * sizeof(T) <= 128 ? 5
                                                       : 3;

  /// A lane's row of a block. Lanes beyond the last row repeat it, and store nothing.
  struct Row {
    T entries[N];

    BOTRYS_DEVICE Row(Matrix<const T> block, int i, int n) {
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) entries[j] = j < n ? block(i, j) : T{};
    }

    /// sum - row * known, where each lane has one entry of `known`.
    BOTRYS_DEVICE T subtract(T sum, T known, int n) const {
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) {
        if (j < n) sum = subtract_product(sum, entries[j], shuffle<G>(known, j));
      }
      return sum;
    }

    /// Solves by the LU factors that this is row i of.
    BOTRYS_DEVICE T solve(T y, T diagonal, int pivot, int i, int n) const {
      int source = i;
      BOTRYS_UNROLL for (int k = N - 1; k >= 0; --k) {
        const int p = k < n ? shuffle<G>(pivot, k) : k;
        source = source == k ? p : source == p ? k : source;
      }
      y = shuffle<G>(y, source);
      BOTRYS_UNROLL for (int k = 0; k < N - 1; ++k) {
        const T known = shuffle<G>(y, k);
        if (i > k) y = subtract_product(y, entries[k], known);
      }
      const auto divided = Divisor<T>::of(diagonal);
      BOTRYS_UNROLL for (int k = N - 1; k > 0; --k) {
        if (k >= n) continue;
        const T known = shuffle<G>(divided(y), k);
        if (i < k) y = subtract_product(y, entries[k], known);
      }
      return divided(y);
    }
  };

  static BOTRYS_DEVICE void run(const BlockSolveProblem<T>& problem, Block block) {
    const BlockRows<T>& a = problem.a;
    const int n = a.n, slot = static_cast<unsigned>(block.thread) / G,
              lane = static_cast<unsigned>(block.thread) % G, i = smaller(lane, n - 1);
    const Member own = slot < block.items ? problem.batch.at(block.first_item + slot) : Member{},
                 member = own ? own : Member{0, 0};
    const bool stores = own && lane < n;
    bool finite_b = true, solved = true;
    T y{};
    BOTRYS_ROLLED for (int k = 0; k < a.blocks; ++k) {
      const Row lower(a.lower[k][member], i, k > 0 ? n : 0), factors(a.diagonal[k][member], i, n);
      const T b = stores ? problem.b[k][member](i, 0) : T{};
      const unsigned pivot = problem.pivots[k][member](i, 0) - 1U;
      finite_b &= is_finite(b);
      solved &= pivot < static_cast<unsigned>(n);
      y = factors.solve(lower.subtract(b, y, n), a.diagonal[k][member](i, i),
                        static_cast<int>(pivot), i, n);
      if (stores) problem.x[k][member](i, 0) = y;
    }
    BOTRYS_ROLLED for (int k = a.blocks - 2; k >= 0; --k) {
      solved &= !stores || is_finite(y);
      y = Row(a.upper[k][member], i, n).subtract(stores ? problem.x[k][member](i, 0) : T{}, y, n);
      if (stores) problem.x[k][member](i, 0) = y;
    }
    const int fault = GroupMax<G>{!finite_b                              ? 2
                                  : !solved || (stores && !is_finite(y)) ? 1
                                                                         : 0}
                          .finish();
    sync_warp();
    if (!own || lane != 0) return;
    fault == 0 ? report(problem.info, member, status::success)
               : fail_block_solve(SerialTeam{}, problem, member, fault < 2);
  }
};

template <int Size>
using KernelFor = BlockSolveKernel<Size <= 8    ? round_up(Size, 2)
                                   : Size <= 12 ? 12
                                                : 16>;

}  // namespace

template <>
std::size_t run<"fused">(const Target& target, const BlockSolveProblem<T>& problem) {
  return launch_by_size<KernelFor>(target, problem, problem.a.n);
}

}  // namespace botrys::detail::gpu

// A block-tridiagonal solve with one right-hand side on the CPU. It takes one system after another
// in scalar code of a fixed size, since memory is the limit and is fastest when read in order. It
// rounds as the sequence of dense calls does.
#include <array>
#include <botrys/detail/core/division.hpp>
#include "ops/block_tridiagonal/statuses.hpp"

#include "backends/cpu/kernel.hpp"
#include "backends/cpu/prefetcher.hpp"
#include "tuning/paths.hpp"

namespace botrys::detail::cpu {
namespace {

using T = BOTRYS_SCALAR;

template <int N>
struct FixedBlocks {
  /// Prefetches a row's worth of a block.
  static BOTRYS_INLINE void fetch(std::intptr_t block, int row) {
    constexpr int bytes = N * sizeof(T);
    BOTRYS_UNROLL for (int offset = 0; offset < bytes; offset += line_bytes) {
      prefetch(block + row * bytes + offset);
    }
  }

  /// y -= block * known
  static BOTRYS_INLINE void subtract(Matrix<const T> block, const T (&known)[N], T* y,
                                     std::intptr_t wanted) {
    BOTRYS_ROLLED for (int i = 0; i < N; ++i) {
      fetch(wanted, i);
      T sum{};
      BOTRYS_UNROLL for (int j = 0; j < N; ++j) sum = add_product(sum, block(i, j), known[j]);
      y[i] = y[i] + scaled(-1, sum);
    }
  }

  /// Overwrites y with the solution by a pivot block, which it leaves in `known` too.
  static BOTRYS_INLINE void divide_by(Matrix<const T> lu, Matrix<const int> pivots, T* y,
                                      T (&known)[N], std::intptr_t wanted) {
    BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
      const unsigned row = pivots(i, 0) - 1U;
      row < N ? swap_values(y[i], y[row]) : void(y[i] = not_a_number<T>());
    }
    BOTRYS_UNROLL for (int i = 0; i < N; ++i) {
      fetch(wanted, i);
      T sum = y[i];
      BOTRYS_UNROLL for (int j = 0; j < i; ++j) sum = subtract_product(sum, lu(i, j), known[j]);
      known[i] = sum;
    }
    BOTRYS_UNROLL for (int i = N - 1; i >= 0; --i) {
      T sum = known[i];
      BOTRYS_UNROLL for (int j = N - 1; j > i; --j) sum = subtract_product(sum, lu(i, j), known[j]);
      const T pivot = lu(i, i);
      y[i] = known[i] = __builtin_expect(in_safe_range(size(pivot)), 1)
                            ? sum * reciprocal(pivot)
                            : divide_by_unsafe_pivot(sum, pivot);
    }
  }

  /// `y` holds B, and gets X.
  static void solve(const BlockSolveProblem<T>& problem, Member member, T* y) {
    const BlockRows<T> a = problem.a;
    const auto address = [&](const Blocks<const T>& blocks, int k) {
      return reinterpret_cast<std::intptr_t>(blocks[k][member].data);
    };
    constexpr std::intptr_t lead = N * N * sizeof(T) + tuning::cpu_lead_bytes;
    T known[N] = {};
    // Each substitution also fetches for the next: this member's `upper`, and then the next one's
    // `lower`.
    for (int k = 0; k < a.blocks; ++k) {
      if (k > 0) subtract(a.lower[k][member], known, y + k * N, address(a.diagonal, k) + lead);
      divide_by(a.diagonal[k][member], problem.pivots[k][member], y + k * N, known,
                address(a.upper, k));
    }
    for (int k = a.blocks - 2; k >= 0; --k) {
      subtract(a.upper[k][member], known, y + k * N,
               address(a.lower, a.blocks - 1 - k) + a.lower.first.inner_stride * Index{sizeof(T)});
      BOTRYS_UNROLL for (int i = 0; i < N; ++i) known[i] = y[k * N + i];
    }
  }
};

class BlockSolve {
 public:
  BlockSolve(const BlockSolveProblem<T>& problem, Arena& arena)
      : problem_(problem), y_(arena.take<T>(problem.a.blocks * problem.a.n)) {}

  static int items_in_step() { return 1; }

  void run(ItemRange items) const {
    static constexpr auto by_size = []<int... I>(std::integer_sequence<int, I...>) {
      return std::array{FixedBlocks<I + 1>::solve...};
    }
    (std::make_integer_sequence<int, tuning::fused_block_solve>());
    for (Index item = items.begin; item < items.end; ++item) {
      const Member member = problem_.batch.at(item);
      const bool finite_b = each_entry(problem_.b, member, [](T& own, T theirs) { own = theirs; });
      by_size[problem_.a.n - 1](problem_, member, y_);
      if (each_entry(problem_.x, member, [](T own, T& theirs) { theirs = own; })) {
        report(problem_.info, member, status::success);
      } else {
        fail_block_solve(SerialTeam{}, problem_, member, finite_b);
      }
    }
  }

 private:
  /// Returns whether y is then finite.
  template <class U, class Move>
  BOTRYS_INLINE bool each_entry(const Blocks<U> side, Member member, Move move) const {
    const int n = problem_.a.n, blocks = problem_.a.blocks;
    const bool contiguous = side.first.row_stride == 1 && side.stride == n;
    const Matrix<U> first = side.first[member];
    for (int e = 0; contiguous && e < blocks * n; ++e) move(y_[e], first.data[e]);
    for (int k = 0; !contiguous && k < blocks; ++k) {
      for (int i = 0; i < n; ++i)
        move(y_[k * n + i], first.data[k * side.stride + i * first.row_stride]);
    }
    FiniteCheck<RealOf<T>> check;
    for (int e = 0; e < blocks * n; ++e) check.include(y_[e]);
    return check.passed();
  }

  const BlockSolveProblem<T>& problem_;
  T* y_;
};

}  // namespace

BOTRYS_CPU_KERNEL("fused", BlockSolveProblem<T>, BlockSolve)

}  // namespace botrys::detail::cpu

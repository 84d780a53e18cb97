// The block of a user's kernel as a team (see teams/serial_team.hpp), whatever its team size and
// vector length. Counts fit in int.
#pragma once

#include <botrys/detail/gpu/warp_getrf.hpp>

namespace botrys::detail::gpu {

class CallerBlock {
 public:
  /// Kokkos calls a kernel in a loop, out of which all that depends on these would be hoisted, and
  /// then held in registers throughout.
  BOTRYS_DEVICE CallerBlock()
      : size_(opaque(blockDim.x * blockDim.y)),
        thread_(opaque(threadIdx.y * blockDim.x + threadIdx.x)) {}

  template <class F>
  BOTRYS_DEVICE void each(int count, F f) const {
    BOTRYS_ROLLED for (int i = thread_; i < count; i += size_) f(i);
    __syncthreads();
  }

  template <class F>
  BOTRYS_DEVICE void each(int rows, int columns, F f) const {
    visit(thread_, size_, rows, columns, f);
    __syncthreads();
  }

  template <class F>
  BOTRYS_DEVICE Index max(int count, F f) const {
    return max(1, count, [&](int, int i) BOTRYS_INLINED { return f(i); });
  }

  /// Each warp finds it for itself, which takes no shared memory. Where the block is not whole
  /// warps, each thread does.
  template <class F>
  BOTRYS_DEVICE Index max(int rows, int columns, F f) const {
    using Value = decltype(f(0, 0));
    Value best = 0;
    const auto include = [&](int i, int j) BOTRYS_INLINED { best = larger(best, f(i, j)); };
    if constexpr (std::is_same_v<Value, bool>) {
      visit(thread_, size_, rows, columns, include);
      return __syncthreads_or(best) != 0;
    } else {
      const int lanes = size_ % warp_size == 0 ? warp_size : 1;
      visit(thread_ & (lanes - 1), lanes, rows, columns, include);
      if (lanes > 1) {
        const int own = static_cast<int>(Index{best} >> 32),
                  high = GroupMax<warp_size>{own}.finish();
        const int low =
            static_cast<int>(best) ^ INT32_MIN;  // so that signed order is unsigned order
        best = Index{high} << 32 |
               static_cast<unsigned>(GroupMax<warp_size>{own == high ? low : INT32_MIN}.finish() ^
                                     INT32_MIN);
      }
      __syncthreads();
      return best;
    }
  }

  /// Whether by_one_warp can take a matrix.
  template <class T>
  BOTRYS_DEVICE bool has_warp_for(Matrix<T> a, int n) const {
    return size_ % warp_size == 0 && n > 0 && n <= 2 * warp_size &&
           a.column_stride < INT32_MAX / (2 * warp_size);
  }

  /// The first warp eliminates, and calls then(elimination, status) for the status that all return.
  template <class T, class Then>
  BOTRYS_DEVICE int by_one_warp(Matrix<T> a, int n, Matrix<T> b, Singular singular,
                                Then then) const {
    int outcome = 0;
    n = opaque(n);
    if (lanes_where(thread_ < warp_size) != 0) {
      const auto run = [&](auto elimination) BOTRYS_INLINED {
        return then(elimination, elimination.factor(singular));
      };
      outcome = n <= warp_size ? run(WarpElimination<T, 1>(thread_, a, n, b))
                               : run(WarpElimination<T, 2>(thread_, a, n, b));
    }
    if (__syncthreads_or(outcome) == 0) return status::success;
    int all = 0;  // a bit at a time, which takes no shared memory
    BOTRYS_ROLLED for (int bit = 0; bit < 8; ++bit) {
      all |= (__syncthreads_or(outcome >> bit & 1) != 0) << bit;
    }
    return static_cast<std::int8_t>(all);
  }

 private:
  template <class F>
  static BOTRYS_DEVICE void visit(int rank, int count, int rows, int columns, F f) {
    if (rows == 1) {
      BOTRYS_ROLLED for (int j = rank; j < columns; j += count) f(0, j);
    } else if (columns > 0) {
      const int down = count / columns, across = count - down * columns;
      int i = rank / columns, j = rank - i * columns;
      while (i < rows) {
        f(i, j);
        j += across;
        i += down + (j >= columns);
        j -= j >= columns ? columns : 0;
      }
    }
  }

  int size_, thread_;
};

}  // namespace botrys::detail::gpu

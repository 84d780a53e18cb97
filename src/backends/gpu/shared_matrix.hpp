// The frame of the blocked kernels, in which a whole block of threads has one work item. Its
// SharedMatrix holds A by rows, padded with zeros to whole tiles of 8 x 8, and beside it columns of
// B. The shared matrix is in shared memory if it fits, and else in the workspace. A triangular one
// ends each row a tile after the diagonal one.
#pragma once

#include <botrys/detail/core/status_codes.hpp>
#include <botrys/detail/lu/getrf.hpp>
#include "backends/gpu/lane_team.hpp"
#include "backends/gpu/launch.hpp"
#include "backends/gpu/lookahead.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

inline constexpr int tile_size = 8;

/// A few neighbouring entries, which move in 16-byte pieces.
template <class T, int Count>
struct alignas(smaller<std::size_t>(16, Count * sizeof(T))) Run {
  T entries[Count];

  BOTRYS_DEVICE T& operator[](int i) { return entries[i]; }
  BOTRYS_DEVICE T operator[](int i) const { return entries[i]; }
};

template <class T>
using TileRow = Run<T, tile_size>;

template <int Count = tile_size, class T>
BOTRYS_DEVICE Run<T, Count>& run_at(T& first) {
  return reinterpret_cast<Run<T, Count>&>(first);
}

/// An odd number of 16-byte pieces, which spreads the rows over the banks.
template <class T>
BOTRYS_INLINE constexpr int shared_ld(int columns) {
  constexpr int piece = 16 / sizeof(T);
  return (ceil_div(columns, piece) | 1) * piece;
}

template <class Problem>
struct SharedArguments {
  Problem problem;
  std::byte* workspace;
};

/// What an elimination always has on chip.
template <class T, int Size>
struct alignas(16) PivotRecords {
  T inverses[Size];   ///< Of the diagonal.
  int indices[Size];  ///< LAPACK's pivots, or the order of the rows.
  short
      scales[Size];  ///< Binades, for the signs of doubt. As int they would cost a block at n = 96.
  int maxima[8];     ///< One for each warp.
  /// The rows from which a panel took its pivots, and to which it sent those in their places.
  Run<int, tile_size> sources, targets;
};

template <class T, tuning::GpuSharedClass Class, class OwnRecords = PivotRecords<T, Class.size>>
struct SharedMatrix {
  using Scalar = T;
  using Records = OwnRecords;
  static constexpr int size = Class.size, width = Class.width;  ///< B starts in column `size`.
  static constexpr int warps = Class.warps, threads = warps * warp_size, blocks = Class.blocks;
  static constexpr bool on_chip = Class.on_chip, triangular = width == tuning::gpu_triangle;
  /// In a triangle, that of the first tile of rows. It grows by a tile with each.
  static constexpr int ld = shared_ld<T>(triangular ? 2 * tile_size : size + width);

  int n, side;  ///< Without the padding, and with it.
  int lane, warp, thread;
  Records* records;
  T* entries;

  static BOTRYS_INLINE int row_start(int i) {
    const int first = i & -tile_size;  // of its tile
    return i * ld + (triangular ? first * (2 * i - first - tile_size) / 2 : 0);
  }

  static BOTRYS_INLINE std::size_t entry_bytes(int n) {
    return row_start(round_up(n, tile_size)) * sizeof(T);
  }

  /// Blocks differ in which warp they call the first, since that one has the most to do.
  template <class Problem>
  BOTRYS_DEVICE explicit SharedMatrix(const SharedArguments<Problem>& arguments)
      : n(largest_extent(arguments.problem)),
        side(round_up(n, tile_size)),
        lane(threadIdx.x % warp_size),
        warp(warps == 1 ? 0
                        : shuffle<warp_size>((threadIdx.x / warp_size + blockIdx.x) % warps, 0)),
        thread(warp * warp_size + lane),
        records(reinterpret_cast<Records*>(shared_memory())),
        entries(on_chip ? reinterpret_cast<T*>(records + 1)
                        : reinterpret_cast<T*>(arguments.workspace + blockIdx.x * entry_bytes(n))) {
  }

  static BOTRYS_DEVICE void sync() { warps == 1 ? sync_warp() : __syncthreads(); }

  BOTRYS_DEVICE T& operator()(int i, int j) const { return entries[row_start(i) + j]; }

  /// The column at which a substitution finds the panel that starts in column k of the matrix.
  template <bool Lower>
  static BOTRYS_DEVICE int panel_at(int k) {
    return k;
  }

  /// The first warp.
  BOTRYS_DEVICE LaneTeam<warp_size> team() const { return LaneTeam<warp_size>::in_step(lane); }
  BOTRYS_DEVICE Matrix<T> matrix() const { return {entries, ld, 1}; }

  /// Shares [first, end) out among the threads.
  template <class F>
  BOTRYS_DEVICE void each(int first, int end, F f) const {
    BOTRYS_ROLLED for (int i = first + thread; i < end; i += threads) f(i);
  }

  static BOTRYS_DEVICE void start_fetch(T& entry, const T& source) {
    on_chip ? start_copy(&entry, &source) : void(entry = source);
  }

  BOTRYS_DEVICE void start_fetch(Matrix<const T> from, int rows, int columns, Shape shape) const {
    transfer(from, rows, columns, shape, Same{});
  }

  /// Starts to load a work item's matrix; finish_load ends that.
  BOTRYS_DEVICE void start_load(const Coefficients<T>& a, const Batch& batch, Index item,
                                Member source, Shape shape = {}) const {
    const Matrix<const T> stored = a.stored[source];
    if (a.sparsity) {
      each(0, row_start(side), [&](int e) BOTRYS_INLINED { entries[e] = T{}; });
      sync();
      const auto* places = reinterpret_cast<const int2*>(a.sparsity.places);
      each(0, a.sparsity.count, [&](int e) BOTRYS_INLINED {
        const int2 place = __ldg(places + e);
        start_fetch((*this)(place.x, place.y), stored(e, 0));
      });
    } else {
      start_fetch(stored, n, n, shape);
      prefetch_item(a.stored, batch, item + tuning::gpu_lead(size, sizeof(T)), n, shape);
      each(0, side > n ? side : 0, [&](int j) BOTRYS_INLINED {
        BOTRYS_UNROLL for (int back = 1; back < tile_size; ++back) {
          if (side - back < n) continue;
          (*this)(side - back, j) = T{};
          if (!triangular) (*this)(j, side - back) = T{};
        }
      });
    }
    if (n + thread < side) records->inverses[n + thread] = T{};
  }

  BOTRYS_DEVICE void finish_load(const Coefficients<T>& a, Member source) const {
    finish_copies();
    if (!a.transforms()) return;
    const T gamma = a.gamma_of(source);
    each(0, n, [&](int j) BOTRYS_INLINED {
      BOTRYS_UNROLL_BY_4 for (int i = 0; i < n; ++i) {
        (*this)(i, j) = a.transform((*this)(i, j), gamma, i == j);
      }
    });
    sync();
  }

  BOTRYS_DEVICE void store(Matrix<T> to, Shape shape = {}) const { store(to, n, n, shape, Same{}); }

  /// Stores value(entry).
  template <class Value>
  BOTRYS_DEVICE void store(Matrix<T> to, int rows, int columns, Shape shape, Value value) const {
    transfer(to, rows, columns, shape, value);
  }

 private:
  struct Same {
    BOTRYS_DEVICE T operator()(T entry) const { return entry; }
  };

  /// From a matrix of const, or to any other, with neighbouring lanes along its denser axis.
  template <class U, class Value>
  BOTRYS_DEVICE void transfer(Matrix<U> a, int rows, int columns, Shape shape, Value value) const {
    if (llabs(a.column_stride) <= llabs(a.row_stride)) {
      along_lines<true>(a, rows, columns, shape, value);
    } else {
      along_lines<false>(a.transposed(), columns, rows, shape, value);
    }
  }

  template <bool AreRows, class U, class Value>
  BOTRYS_DEVICE void along_lines(Matrix<U> lines, int count, int length, Shape shape,
                                 Value value) const {
    constexpr bool loads = std::is_const_v<U>;
    BOTRYS_ROLLED for (int j = lane; j < length; j += warp_size) {
      const LineSpan span = LineSpan::of(shape, !AreRows, j, count);
      const int end = smaller(span.end, count);
      BOTRYS_ROLLED for (int first = warp * tile_size; first < end; first += warps * tile_size) {
        const auto each_pair = [&](auto f) BOTRYS_INLINED {
          U* far = &lines(first, j);
          T* near = AreRows ? &(*this)(first, j) : &(*this)(j, first);
          const int step = AreRows ? ld + (triangular ? first : 0) : 1;
          BOTRYS_UNROLL for (int i = 0; i < tile_size; ++i, far += lines.row_stride) {
            if (first + i < span.begin || first + i >= end) continue;
            if constexpr (loads) {
              f(i, *far, near[i * step]);
            } else {
              f(i, near[i * step], *far);
            }
          }
        };
        if constexpr (on_chip) {
          each_pair([&](int, const T& from, T& to) BOTRYS_INLINED {
            loads ? start_copy(&to, &from) : void(to = value(from));
          });
        } else {  // no load may pass a store, so all come first
          TileRow<T> held{};
          each_pair([&](int i, const T& from, T&) BOTRYS_INLINED { held[i] = from; });
          each_pair([&](int i, const T&, T& to) BOTRYS_INLINED { to = value(held[i]); });
        }
      }
    }
  }
};

/// Runs Kernel<Class> for the first class, from the I-th on, that has room for the problem.
template <template <tuning::GpuSharedClass> class Kernel, int Width, std::size_t I = 0,
          template <class> class Problem, class T>
std::size_t launch_on_shared(const Target& target, const Problem<T>& problem) {
  using Chosen = Kernel<tuning::gpu_shared_classes<T, Width>()[I]>;
  const Device device = target.device;
  const int n = largest_extent(problem);
  const std::size_t bytes = Chosen::entry_bytes(n);
  Grid grid{problem.batch.items(), sizeof(typename Chosen::Records)};
  if constexpr (Chosen::on_chip) {
    grid.shared_bytes += bytes;
    if (n > Chosen::size || grid.shared_bytes > device.shared_bytes)
      return launch_on_shared<Kernel, Width, I + 1>(target, problem);
  } else {
    grid.most_at_once = tuning::gpu_matrices_at_once(device.multiprocessors, bytes);
  }
  launch<Chosen>(target, SharedArguments<Problem<T>>{problem, target.workspace}, grid);
  return Chosen::on_chip ? 0 : smaller(grid.most_at_once, grid.blocks) * bytes;
}

}  // namespace botrys::detail::gpu

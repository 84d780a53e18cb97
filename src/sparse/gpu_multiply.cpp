// A sparse matrix times a vector on a GPU. The vendors' routines take no row that names a column
// twice, which only a pass over the matrix could rule out.
//
// Each block has a tile of successive entries, however they fall into rows. It owns the rows that
// start there. The entries before its first row give a carry, which a last kernel adds to their
// row.
#include <botrys/sparse/csr.hpp>

#include "backends/gpu/launch.hpp"
#include "runtime/call.hpp"

namespace botrys::detail::sparse {
namespace {

using namespace gpu;

template <class T>
struct Tiles {
  static constexpr int threads = 256, blocks = sizeof(T) == 16 ? 4 : 8, share = 4,
                       size = threads * share;

  Csr a;
  Matrix<const T> x;
  Matrix<T> y;
  T alpha, beta;
  bool conjugated;
  int count;
  int* first_rows;  ///< Of each tile, and then the number of rows.
  T* carries;

  BOTRYS_DEVICE int entries_in(Index tile) const {
    return static_cast<int>(smaller<Index>(size, a.count - tile * size));
  }

  /// Calls f(place in the tile, column, value) for this thread's entries.
  template <class F>
  BOTRYS_DEVICE void each_entry(Index tile, F f) const {
    const int* columns = a.indices + tile * size;
    const T* values = static_cast<const T*>(a.values) + tile * size;
    BOTRYS_UNROLL for (int turn = 0; turn < share; ++turn) {
      const int e = turn * threads + static_cast<int>(threadIdx.x);
      if (e < entries_in(tile)) f(e, columns[e], values[e]);
    }
  }

  /// For the part of each row that is in the tile, calls finish(row, the sum of term(row, place)).
  /// A thread takes a short part, and its warp a long one.
  template <class Term, class Finish>
  BOTRYS_DEVICE void each_row(Index tile, Term term, Finish finish) const {
    const int lane = threadIdx.x % warp_size;
    const Index first = first_rows[tile] - 1, last = first_rows[tile + 1];
    const auto place = [&](Index row) BOTRYS_INLINED {
      return row < 0 ? 0
                     : static_cast<int>(smaller<Index>(
                           larger<Index>(a.offsets[row] - tile * size, 0), entries_in(tile)));
    };
    for (Index row = first + threadIdx.x; row - lane < last; row += threads) {
      const int begin = row < last ? place(row) : 0, end = row < last ? place(row + 1) : 0;
      const bool is_long = end - begin > warp_size;
      T sum{};
      for (int e = begin; !is_long && e < end; ++e) sum = sum + term(row, e);
      for (unsigned due = lanes_where(is_long); due != 0; due &= due - 1) {
        const int owner = __ffs(due) - 1, stop = shuffle<warp_size>(end, owner);
        T part{};
        for (int e = shuffle<warp_size>(begin, owner) + lane; e < stop; e += warp_size)
          part = part + term(row - lane + owner, e);
        for (int bits = 1; bits < warp_size; bits *= 2)
          part = part + shuffle<warp_size>(part, lane ^ bits);
        if (lane == owner) sum = part;
      }
      if (row < last) finish(row, sum);
    }
  }
};

template <class T>
struct FindFirstRows : Tiles<T> {
  static BOTRYS_DEVICE void run(const Tiles<T>& all, Index block) {
    const Index tile = block * all.threads + threadIdx.x;
    if (tile > all.count) return;
    int low = 0;
    for (int high = all.a.rows; low < high;) {
      const int middle = low + (high - low) / 2;
      tile == all.count || all.a.offsets[middle] < tile* all.size ? low = middle + 1
                                                                  : high = middle;
    }
    all.first_rows[tile] = low;
  }
};

template <class T>
struct SumRows : Tiles<T> {
  static BOTRYS_DEVICE void run(const Tiles<T>& all, Index tile) {
    __shared__ T products[Tiles<T>::size];
    all.each_entry(tile, [&](int e, int column, T value)
                             BOTRYS_INLINED { products[e] = value * all.x(column, 0); });
    __syncthreads();
    all.each_row(
        tile, [&](Index, int e) BOTRYS_INLINED { return products[e]; },
        [&](Index row, T sum) BOTRYS_INLINED {
          if (row < all.first_rows[tile]) {
            all.carries[tile] = sum;
          } else {
            all.y(row, 0) = detail::size(all.beta) == 0
                                ? all.alpha * sum
                                : all.alpha * sum + all.beta * all.y(row, 0);
          }
        });
  }
};

/// The first of the tiles that continue a row adds all their carries, so the order is fixed.
template <class T>
struct AddCarries : Tiles<T> {
  static BOTRYS_DEVICE void run(const Tiles<T>& all, Index block) {
    const Index tile = block * all.threads + threadIdx.x + 1;
    if (tile >= all.count || all.first_rows[tile] == all.first_rows[tile - 1]) return;
    const int row = all.first_rows[tile] - 1;
    const Index end = ceil_div<Index>(all.a.offsets[row + 1], all.size);
    T sum{};
    BOTRYS_UNROLL_BY_4 for (Index next = tile; next < end; ++next) sum = sum + all.carries[next];
    if (tile < end) all.y(row, 0) = all.y(row, 0) + all.alpha * sum;
  }
};

template <class T>
struct ScatterRows : Tiles<T> {
  static BOTRYS_DEVICE void run(const Tiles<T>& all, Index tile) {
    __shared__ T factors[Tiles<T>::size];
    all.each_row(
        tile,
        [&](Index row, int e) BOTRYS_INLINED { return factors[e] = all.alpha * all.x(row, 0); },
        [](Index, T) {});
    __syncthreads();
    all.each_entry(tile, [&](int e, int column, T value) BOTRYS_INLINED {
      const T term = conjugate_if(all.conjugated, value) * factors[e];
      if constexpr (is_complex<T>) {
        atomicAdd(&all.y(column, 0).re, term.re);
        atomicAdd(&all.y(column, 0).im, term.im);
      } else {
        atomicAdd(&all.y(column, 0), term);
      }
    });
  }
};

}  // namespace

void multiply_on_gpu(const GpuSpace& exec, Op op, const Kokkos::complex<double>& alpha,
                     const Csr& a, const Operand& x, const Kokkos::complex<double>& beta,
                     const Operand& y) {
  const gpu::Target target{&exec, device_of(exec), "botrys::sparse::multiply"};
  with_scalar(a.scalar, [&]<class T>(T /*type*/) {
    const Index tiles = ceil_div<Index>(a.count, Tiles<T>::size),
                few = ceil_div<Index>(tiles + 1, Tiles<T>::threads);
    const Lease workspace =
        lease_workspace(exec, (tiles + 1) * (sizeof(int) + sizeof(T)) + 2 * Arena::alignment);
    Arena arena(workspace.data);
    const Tiles<T> all{a,
                       x.as<const T>()[{0, 0}],
                       y.as<T>()[{0, 0}],
                       from_kokkos<T>(alpha),
                       from_kokkos<T>(beta),
                       op == Op::adjoint,
                       static_cast<int>(tiles),
                       arena.take<int>(tiles + 1),
                       arena.take<T>(tiles)};
    launch<FindFirstRows<T>>(target, all, {few});
    if (op != Op::none) return launch<ScatterRows<T>>(target, all, {tiles});
    launch<SumRows<T>>(target, all, {tiles});
    launch<AddCarries<T>>(target, all, {few});
  });
}

}  // namespace botrys::detail::sparse

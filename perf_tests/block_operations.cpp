// The rows of the block-tridiagonal calls, in double precision. Their times are for one block row.
#include <botrys/botrys.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

using Kokkos::ALL;
using Kokkos::subview;

/// One factorisation and `solves` solves, of systems with `block_rows` blocks of n; or one whole
/// solve.
void add_blocks(int n, bool whole) {
  const double n2 = n * n;
  const Row row{whole ? "block_tridiagonal_solve" : "block_tridiagonal", "double", n,
                sizeof(double) * (whole ? 3 * n2 + 2 * n : 5 * n2 + solves * (3 * n2 + 2.5 * n)),
                0};
  const Index count = std::max<Index>(1, batch_size<double>(n) / block_rows / 3);
  const auto trial = [=](Layout layout, auto bind) {
    const bool left = layout == Layout::left, by_rows = layout == Layout::rows;
    const auto blocks = [=](auto* data, std::size_t columns) {
      const std::size_t unit = left ? count : 1;
      return Kokkos::View<std::remove_pointer_t<decltype(data)>****, Kokkos::LayoutStride>(
          data, Kokkos::LayoutStride(count, left ? 1 : block_rows * n * columns, block_rows,
                                     unit * n * columns, n, unit * (by_rows ? columns : 1), columns,
                                     unit * (by_rows ? 1 : n)));
    };
    const Index size = count * block_rows * n * n;
    const auto source = random_batch<double>(Layout::rows, 3 * count * block_rows, n, n),
               a = allocate<double>(Layout::rows, 3 * count * block_rows, n, n);
    const auto middle = blocks(source.data() + size, n);
    for (int i = 0; i < n; ++i) {
      for (int k = 0; k < block_rows; ++k)
        raise<double>(subview(middle, ALL, k, ALL, std::pair(i, i + 1)), i, 3.0 * n);
    }
    const auto b = random_batch<double>(Layout::rows, count, block_rows * n, 1),
               x = allocate<double>(Layout::rows, count, block_rows * n, 1);
    const Kokkos::View<int*> pivots("pivots", count * block_rows * n);
    const Run run = bind(blocks, a.data(), size, b.data(), x.data(), pivots.data());
    return Trial{count * block_rows, run, [b, x, pivots] { return NAN; },
                 [=] { Kokkos::deep_copy(flat(a), flat(source)); }};
  };
  for (const Layout layout : tuned_layouts) {
    add(row, ours + name(layout), [=] {
      return trial(
          layout, [=](auto blocks, double* a, Index size, double* b, double* x, int* rows) -> Run {
            return [=, info = Kokkos::View<int*>("info", count)] {
              const auto lower = blocks(a, n), diagonal = blocks(a + size, n),
                         upper = blocks(a + 2 * size, n);
              if (whole)
                return botrys::block_tridiagonal_solve(Exec{}, lower, diagonal, upper, blocks(b, 1),
                                                       blocks(x, 1), info);
              const auto pivots = subview(blocks(rows, 1), ALL, ALL, ALL, 0);
              botrys::block_tridiagonal_factor(Exec{}, lower, diagonal, upper, pivots, info);
              for (int i = 0; i < solves; ++i)
                botrys::block_tridiagonal_lu_solve(Exec{}, lower, diagonal, upper, pivots,
                                                   blocks(b, 1), blocks(x, 1), info);
            };
          });
    });
  }
  for (const Peer& peer : peers_for(row.operation, "double", n)) {
    add(row, peer.name, [=] {
      return trial(peer.name.ends_with("left") ? Layout::left : Layout::rows,
                   [=](auto, double* a, Index, double* b, double* x, int*) {
                     return peer.bind({n, count, a, b, x, nullptr});
                   });
    });
  }
}

const Operation all([] {
  for (const int n : settings().sizes) {
    if (n <= 128) add_blocks(n, false);
    if (n <= 128) add_blocks(n, true);
  }
});

}  // namespace
}  // namespace perf

// The rows of the tridiagonal, banded and block-tridiagonal calls, in double precision. Their times
// are for one row, or one block row, of one system.
#include <botrys/botrys.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

using Kokkos::ALL;
using Kokkos::subview;
using support::Dense;
using Values = Kokkos::View<double*>;

constexpr Index shared_sides = 200'000;

Values flat(const Batch<double>& batch) { return Values(batch.data(), batch.size()); }

/// Adds to one row of each matrix.
void raise(const Batch<double>& batch, int row, double amount) {
  const Index count = batch.extent(0), columns = batch.extent(2);
  Kokkos::parallel_for(
      "raise", count * columns,
      KOKKOS_LAMBDA(Index e) { batch(e / columns, row, e % columns) += amount; });
}

struct BandSpec {
  std::string name;
  int width;
  bool dominant = false, shared = false, periodic = false, factored = false;
};

/// The backward error, from the first column of each band's x and b.
double band_error(const BandSpec& spec, const Dense& ab, const Dense& b, const Dense& x) {
  const int n = b.rows, k = spec.width;
  Dense residual = b;
  for (int j = 0; j < n; ++j) {
    for (int d = -k; d <= k; ++d) {
      const int i = (j + d + n) % n;
      if (spec.periodic || i == j + d)
        residual(i, 0) -= (k == 1 ? ab(1 - d, i) : ab(k + d, j)) * x(j, 0);
    }
  }
  return static_cast<double>(norm(residual) / (norm(x) * (2 * k + 1) + norm(b)));
}

/// A tridiagonal matrix is three arrays, and a wider band one.
Batch<double> make_band(const BandSpec& spec, Layout layout, Index count, int n, int spare_rows) {
  const int rows = 2 * spec.width + 1 + spare_rows;
  Batch<double> band = random_batch<double>(layout, count, rows, n);
  if (spec.width == 1) {
    const bool left = layout == Layout::left;
    band = Batch<double>(
        "diagonals", Kokkos::LayoutStride(count, left ? 1 : n, 3, count * n, n, left ? count : 1));
    Kokkos::deep_copy(flat(band), flat(random_batch<double>(layout, count, 3, n)));
  }
  if (spec.dominant) raise(band, spare_rows + spec.width, 2.0 * spec.width + 2);
  return band;
}

void add_band(const BandSpec& spec, int n) {
  const int k = spec.width;
  const double entries = spec.shared ? 2 : 2 * k + 3;
  const Row row{spec.name, "double", n, entries * sizeof(double), 0};
  const Index count = spec.shared
                          ? std::min(shared_sides, (Index{1} << 28) / n)
                          : std::max<Index>(1, settings().bytes / sizeof(double) / n / (2 * k + 1));
  for (const Layout layout : tuned_layouts) {
    if (layout == Layout::columns && (k == 1 || spec.shared)) continue;
    add(row, ours + name(layout), [=] {
      const auto a = make_band(spec, layout, spec.shared ? 1 : count, n, 0);
      const auto b = random_batch<double>(layout, count, n, 1),
                 x = allocate<double>(layout, count, n, 1);
      const Kokkos::View<int*> info("info", count);
      const auto lu = allocate<double>(Layout::columns, spec.factored ? 1 : 0,
                                       botrys::banded_factor_rows(k, k, spec.periodic), n);
      const Kokkos::View<int**> pivots("pivots", lu.extent(0), n);
      if (spec.factored)
        botrys::banded_factor(Exec{}, k, k, a, lu, pivots, {.periodic = spec.periodic});
      const auto run = [=] {
        if (spec.factored)
          return botrys::banded_lu_solve(Exec{}, k, k, lu, pivots, b, x, info,
                                         {.periodic = spec.periodic});
        if (k > 1)
          return botrys::banded_solve(Exec{}, k, k, a, b, x, info, {.periodic = spec.periodic});
        botrys::tridiagonal_solve(Exec{}, subview(a, ALL, 0, ALL), subview(a, ALL, 1, ALL),
                                  subview(a, ALL, 2, ALL), b, x, info, {.periodic = spec.periodic});
      };
      return Trial{count * n, run, [=] {
                     return worst_error<double>({a, b, x}, [=](const auto& m) {
                       return band_error(spec, m[0], m[1], m[2]);
                     });
                   }};
    });
  }
  const std::string kind = spec.periodic ? "none"
                           : k > 1       ? "band"
                           : spec.shared ? "shared_tridiagonal"
                                         : "tridiagonal";
  for (const Peer& peer : peers_for(kind, "double", n)) {
    add(row, peer.name, [=] {
      const auto make = [=] {
        return make_band(spec, Layout::columns, spec.shared ? 1 : count, n, k > 1 ? k : 0);
      };
      const auto source = make(), a = make(), b = random_batch<double>(Layout::rows, count, n, 1),
                 x = allocate<double>(Layout::rows, count, n, 1);
      const Kokkos::View<int*> pivots("pivots", n);
      const auto restore = [=] {
        Kokkos::deep_copy(flat(a), flat(source));
        Kokkos::deep_copy(flat(x), flat(b));
      };
      return Trial{count * n, peer.bind({n, count, a.data(), x.data(), nullptr, pivots.data(), k}),
                   [] { return NAN; }, restore};
    });
  }
}

/// One factorisation and `solves` solves, of systems with `block_rows` blocks of n.
void add_blocks(int n) {
  const double n2 = n * n;
  const Row row{"block_tridiagonal", "double", n,
                sizeof(double) * (5 * n2 + solves * (3 * n2 + 2.5 * n)), 0};
  const Index count = batch_size<double>(n) / block_rows / 3;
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
        raise(subview(middle, ALL, k, ALL, std::pair(i, i + 1)), i, 3.0 * n);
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
    if (n <= 128) add_blocks(n);
    add_band({"tridiagonal", 1}, n);
    add_band({"dominant_tridiagonal", 1, true}, n);
    add_band({.name = "periodic_tridiagonal", .width = 1, .periodic = true}, n);
    add_band({"shared_tridiagonal", 1, false, true}, n);
    for (const int width : {2, 4, 8}) {
      add_band({"band_" + std::to_string(width), width}, n);
      add_band({"dominant_band_" + std::to_string(width), width, true}, n);
    }
    add_band({"shared_periodic_band", 2, true, true, true}, n);
    add_band({"factored_periodic_band", 2, true, true, true, true}, n);
  }
});

}  // namespace
}  // namespace perf

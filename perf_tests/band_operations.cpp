// The rows of the tridiagonal and banded calls. Their times are for one row of one system.
#include <botrys/botrys.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

using Kokkos::ALL;
using Kokkos::subview;
using support::Dense;

constexpr Index shared_sides = 200'000;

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
template <class T>
Batch<T> make_band(const BandSpec& spec, Layout layout, Index count, int n, int spare_rows) {
  const int rows = 2 * spec.width + 1 + spare_rows;
  Batch<T> band = random_batch<T>(layout, count, rows, n);
  if (spec.width == 1) {
    const bool left = layout == Layout::left;
    band = Batch<T>("diagonals",
                    Kokkos::LayoutStride(count, left ? 1 : n, 3, count * n, n, left ? count : 1));
    Kokkos::deep_copy(flat(band), flat(random_batch<T>(layout, count, 3, n)));
  }
  if (spec.dominant) raise(band, spare_rows + spec.width, 2.0 * spec.width + 2);
  return band;
}

template <class T>
void add_band(const BandSpec& spec, int n) {
  const int k = spec.width;
  const double entries = spec.shared ? 2 : 2 * k + 3;
  const Row row{spec.name, scalar_name<T>(), n, entries * sizeof(T), 0};
  const Index count =
      spec.shared
          ? std::min(shared_sides, (Index{1} << 28) / n)
          : std::clamp<Index>(settings().bytes / sizeof(T) / n / (2 * k + 1), 1, settings().count);
  for (const Layout layout : tuned_layouts) {
    if (layout == Layout::columns && (k == 1 || spec.shared)) continue;
    add(row, ours + name(layout), [=] {
      const auto a = make_band<T>(spec, layout, spec.shared ? 1 : count, n, 0);
      const auto b = random_batch<T>(layout, count, n, 1), x = allocate<T>(layout, count, n, 1);
      const Kokkos::View<int*> info("info", count);
      const auto lu = allocate<T>(Layout::columns, spec.factored ? 1 : 0,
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
                     return worst_error<T>({a, b, x}, [=](const auto& m) {
                       return band_error(spec, m[0], m[1], m[2]);
                     });
                   }};
    });
  }
  const std::string kind = spec.periodic ? "none"
                           : k > 1       ? "band"
                           : spec.shared ? "shared_tridiagonal"
                                         : "tridiagonal";
  for (const Peer& peer : peers_for(kind, scalar_name<T>(), n)) {
    add(row, peer.name, [=] {
      const auto make = [=] {
        return make_band<T>(spec, Layout::columns, spec.shared ? 1 : count, n, k > 1 ? k : 0);
      };
      const auto source = make(), a = make(), b = random_batch<T>(Layout::rows, count, n, 1),
                 x = allocate<T>(Layout::rows, count, n, 1);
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

const Operation all([] {
  for_each_case([]<class T>(T, int n) {
    add_band<T>({"tridiagonal", 1}, n);
    add_band<T>({"dominant_tridiagonal", 1, true}, n);
    add_band<T>({.name = "periodic_tridiagonal", .width = 1, .periodic = true}, n);
    add_band<T>({"shared_tridiagonal", 1, false, true}, n);
    for (const int width : {2, 4, 8}) {
      add_band<T>({"band_" + std::to_string(width), width}, n);
      add_band<T>({"dominant_band_" + std::to_string(width), width, true}, n);
    }
    add_band<T>({"shared_periodic_band", 2, true, true, true}, n);
    add_band<T>({"factored_periodic_band", 2, true, true, true, true}, n);
  });
});

}  // namespace
}  // namespace perf

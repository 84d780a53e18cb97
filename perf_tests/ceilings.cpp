#include "inputs.hpp"
#include "table.hpp"

namespace perf {
namespace {

template <class T>
double flops_per_ns() {
  const int n = settings().bytes > (Index{1} << 29) ? 4096 : 1024;
  const auto a = random_batch<T>(Layout::columns, 1, n, n),
             c = allocate<T>(Layout::columns, 1, n, n);
  return 1 / best_time({Index{2} * n * n * n, [&] { square(n, a.data(), c.data()); }, {}});
}

}  // namespace

Ceilings measure_ceilings() {
  const Kokkos::View<double*> from("from", settings().bytes / sizeof(double)),
      to("to", from.size());
  Kokkos::deep_copy(from, 1.0);
  const double ns_per_byte =
      best_time({2 * settings().bytes, [&] { Kokkos::deep_copy(to, from); }, {}});
  return {1 / ns_per_byte, flops_per_ns<float>(), flops_per_ns<double>()};
}

}  // namespace perf

// The rows of expm, at 1-norms from 5 to 7. The floor counts six products.
#include <botrys/expm.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

template <class T>
struct Exponentials {
  Batch<T> a, f;

  Exponentials(Layout layout, Index count, int n)
      : a(random_batch<T>(layout, count, n, n, true)), f(allocate<T>(layout, count, n, n)) {}

  double operator()() const {
    return worst_error<T>({a, f}, [](const auto& m) {
      return support::relative_error(m[1], support::taylor_expm(m[0]));
    });
  }
};

template <class T>
void add_expm(int n) {
  const Row row = make_row<T>("expm", n, 2.0 * n * n, 6.0 * n * n * n);
  const Index count = batch_size<T>(n);
  for (const Layout layout : tuned_layouts) {
    add(row, ours + name(layout), [=] {
      const Exponentials<T> e(layout, count, n);
      const Kokkos::View<int*> info("info", count);
      return Trial{count, [=] { botrys::expm(Exec{}, e.a, e.f, info); }, e};
    });
  }
  for (const ExpmPeer& peer : peers_for<ExpmPeer>(row.scalar, n)) {
    add(row, peer.name, [=] {
      const Exponentials<T> e(Layout::columns, count, n);
      return Trial{count, peer.bind(n, count, e.a.data(), e.f.data()), e};
    });
  }
}

const Operation expm([] { for_each_case([]<class T>(T, int n) { add_expm<T>(n); }); });

}  // namespace
}  // namespace perf

// The rows of solve, with one right-hand side.
#include <botrys/solve.hpp>

#include "inputs.hpp"

namespace perf {
namespace {

template <class T>
struct Systems {
  Batch<T> a, b, x;

  Systems(Layout layout, Index count, int n)
      : a(random_batch<T>(layout, count, n, n)),
        b(random_batch<T>(layout, count, n, 1)),
        x(allocate<T>(layout, count, n, 1)) {}

  double operator()() const {
    return worst_error<T>({a, x, b},
                          [](const auto& m) { return support::backward_error(m[0], m[1], m[2]); });
  }
};

template <class T>
void add_solve(int n) {
  const Row row = make_row<T>("solve", n, n * (n + 2.0), n * n * (n / 3.0 + 1));
  const Index count = batch_size<T>(n);
  for (const Layout layout : tuned_layouts) {
    add(row, ours + name(layout), [=] {
      const Systems<T> s(layout, count, n);
      const Kokkos::View<int*> info("info", count);
      return Trial{count, [=] { botrys::solve(Exec{}, s.a, s.b, s.x, info); }, s};
    });
  }
  for (const SolvePeer& peer : peers_for<SolvePeer>(row.scalar, n)) {
    add(row, peer.name, [=] {
      const Systems<T> s(Layout::columns, count, n);
      const Batch<T> lu = allocate<T>(Layout::columns, count, n, n);
      const auto restore = [=] {
        Kokkos::deep_copy(lu, s.a);
        Kokkos::deep_copy(s.x, s.b);
      };
      return Trial{count, peer.bind(n, count, lu.data(), s.x.data()), s, restore};
    });
  }
}

/// The whole cost of a call on one small matrix.
void add_single_call() {
#ifdef KOKKOS_ENABLE_SERIAL
  add(make_row<double>("one_call", 4, 24, 37), ours + "rows", [] {
    constexpr int calls = 1000;
    const Kokkos::View<double***, Kokkos::HostSpace> a("a", 1, 4, 4);
    const Kokkos::View<double**, Kokkos::HostSpace> b("b", 1, 4), x("x", 1, 4);
    const Kokkos::View<int*, Kokkos::HostSpace> info("info", 1);
    for (int i = 0; i < 4; ++i) a(0, i, 3 - i) = b(0, i) = i + 1;
    const auto run = [=, serial = Kokkos::Serial{}] {
      for (int i = 0; i < calls; ++i) botrys::solve(serial, a, b, x, info);
    };
    return Trial{calls, run, [=] { return std::abs(x(0, 0) - 1); }};
  });
#endif
}

const Operation solve([] {
  for_each_case([]<class T>(T, int n) { add_solve<T>(n); });
  add_single_call();
});

}  // namespace
}  // namespace perf

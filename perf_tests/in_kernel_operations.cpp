// Calls inside a kernel. A team copies its system to scratch memory, solves it there, and stores
// the solution; each contender gets its best team size.
#include <botrys/in_kernel.hpp>

#include "in_team.hpp"

namespace perf {
namespace {

struct OurSolve {
  template <class Member, class A, class B>
  KOKKOS_FUNCTION void operator()(const Member& member, const A& a, const B& b) const {
    botrys::team::solve(member, a, b);
  }

  static std::size_t scratch(int n) { return botrys::team::solve_scratch<double>(n); }
};

double residual(const Batch<double>& a, const Batch<double>& b, const Batch<double>& x) {
  return worst_error<double>({a, b, x},
                             [](const auto& m) { return backward_error(m[0], m[2], m[1]); });
}

void add_team_solve(int n) {
  const Row row = make_row<double>("team_solve", n, n * (n + 2), n * n * (n / 3.0 + 1));
  const auto contend = [&](const std::string& name, Kind kind,
                           const std::function<Run(Buffers)>& bind) {
    add(row, name, [=] {
      const Index count = batch_size<double>(n);
      const auto a = random_batch<double>(
                     name.ends_with("columns") ? Layout::columns : Layout::rows, count, n, n, kind),
                 b = random_batch<double>(Layout::rows, count, n, 1),
                 x = allocate<double>(Layout::rows, count, n, 1);
      return Trial{count, bind({n, count, a.data(), b.data(), x.data(), nullptr}),
                   [=] { return residual(a, b, x); }};
    });
  };
  contend(ours + "rows", Kind::general, in_best_teams<Kokkos::LayoutRight, OurSolve>);
  contend(ours + "columns", Kind::general, in_best_teams<Kokkos::LayoutLeft, OurSolve>);
  for (const Peer& peer : offered_for("team_solve", "double", n))
    contend(peer.name, Kind::positive, peer.bind);
}

/// Each thread copies a matrix to an array of its own, and a column beside it.
template <int N, bool Exponential>
struct EachThread {
  Batch<double> a, b, out;

  KOKKOS_FUNCTION void operator()(Index m) const {
    double entries[N * N], column[N];
    const Kokkos::View<double[N][N], Kokkos::LayoutRight, Kokkos::AnonymousSpace,
                       Kokkos::MemoryUnmanaged>
        own(entries);
    const Kokkos::View<double[N], Kokkos::LayoutRight, Kokkos::AnonymousSpace,
                       Kokkos::MemoryUnmanaged>
        x(column);
    for (int e = 0; e < N * N; ++e) entries[e] = a(m, e / N, e % N);
    if constexpr (Exponential) {
      botrys::serial::expm(own);
      for (int e = 0; e < N * N; ++e) out(m, e / N, e % N) = entries[e];
    } else {
      for (int i = 0; i < N; ++i) column[i] = b(m, i, 0);
      botrys::serial::solve(own, x);
      for (int i = 0; i < N; ++i) out(m, i, 0) = column[i];
    }
  }
};

/// Their peers are those of the batched call.
template <int N, bool Exponential>
void add_serial() {
  const Row row = Exponential
                      ? make_row<double>("serial_expm", N, 2 * N * N, 6 * N * N * N)
                      : make_row<double>("serial_solve", N, N * (N + 2), N * N * (N / 3.0 + 1));
  const Index count = batch_size<double>(N);
  const auto make = [=](Layout layout) {
    return EachThread<N, Exponential>{
        random_batch<double>(layout, count, N, N, Exponential ? Kind::exponent : Kind::general),
        random_batch<double>(layout, count, N, 1),
        allocate<double>(layout, count, N, Exponential ? N : 1)};
  };
  for (const Layout layout : tuned_layouts) {
    add(row, ours + name(layout), [=] {
      const auto d = make(layout);
      const auto error = [=] {
        return Exponential ? worst_error<double>({d.a, d.out},
                                                 [](const auto& m) {
                                                   return relative_error(m[1], taylor_expm(m[0]));
                                                 })
                           : residual(d.a, d.b, d.out);
      };
      return Trial{count, [=] { Kokkos::parallel_for("perf", count, d); }, error};
    });
  }
  for (const Peer& peer : offered_for(Exponential ? "expm" : "solve", "double", N)) {
    if (peer.name != "Eigen fixed") continue;
    add(row, peer.name, [=] {
      const auto d = make(Layout::columns);
      const Run run = peer.bind({N, count, d.a.data(), d.b.data(), d.out.data(), nullptr});
      return Trial{count, run, [d] { return NAN; }};
    });
  }
}

const Operation all([] {
  for (const int n : settings().sizes) {
    if (n <= 72) add_team_solve(n);  // as far as scratch memory goes
    if (n == 3) add_serial<3, false>(), add_serial<3, true>();
    if (n == 6) add_serial<6, false>(), add_serial<6, true>();
  }
});

}  // namespace
}  // namespace perf

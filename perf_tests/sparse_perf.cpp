// Times the calls on one sparse matrix beside Kokkos Kernels and cuSPARSE, called directly. Each
// time includes allocating the result and any buffers. Its arguments are numbers of entries.
#include <botrys/sparse.hpp>
#include <chrono>
#include <cstdio>
#include <random>

#include "peers/sparse_peers.hpp"

namespace perf {
namespace {

namespace sparse = botrys::sparse;

template <class T>
Kokkos::View<T*> on_device(const std::vector<T>& values) {
  Kokkos::View<T*> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// A 7-point stencil, or a graph whose degrees follow a power law with the mean 5; in random order.
SparseCase make_case(bool stencil, double entries, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::pair<int, int>> places;
  const int side = static_cast<int>(std::cbrt(entries / 7)) + 1,
            n = stencil ? side * side * side : static_cast<int>(entries / 5);
  for (int i = 0; i < n; ++i) {
    if (stencil) {
      for (const int step : {0, 1, -1, side, -side, side * side, -side * side}) {
        if (i + step >= 0 && i + step < n) places.emplace_back(i, i + step);
      }
    } else {
      const double degree = std::min(1.8 * std::pow((random() + 1.0) / 0x1p32, -2.0 / 3), n / 10.0);
      for (int k = 0; k < static_cast<int>(degree); ++k) places.emplace_back(i, random() % n);
    }
  }
  std::shuffle(places.begin(), places.end(), random);
  std::vector<int> i, j;
  for (const auto& place : places) i.push_back(place.first), j.push_back(place.second);
  SparseCase c{n, on_device(i), on_device(j), on_device(std::vector(i.size(), 0.5))};
  c.a = sparse::from_coo(Exec{}, n, n, c.i, c.j, c.values);
  c.b = sparse::transpose(Exec{}, c.a);
  c.x = on_device(std::vector(n, 1.0));
  c.y = on_device(std::vector(n, 1.0));
  c.unsorted = Csr("unsorted", n, n, c.a.nnz(), Kokkos::View<double*>("values", c.a.nnz()),
                   c.a.graph.row_map, Kokkos::View<int*>("indices", c.a.nnz()));
  return c;
}

void reverse_rows(const Csr& from, const Csr& to) {
  Kokkos::parallel_for(
      "reverse", from.numRows(), KOKKOS_LAMBDA(int row) {
        const int begin = from.graph.row_map(row), end = from.graph.row_map(row + 1);
        for (int e = begin; e < end; ++e)
          to.graph.entries(e) = from.graph.entries(begin + end - 1 - e);
      });
}

double milliseconds(const SparseCase& c, const SparseCall& call) {
  double best = INFINITY, spent = 0;
  for (int run = 0; run < 2 || (run < 12 && spent < 500); ++run) {
    reverse_rows(c.a, c.unsorted);
    Kokkos::fence();
    const auto start = std::chrono::steady_clock::now();
    call(c);
    Kokkos::fence();
    const double time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    best = std::min(best, time);
    spent += time;
  }
  return best;
}

void time_case(const char* name, const SparseCase& c) {
  using C = const SparseCase&;
  const Exec exec;
  const std::pair<const char*, SparseCall> ours[] = {
      {"multiply", [&](C m) { sparse::multiply(exec, 1, m.a, m.x, 0, m.y); }},
      {"multiply transposed",
       [&](C m) { sparse::multiply(exec, 1, m.a, m.x, 0, m.y, {botrys::Op::transpose}); }},
      {"from_coo", [&](C m) { sparse::from_coo(exec, m.n, m.n, m.i, m.j, m.values); }},
      {"sort", [&](C m) { sparse::sort(exec, m.unsorted); }},
      {"transpose", [&](C m) { sparse::transpose(exec, m.a); }},
      {"add", [&](C m) { sparse::add(exec, 1, m.a, 1, m.b); }},
      {"product", [&](C m) { sparse::product(exec, m.a, m.a); }}};
  for (const auto& [operation, call] : ours) {
    const double time = milliseconds(c, call);
    std::pair<double, std::string> best{NAN, "none"};
    for (const SparsePeer& peer : sparse_peers()) {
      if (peer.operation != operation) continue;
      if (const double theirs = milliseconds(c, peer.call); !(theirs >= best.first))
        best = {theirs, peer.name};
    }
    std::printf("| %s | %s | %.2g | %.4g | %s | %.4g | %.2f |\n", operation, name, 1.0 * c.a.nnz(),
                time, best.second.c_str(), best.first, best.first / time);
  }
}

}  // namespace
}  // namespace perf

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::printf(
      "| call | matrix | entries | ms | best peer | its ms | ratio "
      "|\n|---|---|--:|--:|---|--:|--:|\n");
  for (const std::string& entries : argc > 1 ? std::vector<std::string>(argv + 1, argv + argc)
                                             : std::vector<std::string>{"1e6", "1e7"}) {
    perf::time_case("stencil", perf::make_case(true, std::stod(entries), 1));
    perf::time_case("power law", perf::make_case(false, std::stod(entries), 2));
  }
}

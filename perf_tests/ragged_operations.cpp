// Matrices of all sizes from 1 to n, shuffled, beside the same matrices as uniform batches.
#include <botrys/botrys.hpp>
#include <random>

#include "inputs.hpp"

namespace perf {
namespace {

using Packed = Kokkos::View<double*>;
using Ints = Kokkos::View<int*>;

struct Mixed {
  Index each;
  botrys::ragged::Sizes sizes;
  Packed source, a, f, b, x;
  Ints pivots, info;
};

Mixed make_mixed(int largest) {
  const Index each = std::max<Index>(1, batch_size<double>(largest) * 3 / largest);
  std::vector<int> list(each * largest);
  for (std::size_t m = 0; m < list.size(); ++m) list[m] = static_cast<int>(m % largest) + 1;
  std::shuffle(list.begin(), list.end(), std::mt19937(1));
  const botrys::ragged::Sizes sizes(
      Exec{}, Kokkos::View<int*, Kokkos::HostSpace>(list.data(), list.size()));
  const auto random = [](Index entries) {
    Packed packed("packed", entries);
    Kokkos::deep_copy(packed, Kokkos::subview(random_batch<double>(Layout::rows, entries, 1, 1),
                                              Kokkos::ALL, 0, 0));
    return packed;
  };
  const Index entries = sizes.matrix_entries(), rows = sizes.vector_entries();
  return {each,
          sizes,
          random(entries),
          Packed("a", entries),
          Packed("f", entries),
          random(rows),
          Packed("x", rows),
          Ints("pivots", rows),
          Ints("info", list.size())};
}

/// Times ragged(mixed) beside uniform(a, f, b, x, pivots, info) for each size.
template <class Ragged, class Uniform>
void add_ragged(const char* name, int largest, Ragged ragged, Uniform uniform,
                bool factored = false) {
  const double n = largest;
  const Row row = make_row<double>(std::string("ragged_") + name, largest, n * n / 3 + n, 0);
  const auto trial = [=](const Mixed& d, Run run, const Run& factor) {
    return Trial{d.each * largest, std::move(run), [] { return NAN; },
                 [=] {
                   Kokkos::deep_copy(d.a, d.source);
                   if (factored) factor();
                 }};
  };
  add(row, ours + "columns", [=] {
    const Mixed d = make_mixed(largest);
    return trial(
        d, [=] { ragged(d); }, [=] { botrys::ragged::lu_factor(Exec{}, d.sizes, d.a, d.pivots); });
  });
  add(row, "uniform batches", [=] {
    const Mixed d = make_mixed(largest);
    const auto each_size = [=](auto call) -> Run {
      return [=] {
        for (Index size = 1, entry = 0, first = 0; size <= largest;
             entry += d.each * size * size, first += d.each * size++) {
          const auto matrices = [&](const Packed& all) {
            return Batch<double>(all.data() + entry, support::strides<Kokkos::LayoutStride>(
                                                         Layout::columns, d.each, size, size));
          };
          const auto vectors = [&](auto* all) {
            return Kokkos::View<decltype(all)*, Kokkos::LayoutRight>(all + first, d.each, size);
          };
          call(matrices(d.a), matrices(d.f), vectors(d.b.data()), vectors(d.x.data()),
               vectors(d.pivots.data()), Ints(d.info.data() + (size - 1) * d.each, d.each));
        }
      };
    };
    return trial(d, each_size(uniform), each_size([](auto a, auto, auto, auto, auto pivots, auto) {
                   botrys::lu_factor(Exec{}, a, pivots);
                 }));
  });
}

const Operation all([] {
  namespace ragged = botrys::ragged;
  using D = const Mixed&;
  const Exec exec;
  for (const int n : settings().sizes) {
    add_ragged(
        "solve", n, [=](D d) { ragged::solve(exec, d.sizes, d.a, d.b, d.x, d.info); },
        [=](auto a, auto, auto b, auto x, auto, auto info) { botrys::solve(exec, a, b, x, info); });
    add_ragged(
        "lu_factor", n, [=](D d) { ragged::lu_factor(exec, d.sizes, d.a, d.pivots, d.info); },
        [=](auto a, auto, auto, auto, auto pivots, auto info) {
          botrys::lu_factor(exec, a, pivots, info);
        });
    add_ragged(
        "lu_solve", n,
        [=](D d) { ragged::lu_solve(exec, d.sizes, d.a, d.pivots, d.b, d.x, d.info); },
        [=](auto a, auto, auto b, auto x, auto pivots, auto info) {
          botrys::lu_solve(exec, a, pivots, b, x, info);
        },
        true);
    add_ragged(
        "inverse", n, [=](D d) { ragged::inverse(exec, d.sizes, d.a, d.f, d.info); },
        [=](auto a, auto f, auto, auto, auto, auto info) { botrys::inverse(exec, a, f, info); });
    add_ragged(
        "gemm", n, [=](D d) { ragged::gemm(exec, d.sizes, 1, d.a, d.b, 0, d.x); },
        [=](auto a, auto, auto b, auto x, auto, auto) { botrys::gemm(exec, 1, a, b, 0, x); });
    add_ragged(
        "expm", n, [=](D d) { ragged::expm(exec, d.sizes, d.a, d.f, d.info); },
        [=](auto a, auto f, auto, auto, auto, auto info) { botrys::expm(exec, a, f, info); });
  }
});

}  // namespace
}  // namespace perf

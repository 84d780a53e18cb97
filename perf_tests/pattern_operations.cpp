// The rows of batches that share a sparse pattern, in double precision. As in a chemical mechanism,
// each row has its diagonal, and about 2 sqrt(n) other entries.
#include <botrys/botrys.hpp>
#include <botrys/sparse/batched.hpp>
#include <random>

#include "inputs.hpp"

// These need Kokkos to be included first.
#include <KokkosSparse_spmv.hpp>
#if KOKKOS_VERSION >= 40000
#include <KokkosBatched_Spmv.hpp>
#endif

namespace perf {
namespace {

namespace sparse = botrys::sparse;
using Csr = sparse::Matrix<double>;

/// `copies` of the pattern, along the diagonal of one matrix.
Csr make_pattern(int n, Index copies) {
  std::mt19937 random(n);
  std::vector<int> offsets{0}, indices;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      if (i == j || static_cast<double>(random() % n) < 2 * std::sqrt(n)) indices.push_back(j);
    }
    offsets.push_back(static_cast<int>(indices.size()));
  }
  const std::size_t count = indices.size();
  for (std::size_t e = count; e < copies * count; ++e) indices.push_back(indices[e - count] + n);
  for (Index row = n; row < copies * n; ++row)
    offsets.push_back(offsets[row + 1 - n] + static_cast<int>(count));
  const auto upload = [](const std::vector<int>& values) {
    Kokkos::View<int*> view("pattern", values.size());
    Kokkos::deep_copy(view,
                      Kokkos::View<const int*, Kokkos::HostSpace>(values.data(), values.size()));
    return view;
  };
  const int rows = static_cast<int>(copies * n);
  return {"pattern",
          rows,
          rows,
          offsets.back(),
          Kokkos::View<double*>("values", indices.size()),
          upload(offsets),
          upload(indices)};
}

struct Case {
  sparse::Pattern pattern;
  Batch<double> stored, b, x;

  Case(int n, Layout layout, Index count)
      : pattern(Exec{}, make_pattern(n, 1)),
        stored(random_batch<double>(layout, count, pattern.entries(), 1)),
        b(random_batch<double>(layout, count, n, 1)),
        x(allocate<double>(layout, count, n, 1)) {}

  auto values() const { return Kokkos::subview(stored, Kokkos::ALL, Kokkos::ALL, 0); }

  Batch<double> dense(Layout layout) const {
    Batch<double> a = allocate<double>(layout, b.extent(0), pattern.rows(), pattern.rows());
    sparse::to_dense(Exec{}, pattern, values(), a);
    return a;
  }
};

#if KOKKOS_VERSION >= 40000
template <class Layout>
struct BatchedSpmv {
  using Team = Kokkos::TeamPolicy<>::member_type;
  using Members = Kokkos::View<double**, Layout>;

  Csr pattern;
  Members values, x, y;
  int per_team;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int first = team.league_rank() * per_team;
    const auto own = Kokkos::make_pair(first, Kokkos::min(first + per_team, x.extent_int(0)));
    KokkosBatched::TeamVectorSpmv<Team>::template invoke<
        decltype(subview(x, own, Kokkos::ALL)), Kokkos::View<const int*>,
        decltype(subview(x, own, Kokkos::ALL)), decltype(subview(x, own, Kokkos::ALL)), 0>(
        team, 1.0, subview(values, own, Kokkos::ALL), pattern.graph.row_map, pattern.graph.entries,
        subview(x, own, Kokkos::ALL), 0.0, subview(y, own, Kokkos::ALL));
  }
};

template <class Layout>
void add_batched_peer(const Row& row, Index count, const std::string& name, int per_team) {
  add(row, "Kokkos Kernels batched " + name, [=] {
    using Members = typename BatchedSpmv<Layout>::Members;
    const Csr pattern = make_pattern(row.n, 1);
    const BatchedSpmv<Layout> kernel{pattern, Members("values", count, pattern.nnz()),
                                     Members("x", count, row.n), Members("y", count, row.n),
                                     per_team};
    const Kokkos::TeamPolicy<> policy(static_cast<int>((count + per_team - 1) / per_team),
                                      Kokkos::AUTO, Kokkos::AUTO);
    return Trial{count, [=] { Kokkos::parallel_for("peer", policy, kernel); }, [] { return NAN; }};
  });
}
#endif

void add_rows(int n) {
  const int entries = make_pattern(n, 1).nnz();
  const Index count = settings().bytes / Index{sizeof(double)} / entries,
              solves = batch_size<double>(n);
  const Row product = make_row<double>("pattern_multiply", n, entries + 2.0 * n, entries),
            solve = make_row<double>("pattern_solve", n, entries + 2.0 * n, n * n * n / 3.0);
  for (const Layout layout : {Layout::rows, Layout::left}) {
    add(product, ours + name(layout), [=] {
      const Case c(n, layout, count);
      const auto error = [=] {
        return worst_error<double>({c.dense(layout), c.b, c.x},
                                   [](const auto& m) { return relative_error(m[2], m[0] * m[1]); });
      };
      return Trial{count, [=] { sparse::multiply(Exec{}, 1, c.pattern, c.values(), c.b, 0, c.x); },
                   error};
    });
    add(solve, ours + name(layout), [=] {
      const Case c(n, layout, solves);
      const auto error = [=] {
        return worst_error<double>({c.dense(layout), c.b, c.x},
                                   [](const auto& m) { return backward_error(m[0], m[2], m[1]); });
      };
      return Trial{solves, [=] { sparse::solve(Exec{}, c.pattern, c.values(), c.b, c.x); }, error};
    });
  }
  add(solve, "our dense solve", [=] {
    const Case c(n, Layout::rows, solves);
    return Trial{solves, [=, a = c.dense(Layout::rows)] { botrys::solve(Exec{}, a, c.b, c.x); },
                 [] { return NAN; }};
  });
  add(product, "block-diagonal spmv", [=] {
    const Kokkos::View<double*> x("x", count * n), y("y", count * n);
    return Trial{count,
                 [=, a = make_pattern(n, count)] { KokkosSparse::spmv("N", 1.0, a, x, 0.0, y); },
                 [] { return NAN; }};
  });
#if KOKKOS_VERSION >= 40000
  add_batched_peer<Kokkos::LayoutRight>(product, count, "rows", 8);
  add_batched_peer<Kokkos::LayoutLeft>(product, count, "left", 32);
#endif
}

const Operation all([] {
  for (const int n : settings().sizes) add_rows(n);
});

}  // namespace
}  // namespace perf

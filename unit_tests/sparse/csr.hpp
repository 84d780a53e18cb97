// Sparse matrices for tests, made and read without botrys. Their entries are small integers, so
// that every sum and product is exact.
#pragma once

#include <botrys/sparse.hpp>
#include <dense.hpp>
#include <numeric>
#include <random>

#include "views.hpp"

namespace test {

namespace sparse = botrys::sparse;
using botrys::Op;
using support::Dense;
using support::Exact;

inline constexpr Op all_ops[] = {Op::none, Op::transpose, Op::adjoint};

inline Dense apply(Op op, const Dense& a) {
  return op == Op::none ? a : transposed(a, op == Op::adjoint);
}

/// Entries in the order of their rows.
struct Entries {
  int rows, columns;
  std::vector<int> i{}, j{};
  std::vector<Exact> values{};

  Dense dense() const {
    Dense a(rows, columns);
    for (std::size_t e = 0; e < i.size(); ++e) a(i[e], j[e]) += values[e];
    return a;
  }
};

class Random {
 public:
  explicit Random(bool complex) : complex_(complex) {}

  int below(int limit) { return static_cast<int>(generator_() % limit); }
  Exact value() { return {below(9) - 4.0L, complex_ ? below(9) - 4.0L : 0}; }
  Dense dense(int rows, int columns) {
    return Dense::from(rows, columns, [&](int, int) { return value(); });
  }

  /// The last row and column are empty. Unless it is tidy, rows are unsorted and have repeats.
  Entries entries(int rows, int columns, int most_in_a_row, bool tidy) {
    Entries result{rows, columns};
    for (int i = 0; i + 1 < rows && columns > 1; ++i) {
      std::vector<int> row(below(most_in_a_row + 1));
      for (int& j : row) j = below(columns - 1);
      if (tidy) {
        std::sort(row.begin(), row.end());
        row.erase(std::unique(row.begin(), row.end()), row.end());
      }
      result.i.insert(result.i.end(), row.size(), i);
      result.j.insert(result.j.end(), row.begin(), row.end());
    }
    return revalued(result);
  }

  Entries revalued(Entries entries) {
    entries.values.resize(entries.i.size());
    for (Exact& entry : entries.values) entry = value();
    return entries;
  }

 private:
  bool complex_;
  std::mt19937 generator_{2027};
};

template <class T>
View<T*> values_on_device(const std::vector<Exact>& values) {
  std::vector<T> own(values.size());
  std::transform(values.begin(), values.end(), own.begin(), support::from_exact<T>);
  return on_device(own);
}

template <class M>
M to_matrix(const Entries& entries) {
  std::vector<typename M::non_const_size_type> offsets(entries.rows + 1);
  for (const int i : entries.i) ++offsets[i + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return M("A", entries.rows, entries.columns, entries.j.size(),
           values_on_device<typename M::value_type>(entries.values), on_device(offsets),
           on_device(entries.j));
}

template <class M>
Entries entries_of(const M& a) {
  sparse::validate(Exec{}, a);
  Entries entries{a.numRows(), a.numCols(), {}, elements(a.graph.entries)};
  const auto offsets = elements(a.graph.row_map);
  for (int i = 0; i < entries.rows; ++i) entries.i.resize(offsets[i + 1], i);
  for (const auto value : elements(a.values)) entries.values.push_back(support::to_exact(value));
  return entries;
}

/// It must be the dense matrix, with rows that rise strictly.
template <class M>
void expect_matrix(const M& a, const Dense& expected) {
  const Entries entries = entries_of(a);
  EXPECT_TRUE(entries.dense() == expected);
  for (std::size_t e = 1; e < entries.i.size(); ++e)
    ASSERT_LT(std::pair(entries.i[e - 1], entries.j[e - 1]), std::pair(entries.i[e], entries.j[e]));
}

template <class T, class Layout = Exec::array_layout>
View<T**, Layout> to_view(const Dense& a) {
  View<T**, Layout> view("dense", a.rows, a.columns);
  const auto host = Kokkos::create_mirror_view(view);
  for (int e = 0; e < a.rows * a.columns; ++e)
    host(e / a.columns, e % a.columns) = support::from_exact<T>(a.entries[e]);
  Kokkos::deep_copy(view, host);
  return view;
}

template <class V>
Dense to_dense(const V& view) {
  const auto host = on_host(view);
  return Dense::from(host.extent_int(0), host.extent_int(1),
                     [&](int i, int j) { return support::to_exact(host(i, j)); });
}

}  // namespace test

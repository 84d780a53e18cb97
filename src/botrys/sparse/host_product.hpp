// Gustavson's product on the host. Each row of the result gathers rows of B, in an array as wide as
// B that each thread has.
#pragma once

#include <algorithm>
#include <atomic>
#include <botrys/sparse/matrix.hpp>
#include <vector>

namespace botrys::detail::sparse {

template <class M>
class HostMultiplier {
  using Ordinal = OrdinalOf<M>;
  using Offset = OffsetOf<M>;

 public:
  template <class Exec>
  M prepare(const Exec& exec, const Rows<M>& a, const Rows<M>& b) const {
    const auto offsets = allocate<Offset, M>(exec, "offsets", a.rows + 1);
    each_row<Ordinal>(exec, a, b, -1, [&, lengths = offsets.data()](Index row, Ordinal* last_rows) {
      Index length = 0;
      each_term(a, b, row, [&](Index, Index, Ordinal column) {
        length += std::exchange(last_rows[column], static_cast<Ordinal>(row)) != row ? 1 : 0;
      });
      lengths[row] = static_cast<Offset>(length);
    });
    Index total = 0;
    for (Index row = 0; row < a.rows; ++row)
      total += static_cast<Index>(std::exchange(offsets(row), static_cast<Offset>(total)));
    require_countable<M>("product", total);
    offsets(a.rows) = static_cast<Offset>(total);

    const auto indices = allocate<Ordinal, M>(exec, "indices", total);
    each_row<Ordinal>(exec, a, b, -1, [&](Index row, Ordinal* last_rows) {
      Ordinal *const begin = indices.data() + offsets(row), *end = begin;
      each_term(a, b, row, [&](Index, Index, Ordinal column) {
        if (std::exchange(last_rows[column], static_cast<Ordinal>(row)) != row) *end++ = column;
      });
      std::sort(begin, end);
    });
    return assemble<M>(a.rows, b.columns, offsets, indices,
                       allocate<ValueOf<M>, M>(exec, "values", total));
  }

  template <class Exec>
  void fill(const Exec& exec, const Rows<M>& a, const Rows<M>& b, const M& product) const {
    using T = ValueOf<M>;
    each_row<T>(
        exec, a, b, T{},
        [&, c = rows_of<Exec>(product), values = product.values.data()](Index row, T* sums) {
          each_term(a, b, row, [&](Index in_a, Index in_b, Ordinal column) {
            sums[column] += a.values[in_a] * b.values[in_b];
          });
          for (Index e = c.begin(row); e < c.end(row); ++e)
            values[e] = std::exchange(sums[c.indices[e]], T{});
        });
  }

  template <class Exec>
  M multiply(const Exec& exec, const Rows<M>& a, const Rows<M>& b) const {
    M product = prepare(exec, a, b);
    fill(exec, a, b, product);
    return product;
  }

 private:
  /// Calls f(entry of A, entry of B, column).
  template <class F>
  static void each_term(const Rows<M> a, const Rows<M> b, Index row, F f) {
    for (Index in_a = a.begin(row), a_end = a.end(row); in_a < a_end; ++in_a) {
      const Index k = a.indices[in_a];
      for (Index in_b = b.begin(k), b_end = b.end(k); in_b < b_end; ++in_b)
        f(in_a, in_b, b.indices[in_b]);
    }
  }

  /// Calls f(row, the thread's array). Rows differ in cost, so threads take them in short runs.
  template <class Wide, class Exec, class F>
  static void each_row(const Exec& exec, const Rows<M>& a, const Rows<M>& b, Wide initial, F f) {
    constexpr Index run = 256;
    const Host& host = executor_of(exec);
    const Index threads = std::min<Index>(host.concurrency(), ceil_div(a.rows, run));
    std::vector<Wide> arrays(threads * b.columns, initial);
    std::atomic<Index> next = 0;
    host.on_threads("botrys::sparse::product", threads, [&](Index thread, Index) {
      for (Index first = next.fetch_add(run); first < a.rows; first = next.fetch_add(run)) {
        for (Index row = first; row < std::min(first + run, a.rows); ++row)
          f(row, arrays.data() + thread * b.columns);
      }
    });
  }
};

}  // namespace botrys::detail::sparse

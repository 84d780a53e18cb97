// The sum of two sparse matrices on the host, by merging their rows. These must be sorted, and name
// no column twice.
#pragma once

#include <botrys/sparse/host_multiply.hpp>
#include <numeric>

namespace botrys::detail::sparse {

/// The pattern of a sum, and then its values.
template <class M>
class HostAdder {
  using T = ValueOf<M>;

 public:
  template <class Exec>
  static M prepare(const Exec& exec, const Rows<M>& a, const Rows<M>& b) {
    const auto offsets = allocate<OffsetOf<M>, M>(exec, "offsets", a.rows + 1);
    OffsetOf<M>* const ends = offsets.data() + 1;
    offsets(0) = 0;
    each_row(exec, a, [&](Index row) {
      OffsetOf<M> length = 0;
      merge(a, b, row, [&](auto...) { ++length; });
      ends[row] = length;
    });
    std::inclusive_scan(ends, ends + a.rows, ends);
    return assemble<M>(a.rows, a.columns, offsets,
                       allocate<OrdinalOf<M>, M>(exec, "indices", offsets(a.rows)),
                       allocate<T, M>(exec, "values", offsets(a.rows)));
  }

  template <class Exec>
  static void fill(const Exec& exec, T alpha, const Rows<M>& a, T beta, const Rows<M>& b,
                   const M& c) {
    each_row(exec, a,
             [=, offsets = c.graph.row_map.data(), indices = c.graph.entries.data(),
              values = c.values.data()](Index row) {
               auto place = offsets[row];
               merge(a, b, row, [&](OrdinalOf<M> column, const T* in_a, const T* in_b) {
                 indices[place] = column;
                 values[place++] = (in_a != nullptr ? alpha * *in_a : T(0)) +
                                   (in_b != nullptr ? beta * *in_b : T(0));
               });
             });
  }

 private:
  template <class Exec, class F>
  static void each_row(const Exec& exec, const Rows<M>& a, const F& f) {
    on_row_ranges("botrys::sparse::add", executor_of(exec), a,
                  [&](Index begin, Index end, bool /*shared*/) {
                    for (Index row = begin; row < end; ++row) f(row);
                  });
  }

  /// Calls f(column, A's entry, B's entry) for each column that either has. A missing entry is
  /// null.
  template <class F>
  static void merge(const Rows<M>& a, const Rows<M>& b, Index row, F f) {
    Index i = a.begin(row), j = b.begin(row);
    const Index a_end = a.end(row), b_end = b.end(row);
    while (i < a_end || j < b_end) {
      const bool in_a = j == b_end || (i < a_end && a.indices[i] <= b.indices[j]);
      const bool in_b = i == a_end || (j < b_end && b.indices[j] <= a.indices[i]);
      f(in_a ? a.indices[i] : b.indices[j], in_a ? a.values + i : nullptr,
        in_b ? b.values + j : nullptr);
      i += in_a ? 1 : 0;
      j += in_b ? 1 : 0;
    }
  }
};

}  // namespace botrys::detail::sparse

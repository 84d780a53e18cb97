// The entries of a matrix, however they are given.
//
// A source of entries has rows, columns, count, in_column_order, and each(begin, end, f), which
// calls f(entry, row, column) in order for a range of them.
#pragma once

#include <botrys/sparse/matrix.hpp>

namespace botrys::detail::sparse {

template <class I, class J>
struct Coordinates {
  static constexpr bool in_column_order = false;

  Index rows, columns, count;
  const I* i;
  const J* j;
  Index i_stride, j_stride;

  KOKKOS_FUNCTION Index row(Index e) const { return static_cast<Index>(i[e * i_stride]); }

  template <class F>
  KOKKOS_FUNCTION void each(Index begin, Index end, F f) const {
    for (Index e = begin; e < end; ++e) f(e, row(e), static_cast<Index>(j[e * j_stride]));
  }
};

/// Those of a matrix, or of its transpose.
template <class M, bool Transposed>
struct EntriesOf {
  static constexpr bool in_column_order = Transposed;

  Rows<M> a;
  Index rows = Transposed ? a.columns : a.rows, columns = Transposed ? a.rows : a.columns,
        count = a.count;

  template <class F>
  KOKKOS_FUNCTION void each(Index begin, Index end, F f) const {
    for (Index e = begin, row = begin < end ? a.row_of(begin) : 0; e < end; ++row) {
      for (const Index stop = smaller(end, a.end(row)); e < stop; ++e)
        Transposed ? f(e, Index{a.indices[e]}, row) : f(e, row, Index{a.indices[e]});
    }
  }
};

/// Calls f(entry, row, column) for all entries of a source, a run of them on each thread.
template <class Source, class F>
struct EachEntry {
  Source source;
  Index run;
  F f;

  KOKKOS_FUNCTION void operator()(Index i) const {
    source.each(i * run, smaller((i + 1) * run, source.count), f);
  }
};

template <class Exec, class Source, class F>
void for_each_entry(const char* label, const Exec& exec, const Source& source, F f) {
  const Index run = is_gpu<Exec> ? 4 : 1 << 14;
  for_each_index(label, exec, ceil_div(source.count, run), EachEntry<Source, F>{source, run, f});
}

}  // namespace botrys::detail::sparse

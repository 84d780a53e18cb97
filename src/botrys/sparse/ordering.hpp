// Puts entries in the order of their rows and columns. Entries of one place stay in the order in
// which they came, so that their sum has the same bits in every run.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <botrys/detail/core/reals.hpp>
#include <botrys/sparse/entries.hpp>
#include <vector>

namespace botrys::detail::sparse {

/// Counts entries, with as many bits as M's offsets have.
template <class M>
using Position = std::conditional_t<sizeof(OffsetOf<M>) == 4, std::uint32_t, std::uint64_t>;

template <class M>
struct Ordering {
  ArrayFor<OffsetOf<M>, M> offsets;
  ArrayFor<OrdinalOf<M>, M> indices;
  ArrayFor<Position<M>, M> sources;  ///< Where each entry came from.
};

/// Counts the entries that do not follow a smaller column, less those that start a row.
template <class M>
struct CountDisorder {
  static constexpr bool on_gpu = is_gpu<typename M::execution_space>;
  static constexpr Index run = on_gpu ? 8 : 4096;

  Rows<M> a;
  Index threads = ceil_div(larger(a.rows, a.count), run);

  KOKKOS_FUNCTION void operator()(Index thread, Index& disorder) const {
    const Index first = on_gpu ? thread : thread * run, step = on_gpu ? threads : 1,
                end = first + run * step;
    const auto falls_at = [&](Index e) { return a.indices[e] <= a.indices[e - 1] ? 1 : 0; };
    int count = 0;
    for (Index e = first > 0 ? first : step; e < smaller(end, a.count); e += step)
      count += falls_at(e);
    for (Index row = first; row < smaller(end, a.rows); row += step) {
      if (a.begin(row) > 0 && a.begin(row) < a.end(row)) count -= falls_at(a.begin(row));
    }
    disorder += count;
  }
};

/// Whether the columns of each row rise strictly. It waits for the instance.
template <class Exec, class M>
bool is_canonical(const Exec& exec, const Rows<M>& a) {
  Index disorder = 0;
  const CountDisorder<M> kernel{a};
  reduce_indices("botrys::sparse[order]", exec, kernel.threads, kernel,
                 Kokkos::Sum<Index>(disorder));
  return disorder == 0;
}

/// Sorts each row by its columns, stably, and what rides along with them.
template <class Exec, class Offset, class Ordinal, class Rider>
void sort_rows_on_host(const Exec& exec, Index rows, const Offset* offsets, Ordinal* indices,
                       Rider* riders) {
  constexpr Index run = 512, short_row = 24;
  const auto sort_run = [=](Index i) {
    std::vector<std::pair<Ordinal, Index>> order;
    std::vector<Rider> old;
    for (Index row = i * run; row < smaller((i + 1) * run, rows); ++row) {
      const auto begin = static_cast<Index>(offsets[row]),
                 end = static_cast<Index>(offsets[row + 1]);
      if (end - begin <= short_row) {
        for (Index e = begin + 1; e < end; ++e) {
          const Ordinal index = indices[e];
          const Rider rider = riders[e];
          Index place = e;
          for (; place > begin && indices[place - 1] > index; --place) {
            indices[place] = indices[place - 1];
            riders[place] = riders[place - 1];
          }
          indices[place] = index;
          riders[place] = rider;
        }
      } else if (!std::is_sorted(indices + begin, indices + end)) {
        order.clear();
        for (Index e = begin; e < end; ++e) order.emplace_back(indices[e], e - begin);
        std::sort(order.begin(), order.end());
        old.assign(riders + begin, riders + end);
        for (Index e = begin; e < end; ++e) {
          indices[e] = order[e - begin].first;
          riders[e] = old[order[e - begin].second];
        }
      }
    }
  };
  std::atomic<Index> next = 0;  // rows differ in cost
  executor_of(exec).on_threads("botrys::sparse[sort]", ceil_div(rows, run), [&](Index, Index) {
    for (Index i = next++; i * run < rows; i = next++) sort_run(i);
  });
}

/// By counting. Each thread takes a share of the entries, and has its own cursor in every row.
template <class Exec, class Source, class M>
void order_on_host(const Exec& exec, const Source& source, const Ordering<M>& ordering) {
  const Index rows = source.rows,
              shares =
                  std::clamp<Index>(source.count / (rows + 1), 1, executor_of(exec).concurrency()),
              share = ceil_div(source.count, shares);
  std::vector<OffsetOf<M>> cursors(shares * rows);
  const auto each_share = [&](auto f) {
    for_each_index("botrys::sparse[order]", exec, shares, [&](Index s) {
      source.each(smaller(s * share, source.count), smaller((s + 1) * share, source.count),
                  [f, own = cursors.data() + s * rows](Index e, Index row, Index column) {
                    f(own[row]++, e, column);
                  });
    });
  };
  each_share([](auto, Index, Index) {});
  OffsetOf<M> total = 0;
  for (Index row = 0; row <= rows; ++row) {
    ordering.offsets(row) = total;
    for (Index s = 0; s < shares && row < rows; ++s)
      total += std::exchange(cursors[s * rows + row], total);
  }
  each_share([indices = ordering.indices.data(), sources = ordering.sources.data()](
                 auto place, Index e, Index column) {
    indices[place] = static_cast<OrdinalOf<M>>(column);
    sources[place] = static_cast<Position<M>>(e);
  });
  if (!Source::in_column_order)
    sort_rows_on_host(exec, rows, ordering.offsets.data(), ordering.indices.data(),
                      ordering.sources.data());
}

/// A stable radix sort by the bits [first_bit, end_bit) of the keys, in the compiled library. The
/// first arrays hold the input, and the second the result.
template <class Rider>
void sort_pairs(const GpuSpace& exec, std::uint64_t* keys, std::uint64_t* sorted_keys,
                Rider* riders, Rider* sorted_riders, Index count, int first_bit, int end_bit);

/// A key is a row, and after it a column of `shift` bits.
template <class M>
struct Keys {
  std::uint64_t* keys;
  Position<M>* sources;
  OffsetOf<M>* offsets;
  OrdinalOf<M>* indices;
  Index rows, count;
  int shift;

  KOKKOS_FUNCTION void operator()(Index e, Index row, Index column) const {
    keys[e] = static_cast<std::uint64_t>(row) << shift | column;
    sources[e] = static_cast<Position<M>>(e);
  }

  /// Once they are sorted.
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (i < count)
      indices[i] = static_cast<OrdinalOf<M>>(keys[i] & ((std::uint64_t{1} << shift) - 1));
    if (i > rows) return;
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = (low + high) / 2;
      static_cast<Index>(keys[middle] >> shift) < i ? low = middle + 1 : high = middle;
    }
    offsets[i] = static_cast<OffsetOf<M>>(low);
  }
};

template <class Source, class M>
void order_on_gpu(const char* call, const GpuSpace& exec, const Source& source,
                  const Ordering<M>& ordering) {
  const auto bits = [](Index extent) {
    return static_cast<int>(
        std::bit_width(static_cast<std::uint64_t>(larger<Index>(extent, 2) - 1)));
  };
  const int shift = bits(source.columns), end_bit = shift + bits(source.rows);
  if (end_bit > 63)
    fail(call, show("the matrix", source.rows, source.columns) + " has too many places");
  const auto keys = allocate<std::uint64_t, M>(exec, "keys", 2 * source.count);
  const auto sources = allocate<Position<M>, M>(exec, "sources", source.count);
  Keys<M> kernel{
      keys.data(),  sources.data(), ordering.offsets.data(), ordering.indices.data(), source.rows,
      source.count, shift};
  for_each_entry("botrys::sparse[keys]", exec, source, kernel);
  kernel.keys += source.count;
  sort_pairs(exec, keys.data(), kernel.keys, sources.data(), ordering.sources.data(), source.count,
             Source::in_column_order ? shift : 0, end_bit);
  for_each_index("botrys::sparse[order]", exec, larger(source.count, source.rows + 1), kernel);
  exec.fence();
}

template <class M, class Exec, class Source>
Ordering<M> order_entries(const char* call, const Exec& exec, const Source& source) {
  require_countable<M>(call, source.count);
  Ordering<M> ordering{allocate<OffsetOf<M>, M>(exec, "offsets", source.rows + 1),
                       allocate<OrdinalOf<M>, M>(exec, "indices", source.count),
                       allocate<Position<M>, M>(exec, "sources", source.count)};
  if constexpr (is_gpu<Exec>) {
    order_on_gpu(call, exec, source, ordering);
  } else {
    order_on_host(exec, source, ordering);
  }
  return ordering;
}

}  // namespace botrys::detail::sparse

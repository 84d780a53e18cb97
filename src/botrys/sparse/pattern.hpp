// The places of the entries, for a batch of sparse matrices that share them.
#pragma once

#include <botrys/detail/core/sparsity.hpp>
#include <botrys/sparse/ordering.hpp>
#include <botrys/sparse/validate.hpp>
#include <climits>

namespace botrys {
namespace detail::sparse {

struct WritePlace {
  int* places;

  KOKKOS_FUNCTION void operator()(Index e, Index row, Index column) const {
    places[2 * e] = static_cast<int>(row);
    places[2 * e + 1] = static_cast<int>(column);
  }
};

}  // namespace detail::sparse

namespace sparse {

/// Entry e of the pattern is at values(member, e).
class Pattern {
 public:
  /// That of a matrix, whose values play no part. It validates the matrix, copies what it needs,
  /// and waits for `exec`.
  template <class Exec, detail::sparse::AnyMatrix M>
  Pattern(const Exec& exec, const M& a) {
    using namespace detail;
    using namespace detail::sparse;
    const auto rows = checked_rows("Pattern", exec, a);
    if (std::max({rows.rows, rows.columns, rows.count}) >= INT_MAX)
      fail("Pattern", show("A", a) + " is too large for a batch");
    using Memory = typename Exec::memory_space;
    info_ = {static_cast<int>(rows.rows),
             static_cast<int>(rows.columns),
             copy(exec, EntriesOf<Owned<M, Exec>, false>{rows}),
             copy(exec, EntriesOf<Owned<M, Exec>, true>{rows}),
             false,
             can_access<Kokkos::HostSpace, Memory>,
             can_access<Kokkos::DefaultExecutionSpace, Memory>};
    info_.repeats = !is_canonical(exec, Rows<botrys::sparse::Matrix<float, Exec>>{
                                            rows.rows, rows.columns, rows.count,
                                            info_.plain.offsets, info_.plain.columns, nullptr});
  }

  int rows() const { return info_.rows; }
  int columns() const { return info_.columns; }
  int entries() const { return info_.plain.count; }

  const detail::PatternInfo& info() const { return info_; }

 private:
  template <class Exec, class Source>
  detail::Sparsity copy(const Exec& exec, const Source& source) {
    using namespace detail::sparse;
    using Narrow = Matrix<float, Exec>;
    const Ordering<Narrow> ordering = order_entries<Narrow>("Pattern", exec, source);
    const auto places = allocate<int, Narrow>(exec, "places", 2 * source.count);
    for_each_entry("botrys::sparse::Pattern", exec, source, WritePlace{places.data()});
    owners_.push_back(
        std::make_shared<std::pair<Ordering<Narrow>, ArrayFor<int, Narrow>>>(ordering, places));
    return {ordering.offsets.data(), ordering.indices.data(),
            reinterpret_cast<const int*>(ordering.sources.data()), places.data(),
            static_cast<int>(source.count)};
  }

  std::vector<std::shared_ptr<const void>> owners_;
  detail::PatternInfo info_;
};

}  // namespace sparse
}  // namespace botrys

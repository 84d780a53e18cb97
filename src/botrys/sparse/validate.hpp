// Checks of the indices of a matrix.
#pragma once

#include <botrys/core/reals.hpp>
#include <botrys/sparse/matrix.hpp>

namespace botrys {
namespace detail::sparse {

template <class Test>
struct FindFirst {
  Test test;

  KOKKOS_FUNCTION void operator()(Index i, Index& first) const {
    if (i < first && test(i)) first = i;
  }
};

/// The first i in [0, count) for which test(i) holds, or else count. It waits for the instance.
template <class Exec, class Test>
Index find_first(const Exec& exec, Index count, Test test) {
  const auto turn = take_turn();
  Index first = count;
  Kokkos::parallel_reduce("botrys::sparse[check]", Range<Exec>(exec, 0, count),
                          FindFirst<Test>{test}, Kokkos::Min<Index>(first));
  return smaller(first, count);
}

template <class I>
struct OutOfRange {
  const I* indices;
  Index stride, limit;

  KOKKOS_FUNCTION bool operator()(Index e) const {
    return static_cast<std::uint64_t>(indices[e * stride]) >= static_cast<std::uint64_t>(limit);
  }
};

/// `what` is "row" or "column".
template <class Exec, class I>
void check_indices(const char* call, const Exec& exec, const std::string& what, const I* indices,
                   Index stride, Index count, Index limit) {
  const Index bad = find_first(exec, count, OutOfRange<I>{indices, stride, limit});
  if (bad == count) return;
  fail(call, "entry " + std::to_string(bad) + " has the " + what + ' ' +
                 std::to_string(read(exec, indices + bad * stride)) + ", but there are " +
                 std::to_string(limit) + ' ' + what + 's');
}

template <class M>
struct Decreases {
  Rows<M> a;

  KOKKOS_FUNCTION bool operator()(Index row) const { return a.end(row) < a.begin(row); }
};

template <class Exec, class M>
void check_matrix(const char* call, const Exec& exec, const M& matrix) {
  const auto a = rows_of<Exec>(matrix);
  const auto offset = [&](Index row) {
    return static_cast<Index>(a.offsets == nullptr ? 0 : read(exec, a.offsets + row));
  };
  if (a.columns < 0) fail(call, show("A", matrix) + " has a negative extent");
  if (static_cast<Index>(matrix.values.extent(0)) != a.count)
    fail(call, "there are " + std::to_string(matrix.values.extent(0)) + " values for " +
                   std::to_string(a.count) + " column indices");
  if (offset(0) != 0) fail(call, "offset 0 is " + std::to_string(offset(0)) + ", and must be 0");
  if (const Index row = find_first(exec, a.rows, Decreases<Owned<M, Exec>>{a}); row < a.rows) {
    fail(call, "offset " + std::to_string(row + 1) + " is " + std::to_string(offset(row + 1)) +
                   ", which is less than the " + std::to_string(offset(row)) + " before it");
  }
  if (offset(a.rows) != a.count)
    fail(call, "offset " + std::to_string(a.rows) + " is " + std::to_string(offset(a.rows)) +
                   ", but there are " + std::to_string(a.count) + " entries");
  check_indices(call, exec, "column", a.indices, 1, a.count, a.columns);
}

}  // namespace detail::sparse

namespace sparse {

/// Waits for `exec`, and throws std::invalid_argument that names the first bad offset or index.
template <class Exec, detail::sparse::AnyMatrix M>
void validate(const Exec& exec, const M& a) {
  detail::sparse::check_matrix("validate", exec, a);
}

}  // namespace sparse
}  // namespace botrys

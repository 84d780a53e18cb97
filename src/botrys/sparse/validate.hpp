// Checks of the indices of a matrix.
#pragma once

#include <botrys/detail/core/reals.hpp>
#include <botrys/sparse/matrix.hpp>

namespace botrys {
namespace detail::sparse {

/// A thread has a run of indices, which on the host it first tests without a branch.
template <class Test, int Run>
struct FindFirst {
  Test test;
  Index count;

  KOKKOS_FUNCTION void operator()(Index thread, Index& first) const {
    const Index begin = thread * Run, end = smaller(begin + Run, count);
    int found = 0;
    for (Index i = begin; i < end; ++i) found |= test(i) ? 1 : 0;
    for (Index i = begin; found != 0 && i < smaller(end, first); ++i) {
      if (test(i)) first = i;
    }
  }
};

/// The first i in [0, count) for which test(i) holds, or else count. It waits for the instance.
template <class Exec, class Test>
Index find_first(const Exec& exec, Index count, Test test) {
  constexpr int run = is_gpu<Exec> ? 4 : 4096;
  Index first = count;
  reduce_indices("botrys::sparse[check]", exec, ceil_div<Index>(count, run),
                 FindFirst<Test, run>{test, count}, Kokkos::Min<Index>(first));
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
                 std::to_string(read_element(exec, indices + bad * stride)) + ", but there are " +
                 std::to_string(limit) + ' ' + what + 's');
}

template <class M>
struct BadOffset {
  Rows<M> a;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    return (row == 0 ? a.begin(0) != 0 : a.begin(row) < a.begin(row - 1)) ||
           (row == a.rows && a.begin(row) != a.count);
  }
};

/// The arrays of a matrix whose offsets and indices are all in order. It waits for the instance.
template <class Exec, class M>
Rows<Owned<M, Exec>> checked_rows(const char* call, const Exec& exec, const M& matrix) {
  const auto a = rows_of<Exec>(matrix);
  const auto offset = [&](Index row) {
    return static_cast<Index>(a.offsets == nullptr ? 0 : read_element(exec, a.offsets + row));
  };
  const auto refuse = [&](Index row, const std::string& reason) {
    fail(call, "offset " + std::to_string(row) + " is " + std::to_string(offset(row)) + reason);
  };
  if (a.columns < 0) fail(call, show("A", matrix) + " has a negative extent");
  if (static_cast<Index>(matrix.values.extent(0)) != a.count)
    fail(call, "there are " + std::to_string(matrix.values.extent(0)) + " values for " +
                   std::to_string(a.count) + " column indices");
  const Index row = a.offsets != nullptr
                        ? find_first(exec, a.rows + 1, BadOffset<Owned<M, Exec>>{a})
                    : a.count == 0 ? 1
                                   : 0;
  if (row == 0 && offset(0) != 0) refuse(0, ", and must be 0");
  if (row > 0 && row <= a.rows && offset(row) < offset(row - 1))
    refuse(row, ", which is less than the " + std::to_string(offset(row - 1)) + " before it");
  if (row <= a.rows) refuse(row, ", but there are " + std::to_string(a.count) + " entries");
  check_indices(call, exec, "column", a.indices, 1, a.count, a.columns);
  return a;
}

}  // namespace detail::sparse

namespace sparse {

/// Waits for `exec`, and throws std::invalid_argument that names the first bad offset or index.
template <class Exec, detail::sparse::AnyMatrix M>
void validate(const Exec& exec, const M& a) {
  detail::sparse::checked_rows("validate", exec, a);
}

}  // namespace sparse
}  // namespace botrys

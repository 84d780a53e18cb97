// What the MPI tests share. They run on any number of ranks. None may leave a test early, so they
// use EXPECT and never ASSERT.
#pragma once

#include <botrys/mpi.hpp>
#include <layouts.hpp>

#include "views.hpp"

namespace test {

namespace mpi = botrys::mpi;
using mpi::Shards;
using support::Layout;
using Index = std::int64_t;

inline int rank() {
  int value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  return value;
}

inline int ranks() {
  int value = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &value);
  return value;
}

inline bool is_last() { return rank() == ranks() - 1; }

template <class T, class Space = Exec::memory_space>
using Strided = View<T***, Kokkos::LayoutStride, Space>;

/// Members from `first` on of an endless batch, whose entries in (-1, 1) follow from their places.
template <class T, class Space = Exec::memory_space>
Strided<T, Space> members(Layout layout, Index first, Index count, int rows, int columns) {
  const auto strides = support::strides<Kokkos::LayoutStride>(layout, count, rows, columns);
  const std::size_t span = Strided<T, Space>(nullptr, strides).span();
  Strided<T, Space> view("members", strides);
  std::vector<T> values(span);
  const Strided<T, Kokkos::HostSpace> host(values.data(), strides);
  for (Index m = 0; m < count; ++m) {
    for (int e = 0; e < rows * columns; ++e) {
      const Index place = ((first + m) * rows * columns + e) % 100'003;
      host(m, e / columns, e % columns) =
          T(static_cast<float>(place * place % 100'003) / 50'002 - 1);
    }
  }
  Kokkos::deep_copy(View<T*, Space>(view.data(), span),
                    View<T*, Kokkos::HostSpace>(values.data(), span));
  return view;
}

/// The entries of some members, by rows.
template <class T, class Space>
std::vector<T> entries(const Strided<T, Space>& view, Index first = 0, Index count = -1) {
  std::size_t span = view.size() > 0 ? 1 : 0;  // Kokkos' own may pass the end of a subview
  for (int axis = 0; axis < 3 && span > 0; ++axis)
    span += (view.extent(axis) - 1) * view.stride(axis);
  const auto memory = on_host(View<T*, Space>(view.data(), span));
  const Strided<T, Kokkos::HostSpace> host(memory.data(), view.layout());
  std::vector<T> values;
  for (Index m = first; m < (count < 0 ? static_cast<Index>(view.extent(0)) : first + count); ++m) {
    for (std::size_t e = 0; e < view.extent(1) * view.extent(2); ++e)
      values.push_back(host(m, e / view.extent(2), e % view.extent(2)));
  }
  return values;
}

/// Even, all on the first rank, all on the last, and uneven with empty ranks.
inline std::vector<Shards> ways_to_hold(Index total) {
  return {Shards(MPI_COMM_WORLD, total),
          Shards::from_local(MPI_COMM_WORLD, rank() == 0 ? total : 0),
          Shards::from_local(MPI_COMM_WORLD, is_last() ? total : 0),
          Shards::by_weight(MPI_COMM_WORLD, total, rank() % 3 == 1 ? 0 : 1 + rank() * rank())};
}

inline constexpr Layout layouts[] = {Layout::rows, Layout::columns, Layout::left, Layout::padded,
                                     Layout::scattered};

}  // namespace test

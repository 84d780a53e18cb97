// A batch that is never whole in memory.
#pragma once

#include <botrys/mpi/array.hpp>
#include <botrys/mpi/shards.hpp>
#include <span>
#include <tuple>

namespace botrys {

namespace mpi {

struct StreamOptions {
  /// Is told now and then how many members all ranks have finished, and at the end the total.
  std::function<void(std::int64_t done, std::int64_t total)> progress{};
  std::int64_t chunk = 0;  ///< The most members in memory at once. The default suits the hardware.
};

}  // namespace mpi

namespace detail::mpi {

/// What one member has of one array.
template <class T, int Axes>
struct Each {
  std::array<Index, Axes> extents;

  /// Negative if an extent is.
  Index bytes() const {
    Index product = sizeof(T);
    for (const Index extent : extents) product = product < 0 || extent < 0 ? -1 : product * extent;
    return product;
  }

  template <class Exec>
  auto view(void* data, Index count) const {
    using View = Unmanaged<Exec, T, Axes + 1, typename Exec::array_layout>;
    return std::apply([&](auto... rest) { return View(static_cast<T*>(data), count, rest...); },
                      extents);
  }
};

using ChunkStep = std::function<void(Index first, Index count, std::span<void* const> buffers)>;

void stream(const botrys::mpi::Shards& shards, const Instance& instance,
            std::span<const Index> member_bytes, const ChunkStep& step,
            const botrys::mpi::StreamOptions& options);

}  // namespace detail::mpi

namespace mpi {

/// An array in which each member has these extents: each<double>(n, n) is a batch of matrices.
template <class T, std::integral... Extents>
detail::mpi::Each<T, sizeof...(Extents)> each(Extents... extents) {
  return {{static_cast<detail::Index>(extents)...}};
}

/// Passes this rank's shard through three callables, a chunk at a time:
///   produce(first, chunks...), work(exec, chunks...) and consume(first, chunks...).
///
/// `arrays` is a tuple of each(). The chunks are Views of them in the memory space and layout of
/// `exec`, and `first` is the index of their first member in the whole batch. `exec` has finished
/// each step before the next starts. If one throws on any rank, all stop soon and throw.
template <class Exec, class... Arrays, class Produce, class Work, class Consume>
void stream(const Shards& shards, const Exec& exec, const std::tuple<Arrays...>& arrays,
            Produce produce, Work work, Consume consume, const StreamOptions& options = {}) {
  using detail::Index;
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    const Index member_bytes[] = {std::get<I>(arrays).bytes()...};
    const auto step = [&](Index first, Index count, std::span<void* const> buffers) {
      const std::tuple chunks(std::get<I>(arrays).template view<Exec>(buffers[I], count)...);
      produce(first, std::get<I>(chunks)...);
      exec.fence();
      work(exec, std::get<I>(chunks)...);
      exec.fence();
      consume(first, std::get<I>(chunks)...);
      exec.fence();
    };
    detail::mpi::stream(shards, detail::mpi::to_instance(exec), member_bytes, step, options);
  }
  (std::index_sequence_for<Arrays...>());
}

}  // namespace mpi
}  // namespace botrys

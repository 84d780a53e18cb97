// stream: each rank works through its own shard. Between chunks it takes part in a chain of
// nonblocking sums, by which all learn of progress and of faults without waiting for each other.
#include <algorithm>
#include <botrys/detail/core/arena.hpp>
#include <botrys/mpi/stream.hpp>
#include <numeric>

#include "mpi/memory.hpp"
#include "tuning/mpi.hpp"

namespace botrys::detail::mpi {

void stream(const botrys::mpi::Shards& shards, const Instance& instance,
            std::span<const Index> member_bytes, const ChunkStep& step,
            const botrys::mpi::StreamOptions& options) {
  const Communicator& comm = shards.communicator();
  const Checks checks("botrys::mpi::stream");
  comm.begin(checks.name());
  Index chunk = 0;
  Lease memory;
  std::vector<void*> buffers(member_bytes.size());
  comm.together([&] {
    if (options.chunk < 0) checks.fail(".chunk is " + std::to_string(options.chunk));
    if (std::ranges::min(member_bytes) < 0) checks.fail("an extent is negative");
    const Index bytes = options.chunk > 0
                            ? tuning::mpi_buffer_bytes
                            : tuning::mpi_stream_bytes(instance.on_gpu, instance.concurrency);
    const Index fit =
        std::max<Index>(1, bytes / std::reduce(member_bytes.begin(), member_bytes.end(), Index{1}));
    chunk = std::min({fit, options.chunk > 0 ? options.chunk : fit, shards.size()});
    const auto lay_out = [&](Arena arena) {
      for (std::size_t i = 0; i < buffers.size(); ++i)
        buffers[i] = arena.take<std::byte>(chunk * member_bytes[i]);
      return arena.used();
    };
    memory = lease_buffers(instance, lay_out({}));
    lay_out(Arena(memory.data));
    instance.fence();  // earlier calls may still be working in that memory
  });

  enum { members, faults };
  Index done = 0, sums[2] = {}, told = -1;
  std::exception_ptr fault;
  do {
    const Index own[] = {done, fault ? 1 : 0};
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Iallreduce(own, sums, 2, MPI_INT64_T, MPI_SUM, comm.get(), &request));
    for (int summed = 0; summed == 0; check(MPI_Test(&request, &summed, MPI_STATUS_IGNORE))) {
      const Index count = std::min(chunk, shards.size() - done);
      if (count > 0)
        attempt_on_chunk(fault, shards.begin() + done,
                         [&] { step(shards.begin() + done, count, buffers); });
      if (!fault) done += count;
    }
    if (options.progress && sums[faults] == 0 &&
        std::exchange(told, sums[members]) != sums[members])
      attempt(fault, [&] { options.progress(told, shards.total()); });
  } while (sums[faults] == 0 && sums[members] < shards.total());
  instance.fence();
  comm.throw_together(fault);
}

}  // namespace botrys::detail::mpi

// map: each rank serves its links, and works on its own members whenever they leave it time.
#include <algorithm>
#include <climits>
#include <optional>

#include "mpi/pipeline.hpp"
#include "runtime/overlap.hpp"
#include "tuning/mpi.hpp"

namespace botrys::detail::mpi {
namespace {

using botrys::mpi::Shards;

const Checks checks("botrys::mpi::map");

/// Checks the arguments, and gives those of a rank without members the shape of the others'.
Traffic agree_on(const Shards& shards, const Instance& instance, std::span<Argument> arguments,
                 Index wanted_chunk) {
  const Communicator& comm = shards.communicator();
  comm.begin(checks.name());
  comm.require_same(checks.name(), "the number of Views", std::ssize(arguments));
  comm.require_same(checks.name(), ".chunk", wanted_chunk);
  if (wanted_chunk < 0) checks.fail(".chunk is " + std::to_string(wanted_chunk));
  const int holder = first_holder(shards);
  Traffic traffic{comm, instance, {}, {}, 0};
  Index member_bytes = 0;
  std::exception_ptr fault;
  for (Argument& argument : arguments) {
    const Argument model = comm.from(holder, argument);
    attempt(fault, [&] {
      check_shape(checks, argument, shards.size(), model, holder);
      if (argument.read != model.read || argument.written != model.written)
        checks.fail(show(argument) + " has another role on rank " + std::to_string(holder));
      if (argument.member_bytes() > INT_MAX)
        checks.fail("a member of " + show(argument) + " is too large to travel");
      for (const Argument& other : arguments) {
        if (argument.written &&
            (&other == &argument ? overlaps_itself(argument) : overlap(argument, other)))
          checks.fail(show(argument) + " overlaps " + show(other) +
                      "; in_out() is for work in place");
      }
    });
    Argument& agreed = traffic.arguments.emplace_back(argument);
    agreed.extent = model.extent;
    agreed.extent[0] = shards.size();
    agreed.on_device |= instance.on_gpu;
    traffic.orders.push_back(order_of(model));
    member_bytes += model.member_bytes();
  }
  attempt(fault, instance.fence);
  comm.throw_together(fault);
  const Index bytes = std::min<Index>(
      wanted_chunk > 0 ? INT64_MAX : tuning::mpi_chunk_bytes(instance.on_gpu, instance.concurrency),
      tuning::mpi_buffer_bytes / Traffic::slots);
  const Index fit = std::max<Index>(1, bytes / std::max<Index>(1, member_bytes));
  traffic.chunk = comm.reduce(wanted_chunk > 0 ? std::min(wanted_chunk, fit)
                              : fit > 16       ? fit / 16 * 16
                                               : fit,
                              MPI_MIN);
  return traffic;
}

/// The links of this rank. Only as many are open at once as there is memory for.
class Links {
 public:
  Links(const Traffic& traffic, const Balance& balance)
      : traffic_(traffic),
        balance_(balance),
        bytes_(traffic.pipeline_bytes()),
        open_(std::min<Index>(
            std::ssize(balance.shares),
            std::max<Index>(1, tuning::mpi_buffer_bytes / std::max<Index>(1, bytes_)))),
        buffers_(lease_buffers(traffic.instance, balance.gives ? 0 : bytes_ * open_.size())),
        staging_(
            lease_staging(traffic.instance, traffic.instance.on_gpu,
                          balance.gives || traffic.instance.on_gpu ? bytes_ * open_.size() : 0)) {}

  bool are_done() const { return closed_ == balance_.shares.size(); }

  /// Returns whether it worked on a chunk.
  bool advance(const ChunkWork& work) {
    bool worked = false;
    for (std::size_t i = 0; i < open_.size(); ++i) {
      std::optional<Pipeline>& pipeline = open_[i];
      const auto part = [&](const Lease& lease) {
        return lease.data == nullptr ? nullptr : lease.data + i * bytes_;
      };
      if (!pipeline && opened_ < balance_.shares.size())
        pipeline.emplace(traffic_, balance_.shares[opened_++], part(buffers_), part(staging_));
      if (!pipeline) continue;
      if (balance_.gives) {
        pipeline->give();
      } else {
        worked |= pipeline->take(work);
      }
      if (!pipeline->is_done()) continue;
      pipeline.reset();
      ++closed_;
    }
    return worked;
  }

 private:
  const Traffic& traffic_;
  const Balance& balance_;
  Index bytes_;
  std::vector<std::optional<Pipeline>> open_;
  Lease buffers_, staging_;
  std::size_t opened_ = 0, closed_ = 0;
};

}  // namespace

void map(const Shards& shards, const Instance& instance, std::span<Argument> arguments,
         const Callable& callable, const botrys::mpi::MapOptions& options) {
  const Communicator& comm = shards.communicator();
  const Traffic traffic = agree_on(shards, instance, arguments, options.chunk);
  const Balance plan = balance(shards, instance, checks, options.cost.array);
  std::optional<Links> pipelines;
  comm.together([&] { pipelines.emplace(traffic, plan); });

  // After a fault this rank still passes on all that it is due to, so that no other is left
  // waiting.
  std::exception_ptr fault;
  const ChunkWork work = [&](Index first, std::span<const Argument> chunks) {
    attempt_on_chunk(fault, first, [&] { callable(chunks); });
    instance.fence();
  };
  std::vector<Argument> own = traffic.arguments;
  for (Index done = 0; done < plan.kept || !pipelines->are_done();) {
    if (pipelines->advance(work) || done == plan.kept) continue;
    const Index count =
        pipelines->are_done() ? plan.kept - done : std::min(traffic.chunk, plan.kept - done);
    for (std::size_t a = 0; a < own.size(); ++a)
      static_cast<Array&>(own[a]) = traffic.arguments[a].slice(done, count);
    work(shards.begin() + done, own);
    done += count;
  }
  comm.throw_together(fault);
}

}  // namespace botrys::detail::mpi

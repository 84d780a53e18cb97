#include "mpi/pipeline.hpp"

#include <algorithm>
#include <cstring>

namespace botrys::detail::mpi {
namespace {

bool all_free(std::vector<Message>& messages) {
  return std::ranges::count_if(messages, [](Message& message) { return message.is_free(); }) ==
         std::ssize(messages);
}

/// With NaN, or -1: what the callable fails to write must not pass for a result.
void spoil(const Instance& instance, const Array& chunk) {
  if (instance.on_gpu) {
    Kokkos::deep_copy(
        instance.gpu,
        Unmanaged<GpuSpace, int, 1, Kokkos::LayoutRight>(
            static_cast<int*>(chunk.data), ceil_div<Index>(chunk.bytes(), sizeof(int))),
        -1);
  } else if (chunk.bytes() > 0) {
    std::memset(chunk.data, 0xff, chunk.bytes());
  }
}

}  // namespace

Index Traffic::pipeline_bytes() const {
  Index bytes = 0;
  for (std::size_t a = 0; a < arguments.size(); ++a) bytes += slots * room(a);
  return bytes;
}

Pipeline::Pipeline(const Traffic& traffic, Share share, std::byte* buffers, std::byte* staging)
    : traffic_(&traffic),
      share_(share),
      buffers_(buffers),
      staging_(staging),
      chunks_(ceil_div(share.count, traffic.chunk)) {
  const std::vector<Message> messages(traffic.arguments.size(), {traffic.comm, traffic.instance});
  slots_.assign(Traffic::slots, {traffic.arguments, messages, messages});
}

Index Pipeline::offset(Index chunk, std::size_t argument) const {
  Index bytes = chunk % Traffic::slots * (traffic_->pipeline_bytes() / Traffic::slots);
  for (std::size_t a = 0; a < argument; ++a) bytes += traffic_->room(a);
  return bytes;
}

void Pipeline::post(Index chunk, bool outward, bool sends) {
  Slot& own = slot(chunk);
  for (std::size_t a = 0; a < own.chunks.size(); ++a) {
    if (outward ? !own.chunks[a].read : !own.chunks[a].written) continue;
    const Sequence sequence(own.chunks[a], traffic_->orders[a]);
    const Message::Piece piece{sequence, 0, sequence.bytes(),
                               staging_ == nullptr ? nullptr : staging_ + offset(chunk, a)};
    Message& message = (outward ? own.outward : own.homeward)[a];
    sends ? message.send(piece, share_.peer) : message.receive(piece, share_.peer);
  }
}

void Pipeline::retire(Index limit) {
  while (retired_ < limit && all_free(slot(retired_).homeward)) ++retired_;
}

void Pipeline::give() {
  // A result is asked for only once its chunk has left, since the two may use the same memory.
  for (; worked_ < started_ && all_free(slot(worked_).outward); ++worked_)
    post(worked_, false, false);
  retire(worked_);
  for (; started_ < std::min(chunks_, retired_ + Traffic::slots); ++started_) {
    const Index first = started_ * traffic_->chunk,
                count = std::min(traffic_->chunk, share_.count - first);
    for (std::size_t a = 0; a < traffic_->arguments.size(); ++a)
      static_cast<Array&>(slot(started_).chunks[a]) =
          traffic_->arguments[a].slice(share_.first + first, count);
    post(started_, true, true);
  }
}

bool Pipeline::take(const ChunkWork& work) {
  retire(worked_);
  for (; started_ < std::min(chunks_, retired_ + Traffic::slots); ++started_) {
    for (std::size_t a = 0; a < traffic_->arguments.size(); ++a) {
      Array& chunk = slot(started_).chunks[a];
      chunk.extent[0] = std::min(traffic_->chunk, share_.count - started_ * traffic_->chunk);
      chunk.on_device = traffic_->instance.on_gpu;
      chunk = packed(chunk, traffic_->orders[a], buffers_ + offset(started_, a));
    }
    post(started_, true, false);
  }
  if (worked_ == started_ || !all_free(slot(worked_).outward)) return false;
  for (const Argument& chunk : slot(worked_).chunks) {
    if (!chunk.read) spoil(traffic_->instance, chunk);
  }
  work(share_.first + worked_ * traffic_->chunk, slot(worked_).chunks);
  post(worked_++, false, true);
  return true;
}

}  // namespace botrys::detail::mpi

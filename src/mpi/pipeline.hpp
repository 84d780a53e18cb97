// One share of a map on its way from its owner to a helper and back. It travels in chunks through a
// ring of slots, so that one chunk is worked on while others come and go.
#pragma once

#include <botrys/mpi/map.hpp>

#include "mpi/balance.hpp"
#include "mpi/message.hpp"

namespace botrys::detail::mpi {

/// Takes the index in the whole batch of the first member of some chunks.
using ChunkWork = std::function<void(Index first, std::span<const Argument> chunks)>;

/// What all links of one map have in common.
struct Traffic {
  static constexpr int slots = 4;

  const Communicator& comm;
  const Instance& instance;
  std::vector<Argument> arguments;  ///< This rank's, with the agreed shape of a member.
  std::vector<Order> orders;
  Index chunk;

  /// Of one argument in one slot.
  Index room(std::size_t argument) const {
    return round_up<Index>(chunk * arguments[argument].member_bytes(), 256);
  }
  /// Of one link's buffers, and of its staging.
  Index pipeline_bytes() const;
};

class Pipeline {
 public:
  /// The memory is the link's alone. An owner needs no buffers, and a helper on the host no
  /// staging.
  Pipeline(const Traffic& traffic, Share share, std::byte* buffers, std::byte* staging);

  bool is_done() const { return retired_ == chunks_; }

  /// Moves on at the owner's end.
  void give();
  /// Moves on at the helper's end, and returns whether it worked on a chunk.
  bool take(const ChunkWork& work);

 private:
  struct Slot {
    std::vector<Argument> chunks;
    std::vector<Message> outward, homeward;
  };

  Slot& slot(Index chunk) { return slots_[chunk % Traffic::slots]; }
  Index offset(Index chunk, std::size_t argument) const;
  /// Starts a chunk's messages in one direction.
  void post(Index chunk, bool outward, bool sends);
  void retire(Index limit);

  const Traffic* traffic_;
  Share share_;
  std::byte *buffers_, *staging_;
  std::vector<Slot> slots_;
  Index chunks_;
  Index started_ = 0, worked_ = 0, retired_ = 0;
};

}  // namespace botrys::detail::mpi

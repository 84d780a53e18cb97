// scatter, gather and broadcast. An array travels in pieces, in the order in which the root has it.
#include <algorithm>
#include <botrys/mpi/transfers.hpp>
#include <optional>

#include "mpi/message.hpp"
#include "runtime/overlap.hpp"
#include "tuning/mpi.hpp"

namespace botrys::detail::mpi {
namespace {

using botrys::mpi::Shards;

struct Errand {
  Sequence sequence;
  int peer;
};

/// Sends or receives arrays one after another, a few pieces at a time.
class Conveyor {
 public:
  Conveyor(const Communicator& comm, const Instance& instance, bool sends,
           std::vector<Errand> errands)
      : sends_(sends),
        errands_(std::move(errands)),
        messages_(tuning::mpi_pieces_under_way, {comm, instance}) {
    std::erase_if(errands_, [](const Errand& errand) { return errand.sequence.bytes() == 0; });
    for (const Errand& errand : errands_) {
      if (!goes_directly(errand.sequence))
        room_ = std::max(
            room_, round_up<Index>(std::min(errand.sequence.bytes(), tuning::mpi_piece_bytes), 64));
    }
    if (room_ > 0)
      staging_ = lease_staging(instance, errands_[0].sequence.on_device(),
                               room_ * tuning::mpi_pieces_under_way);
  }

  bool packs() const { return room_ > 0; }

  /// Returns whether all is done.
  bool advance(Index most_bytes) {
    bool done = true;
    for (int i = 0; i < tuning::mpi_pieces_under_way; ++i) {
      const bool free = messages_[i].is_free();
      done &= free && next_ == errands_.size();
      if (free && next_ < errands_.size())
        start(messages_[i], most_bytes, staging_.data + i * room_);
    }
    return done;
  }

 private:
  void start(Message& message, Index most_bytes, std::byte* staging) {
    const Errand& errand = errands_[next_];
    const Message::Piece piece{errand.sequence, offset_,
                               std::min(most_bytes, errand.sequence.bytes() - offset_), staging};
    sends_ ? message.send(piece, errand.peer) : message.receive(piece, errand.peer);
    offset_ = (offset_ + piece.bytes) % errand.sequence.bytes();
    next_ += offset_ == 0 ? 1 : 0;
  }

  bool sends_;
  std::vector<Errand> errands_;
  std::vector<Message> messages_;
  std::size_t next_ = 0;
  Index offset_ = 0, room_ = 0;
  Lease staging_;
};

/// Returns the root's array, of which only the shape means anything elsewhere.
Array model_from(const Communicator& comm, const Checks& checks, int root, const Array& array) {
  comm.begin(checks.name());
  comm.require_same(checks.name(), "the root", root);
  if (root < 0 || root >= comm.size())
    checks.fail("the root is " + std::to_string(root) + ", and there are " +
                std::to_string(comm.size()) + " ranks");
  return comm.from(root, array);
}

void check_output(const Checks& checks, const Array& output) {
  if (overlaps_itself(output))
    checks.fail("the strides of " + show(output) + " make its elements overlap");
}

bool is_same_place(const Array& a, const Array& b) {
  const auto agree = [&](int axis) {
    return a.extent[axis] == 1 || a.stride[axis] == b.stride[axis];
  };
  return a.data == b.data && agree(0) && agree(1) && agree(2) && agree(3);
}

}  // namespace

void transfer(const Shards& shards, const Instance& instance, Direction direction, int root,
              const Array& whole, const Array& part) {
  const Communicator& comm = shards.communicator();
  const bool scatters = direction == Direction::scatter, is_root = comm.rank() == root;
  const Checks checks(scatters ? "botrys::mpi::scatter" : "botrys::mpi::gather");
  const Array model = model_from(comm, checks, root, whole);
  const Order order = order_of(model);
  std::optional<Conveyor> of_whole, of_part;
  Sequence own_from, own_to;  // where the root copies its own part, which MPI would do more slowly
  comm.together([&] {
    if (is_root) check_shape(checks, whole, shards.total(), model, root);
    check_shape(checks, part, shards.size(), model, root);
    if (scatters || is_root) check_output(checks, scatters ? part : whole);
    // The root's part may be its own slice of the whole, which then stays where it is.
    const bool stays = is_root && is_same_place(part, whole.slice(shards.begin(), shards.size()));
    if (is_root && !stays && overlap(part, whole))
      checks.fail(show(part) + " overlaps " + show(whole));
    const Sequence in_whole(whole.slice(shards.begin(), is_root ? shards.size() : 0), order),
        in_part(part, order);
    const bool copies = is_root && !stays && in_whole.is_contiguous_on_host() &&
                        in_part.is_contiguous_on_host(),
               travels = !stays && !copies;
    if (copies)
      std::tie(own_from, own_to) =
          scatters ? std::pair(in_whole, in_part) : std::pair(in_part, in_whole);
    std::vector<Errand> slices, own;
    for (int step = 1; is_root && step < comm.size() + (travels ? 1 : 0); ++step) {
      const int peer = (root + step) % comm.size();
      slices.push_back({{whole.slice(shards.begin(peer), shards.size(peer)), order}, peer});
    }
    if (travels) own.push_back({in_part, root});
    of_whole.emplace(comm, instance, scatters, std::move(slices));
    of_part.emplace(comm, instance, !scatters, std::move(own));
    instance.fence();
    if (!instance.on_gpu && (whole.on_device || part.on_device)) instance.gpu.fence();
  });
  const Index most_bytes =
      comm.reduce(of_whole->packs() || of_part->packs() ? tuning::mpi_piece_bytes
                                                        : tuning::mpi_direct_piece_bytes,
                  MPI_MIN);
  const auto advance = [&] {
    const bool done = of_part->advance(most_bytes);
    return of_whole->advance(most_bytes) && done;
  };
  advance();
  std::copy_n(own_from.contiguous(), own_from.bytes(), own_to.contiguous());
  while (!advance()) {
  }
}

void broadcast(const Shards& shards, const Instance& instance, int root, const Array& array) {
  const Communicator& comm = shards.communicator();
  const Checks checks("botrys::mpi::broadcast");
  const Array model = model_from(comm, checks, root, array);
  const Sequence sequence(array, order_of(model));
  Lease staging;
  comm.together([&] {
    check_shape(checks, array, model.members(), model, root);
    if (comm.rank() != root) check_output(checks, array);
    if (!goes_directly(sequence))
      staging = lease_staging(instance, array.on_device,
                              std::min(sequence.bytes(), tuning::mpi_piece_bytes));
    instance.fence();
    if (!instance.on_gpu && array.on_device) instance.gpu.fence();
  });
  for (Index first = 0; first < sequence.bytes(); first += tuning::mpi_piece_bytes)
    Message(comm, instance)
        .broadcast({sequence, first, std::min(tuning::mpi_piece_bytes, sequence.bytes() - first),
                    staging.data},
                   root);
}

}  // namespace botrys::detail::mpi

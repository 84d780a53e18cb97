#include <algorithm>
#include <botrys/detail/core/host.hpp>
#include <botrys/mpi/shards.hpp>
#include <cmath>

#include "mpi/communicator.hpp"
#include "runtime/checks.hpp"

namespace botrys::mpi {
namespace {

using detail::Index;
using detail::mpi::check;
using detail::mpi::Communicator;

/// Each check here is of values that all ranks have, so all throw together.
const detail::Checks checks("botrys::mpi::Shards");

void check_total(const Communicator& comm, Index total) {
  comm.require_same(checks.name(), "the total", total);
  if (total < 0) checks.fail("the total is " + std::to_string(total));
}

}  // namespace

Shards::Shards(MPI_Comm comm)
    : communicator_(std::make_shared<Communicator>(comm)), starts_(communicator_->size() + 1) {}

Shards::Shards(MPI_Comm comm, Index total) : Shards(comm) {
  communicator_->begin("botrys::mpi::Shards");
  check_total(*communicator_, total);
  for (int r = 0; r <= ranks(); ++r)
    starts_[r] = total / ranks() * r + std::min<Index>(r, total % ranks());
}

Shards Shards::by_weight(MPI_Comm comm, Index total, double weight) {
  Shards shards(comm);
  shards.communicator_->begin("botrys::mpi::Shards::by_weight");
  check_total(*shards.communicator_, total);
  const detail::DefaultFloatingPoint floating_point;
  std::vector<long double> before{0};
  for (const double given : shards.communicator_->from_all(weight)) {
    if (!std::isfinite(given) || given < 0)
      checks.fail("rank " + std::to_string(before.size() - 1) + " has the weight " +
                  std::to_string(given));
    before.push_back(before.back() + given);
  }
  if (before.back() == 0 && total > 0) checks.fail("every rank has the weight 0");
  for (int r = 0; r <= shards.ranks(); ++r) {
    const long double start =
        before[r] == before.back() ? total : std::round(before[r] / before.back() * total);
    shards.starts_[r] = start < total ? static_cast<Index>(start) : total;
  }
  return shards;
}

Shards Shards::from_local(MPI_Comm comm, Index count) {
  Shards shards(comm);
  shards.communicator_->begin("botrys::mpi::Shards::from_local");
  const std::vector<Index> counts = shards.communicator_->from_all(count);
  for (int r = 0; r < shards.ranks(); ++r) {
    if (counts[r] < 0)
      checks.fail("rank " + std::to_string(r) + " has the count " + std::to_string(counts[r]));
    if (__builtin_add_overflow(shards.starts_[r], counts[r], &shards.starts_[r + 1]))
      checks.fail("the total does not fit in 64 bits");
  }
  return shards;
}

int Shards::rank() const { return communicator_->rank(); }

int Shards::owner(Index index) const {
  if (index < 0 || index >= total())
    checks.fail("there is no member " + std::to_string(index) + " among " +
                std::to_string(total()));
  return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), index) -
                          starts_.begin()) -
         1;
}

int pick_device(MPI_Comm comm) {
  MPI_Comm node = MPI_COMM_NULL;
  int place = 0;
  check(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  check(MPI_Comm_rank(node, &place));
  check(MPI_Comm_free(&node));
  return place % std::max(1, detail::device_count());
}

}  // namespace botrys::mpi

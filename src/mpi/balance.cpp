#include "mpi/balance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "mpi/memory.hpp"

namespace botrys::detail::mpi {
namespace {

/// Reads a rank's costs in order, a window at a time, wherever they are.
class CostReader {
 public:
  CostReader(const Instance& instance, const Array& costs)
      : instance_(instance),
        costs_(costs),
        window_(costs.on_device ? lease_pinned(instance.gpu, window_bytes)
                                : lease_staging(instance, false, window_bytes)) {}

  /// Each index is 0, or at most 1 more than the last.
  double operator[](Index index) {
    const Index first = index / window * window;
    if (first != first_) {
      const Sequence part(costs_.slice(first, std::min(window, costs_.members() - first)),
                          {0, 1, 2, 3});
      part.pack(instance_.gpu, 0, part.bytes(), window_.data);
      first_ = first;
    }
    return reinterpret_cast<const double*>(window_.data)[index - first];
  }

 private:
  static constexpr Index window = 1 << 16, window_bytes = window * sizeof(double);

  const Instance& instance_;
  Array costs_;
  Lease window_;
  Index first_ = -1;
};

double own_load(const Instance& instance, const Checks& checks, const Array& costs) {
  CostReader reader(instance, costs);
  double load = 0;
  for (Index i = 0; i < costs.members(); ++i) {
    load += reader[i];
    if (reader[i] < 0 || !std::isfinite(load))
      checks.fail(".cost(" + std::to_string(i) + ") is " + std::to_string(reader[i]));
  }
  return load;
}

/// How much load a rank gives to each other. The surpluses, laid end to end in the order of the
/// ranks, are matched with the shortfalls laid likewise.
std::vector<double> gifts_of(int giver, const std::vector<double>& loads) {
  const int ranks = static_cast<int>(loads.size());
  const double mean = std::transform_reduce(loads.begin(), loads.end(), 0.0, std::plus(),
                                            [&](double load) { return load / ranks; });
  double begin = 0;
  for (int r = 0; r < giver; ++r) begin += std::max(0.0, loads[r] - mean);
  const double end = begin + std::max(0.0, loads[giver] - mean);
  std::vector<double> gifts(ranks);
  double start = 0;
  for (int r = 0; r < ranks; ++r) {
    const double stop = start + std::max(0.0, mean - loads[r]);
    gifts[r] = std::max(0.0, std::min(end, stop) - std::max(begin, start));
    start = stop;
  }
  return gifts;
}

}  // namespace

Balance balance(const botrys::mpi::Shards& shards, const Instance& instance, const Checks& checks,
                const Array& costs) {
  const Communicator& comm = shards.communicator();
  const DefaultFloatingPoint floating_point;
  const Index members = shards.size();
  const bool costed = comm.reduce(costs ? 1 : 0, MPI_MAX) != 0 && members > 0;
  auto load = static_cast<double>(members);
  comm.together([&] {
    if (!costed) return;
    if (!costs) checks.fail("some ranks give .cost, so all that have members must");
    check_shape(checks, costs, members, costs, comm.rank());
    load = own_load(instance, checks, costs);
  });
  const std::vector<double> gifts = gifts_of(comm.rank(), comm.from_all(load));

  // The last members go. Each cut falls at the member that is nearest to its mark.
  std::optional<CostReader> reader;
  if (costed) reader.emplace(instance, costs);
  Index cut = 0;
  double passed = 0, mark = load - std::reduce(gifts.begin(), gifts.end());
  const auto advance_to_mark = [&] {
    if (!costed) return cut = std::clamp<Index>(std::llround(mark), cut, members);
    for (; cut < members && passed + (*reader)[cut] / 2 <= mark; ++cut) passed += (*reader)[cut];
    return cut;
  };
  Balance result;
  result.kept = advance_to_mark();
  std::vector<std::array<Index, 2>> given(comm.size()), taken(comm.size());  // first and count
  for (int r = 0; r < comm.size(); ++r) {
    const Index first = cut;
    mark += gifts[r];
    if (gifts[r] > 0 && advance_to_mark() > first) result.shares.push_back({r, first, cut - first});
  }
  result.gives = !result.shares.empty();
  if (result.gives) {
    result.shares.back().count += members - cut;  // which rounding may have left
  } else {
    result.kept = members;
  }

  for (const Share& share : result.shares)
    given[share.peer] = {shards.begin() + share.first, share.count};
  check(MPI_Alltoall(given.data(), 2, MPI_INT64_T, taken.data(), 2, MPI_INT64_T, comm.get()));
  for (int r = 0; r < comm.size(); ++r) {
    if (const auto [first, count] = taken[r]; count > 0) result.shares.push_back({r, first, count});
  }
  return result;
}

}  // namespace botrys::detail::mpi

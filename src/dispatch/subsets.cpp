#include "dispatch/subsets.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include <botrys/core/per_queue.hpp>
#include "dispatch/workspace.hpp"
#include "team/kernels.hpp"

namespace botrys::detail {
namespace {

/// A note from a kernel to the host. Threads may race to write it, but only with true statements.
struct Fault {
  const char* call = nullptr;
  Index members = 0;
  Index index = 0;
};

void throw_if_set(const Fault& fault) {
  if (fault.call == nullptr) return;
  const bool in_range = fault.index >= 0 && fault.index < fault.members;
  throw std::invalid_argument(
      std::string(fault.call) + ": .only holds the index " + std::to_string(fault.index) +
      (in_range ? " twice, and the call works in place or sums"
                : ", but the batch has " + std::to_string(fault.members) + " members"));
}

using PinnedFaults = PerQueue<Kokkos::View<Fault, PinnedSpace>>;

/// The queue's note, in memory that both sides reach; null if it has none and none is to be made.
Fault* pinned_fault(Queue queue, bool make) {
  return PinnedFaults::with_entries([&](auto& entries) -> Fault* {
    for (auto& entry : entries) {
      if (entry.queue == queue) return entry.state.data();
    }
    if (!make) return nullptr;
    entries.push_back({queue, Kokkos::View<Fault, PinnedSpace>(Kokkos::view_alloc(
                                  Kokkos::WithoutInitializing, "botrys::subset_fault"))});
    return new (entries.back().state.data()) Fault;
  });
}

using Word = unsigned;
constexpr Index word_bits = 32;
/// Repeats are sought with a bit for each member, in windows of this many members.
constexpr Index window = Index{1} << 28;

struct CheckIndices {
  const char* call;
  Selection only;
  Index members;
  Index first;  ///< Of the window.
  Word* seen;   ///< Null where repeats do no harm.
  Fault* fault;

  KOKKOS_FUNCTION void operator()(Index position) const {
    const Index index = only[position];
    bool bad = index < 0 || index >= members;
    if (!bad && seen != nullptr && index >= first && index - first < window) {
      const Word bit = Word{1} << (index % word_bits);
      bad = (Kokkos::atomic_fetch_or(seen + (index - first) / word_bits, bit) & bit) != 0;
    }
    if (bad) *fault = {call, members, index};
  }
};

}  // namespace

std::size_t subset_workspace(const Batch& batch, bool in_place) {
  if (!batch.only || !in_place) return 0;
  return ceil_div(std::min(batch.outer * batch.inner, window), word_bits) * sizeof(Word);
}

template <class Exec>
void check_subset(const Exec& exec, const char* call, const Batch& batch, bool in_place) {
  if (batch.only.size <= 0) return;
  throw_subset_fault(exec);
  const Index members = batch.outer * batch.inner;
  Fault on_host;
  Fault* fault = is_gpu<Exec> ? pinned_fault(queue_of(exec), true) : &on_host;
  const std::size_t bytes = subset_workspace(batch, in_place);
  const Lease workspace = lease_workspace(exec, bytes);
  auto* seen = reinterpret_cast<Word*>(workspace.data);
  Index first = 0;
  do {
    if (seen != nullptr) {
      Kokkos::parallel_for("botrys::only[clear]", Range<Exec>(exec, 0, bytes / sizeof(Word)),
                           team::Clear<Word>{seen});
    }
    Kokkos::parallel_for("botrys::only[check]", Range<Exec>(exec, 0, batch.only.size),
                         CheckIndices{call, batch.only, members, first, seen, fault});
    first += window;
  } while (seen != nullptr && first < members);
  throw_if_set(on_host);
}

template <class Exec>
void throw_subset_fault(const Exec& exec) {
  Fault* fault = is_gpu<Exec> ? pinned_fault(queue_of(exec), false) : nullptr;
  if (fault == nullptr || fault->call == nullptr) return;
  exec.fence();  // so that the kernel that found it has stopped writing
  throw_if_set(std::exchange(*fault, {}));
}

#define BOTRYS_INSTANTIATE(Exec)                                            \
  template void check_subset(const Exec&, const char*, const Batch&, bool); \
  template void throw_subset_fault(const Exec&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

#include "runtime/subsets.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "runtime/memory/allocation.hpp"
#include "runtime/memory/per_queue.hpp"
#include "runtime/memory/workspace.hpp"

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

/// A queue's note, in memory that both sides reach.
struct PinnedFault {
  Allocation block{Memory::pinned, sizeof(Fault)};
  Fault* fault = new (block.data()) Fault;
};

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
  Fault* fault = &on_host;
  if constexpr (is_gpu<Exec>) fault = PerQueue<PinnedFault>::of(exec, Keep::until_released)->fault;
  const std::size_t bytes = subset_workspace(batch, in_place);
  const Lease workspace = lease_workspace(exec, bytes);
  auto* seen = reinterpret_cast<Word*>(workspace.data);
  Index first = 0;
  do {
    if (seen != nullptr) {
      for_each_index("botrys::only[clear]", exec, bytes / sizeof(Word), Clear<Word>{seen},
                     tuning::cpu_work_per_thread);
    }
    for_each_index("botrys::only[check]", exec, batch.only.size,
                   CheckIndices{call, batch.only, members, first, seen, fault},
                   tuning::cpu_work_per_thread);
    first += window;
  } while (seen != nullptr && first < members);
  throw_if_set(on_host);
}

template <class Exec>
void throw_subset_fault(const Exec& exec) {
  const auto note = is_gpu<Exec> ? PerQueue<PinnedFault>::find(queue_of(exec)) : nullptr;
  if (note == nullptr || note->fault->call == nullptr) return;
  exec.fence();  // so that the kernel that found it has stopped writing
  throw_if_set(std::exchange(*note->fault, {}));
}

#define BOTRYS_INSTANTIATE(Exec)                                            \
  template void check_subset(const Exec&, const char*, const Batch&, bool); \
  template void throw_subset_fault(const Exec&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail

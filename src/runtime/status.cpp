#include <botrys/status.hpp>

#include "runtime/checks.hpp"
#include "runtime/guest.hpp"
#include "runtime/memory/workspace.hpp"
#include "runtime/subsets.hpp"
#include "tuning/paths.hpp"

namespace botrys {
namespace detail {
namespace {

using FirstFailure = Kokkos::MinLoc<Index, int>;  // the lowest index, and its status

struct NoteFailure {
  Batch batch;
  Statuses info;
  int* any;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (*info[batch.at(i)].data != status::success) *any = 1;
  }
};

/// Waits. On a GPU this takes less time than a reduction does.
template <class Exec>
bool any_failed(const Exec& exec, const Batch& batch, Statuses info) {
  const Lease pinned = lease_pinned(exec, sizeof(int));
  int* any = new (pinned.data) int(0);
  for_each_index("botrys::summarize[any]", exec, batch.size(), NoteFailure{batch, info, any});
  exec.fence();
  return *any != 0;
}

struct CountFailures {
  Batch batch;
  Statuses info;

  KOKKOS_FUNCTION void operator()(Index i, Index& failed) const {
    if (*info[batch.at(i)].data != status::success) ++failed;
  }
};

struct FindFirstFailure {
  Batch batch;
  Statuses info;

  KOKKOS_FUNCTION void operator()(Index i, FirstFailure::value_type& first) const {
    const int code = *info[batch.at(i)].data;
    if (code == status::success || i >= first.val) return;
    first.val = i;
    first.loc = code;
  }
};

std::string explain(const Summary& summary) {
  return "botrys: matrix " + std::to_string(summary.first) + " failed: " + describe(summary.code) +
         " (" + std::to_string(summary.failed) + " failed in all)";
}

}  // namespace

template <class Exec>
Summary summarize(const Exec& exec, const Operand& info) {
  Checks("botrys::summarize").whole(info, info);
  [[maybe_unused]] const gpu::Guest<Exec> guest{};
  const Batch batch{info.extent[Operand::outer], info.extent[Operand::inner]};

  Summary summary;
  if constexpr (is_gpu<Exec>) {
    const bool failed = any_failed(exec, batch, info.as<int>());
    throw_subset_fault(exec);
    if (!failed) return summary;
  }
  reduce_indices("botrys::summarize[count]", exec, batch.size(),
                 CountFailures{batch, info.as<int>()}, Kokkos::Sum<Index>(summary.failed),
                 tuning::cpu_work_per_thread);
  if (summary.failed > 0) {
    FirstFailure::value_type first;
    reduce_indices("botrys::summarize[first]", exec, batch.size(),
                   FindFirstFailure{batch, info.as<int>()}, FirstFailure(first),
                   tuning::cpu_work_per_thread);
    summary.first = first.val;
    summary.code = first.loc;
  }
  return summary;
}

#define BOTRYS_INSTANTIATE(Exec) template Summary summarize(const Exec&, const Operand&);
BOTRYS_FOR_EACH_EXECUTOR(BOTRYS_INSTANTIATE)

}  // namespace detail

std::string describe(int code) {
  switch (code) {
    case status::success:
      return "success";
    case status::not_finite:
      return "its input is not finite";
    case status::overflow:
      return "its result overflows";
    case status::inaccurate:
      return "its result would be inaccurate";
    case status::bad_pivots:
      return "a pivot index is out of range";
    case status::null_pointer:
      return "one of its pointers is null";
    case status::not_converged:
      return "its iteration did not converge";
    case status::outside_domain:
      return "an eigenvalue is outside the function's domain";
    case status::no_room:
      return "its scratch memory or workspace is too small";
    case status::bad_shape:
      return "the extents of its arguments do not go together";
    default:
      return code > 0 ? "it is singular or not positive definite, as found in step " +
                            std::to_string(code)
                      : "unknown status " + std::to_string(code);
  }
}

Failure::Failure(const Summary& summary, std::int64_t inner)
    : std::runtime_error(detail::explain(summary)), summary_(summary), inner_(inner) {}

Failure::Failure(const Summary& summary, const std::string& text)
    : std::runtime_error(text), summary_(summary) {}

Failure Failure::in_batch_from(std::int64_t first) const {
  return Failure({summary_.failed, first * inner_ + summary_.first, summary_.code}, inner_);
}

}  // namespace botrys

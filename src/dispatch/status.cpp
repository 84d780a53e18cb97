#include <botrys/status.hpp>

#include "dispatch/checks.hpp"
#include "dispatch/subsets.hpp"
#include "dispatch/workspace.hpp"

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
  Kokkos::parallel_for("botrys::summarize[any]", Range<Exec>(exec, 0, batch.size()),
                       NoteFailure{batch, info, any});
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
  const auto turn = take_turn();
  const Batch batch{info.extent[Operand::outer], info.extent[Operand::inner]};
  const Range<Exec> all(exec, 0, batch.size());
  Summary summary;
  if constexpr (is_gpu<Exec>) {
    const bool failed = any_failed(exec, batch, info.as<int>());
    throw_subset_fault(exec);
    if (!failed) return summary;
  }
  Kokkos::parallel_reduce("botrys::summarize[count]", all, CountFailures{batch, info.as<int>()},
                          Kokkos::Sum<Index>(summary.failed));
  exec.fence();
  if (summary.failed > 0) {
    FirstFailure::value_type first;
    Kokkos::parallel_reduce("botrys::summarize[first]", all,
                            FindFirstFailure{batch, info.as<int>()}, FirstFailure(first));
    exec.fence();
    summary.first = first.val;
    summary.code = first.loc;
  }
  return summary;
}

#define BOTRYS_INSTANTIATE(Exec) template Summary summarize(const Exec&, const Operand&);
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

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

Failure::Failure(const Summary& summary)
    : std::runtime_error(detail::explain(summary)), summary_(summary) {}

}  // namespace botrys

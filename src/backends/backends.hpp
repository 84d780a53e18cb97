// All that the file with an operation's table needs. A row of the table is {back end, largest
// extent, condition}, and the back ends are OnCpu, OnGpu, ByVendor and ByTeam.
#pragma once

#include "backends/cpu/on_cpu.hpp"
#include "backends/gpu/on_gpu.hpp"
#include "backends/second_look/second_look.hpp"
#include "backends/team/by_team.hpp"
#include "backends/vendor/by_vendor.hpp"
#include "runtime/call.hpp"

namespace botrys::detail {

/// Runs a kernel with a work item for each member, even where members share their matrix.
template <Backend B>
struct Unshared : B {
  template <class Exec, class Problem>
  static std::size_t run(const Target<Exec>& target, Problem problem) {
    problem.batch.per_matrix = problem.batch.items_per_matrix = 1;
    return B::run(target, problem);
  }
};

/// The SecondLook of an operation that has only this file to compile it in.
template <class Problem>
struct SecondLookByTeam : ByTeam {
  template <class Exec>
  static std::size_t run(const Target<Exec>& target, const Problem& problem) {
    return ByTeam::run(target, Doubtful<Problem>{problem});
  }
};

template <class Problem>
struct team::Work<Doubtful<Problem>> {
  Doubtful<Problem> doubtful;

  Index size() const {
    Arena arena;
    return SecondLook<Problem>(doubtful.problem, arena).size();
  }
  std::size_t bytes() const { return doubtful.scratch_bytes(); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    Arena arena(memory);
    SecondLook<Problem> look(doubtful.problem, arena);
    doubtful.settle(team, look, item, item + 1);
  }
};

/// The SecondLook of an operation that compiles it beside its tuned kernels, where it is several
/// times as fast: see second_look/cpu.hpp and second_look/gpu.hpp.
template <class Problem>
struct TunedSecondLook : ByTeam {
  template <class Exec>
  static std::size_t run(const Target<Exec>& target, const Problem& problem) {
    if constexpr (!is_gpu<Exec>) require_cpu_instructions();
    using Own = std::conditional_t<is_gpu<Exec>, OnGpu<"second look">, OnCpu<"second look">>;
    return Own::run(target, Doubtful<Problem>{problem});
  }
};

}  // namespace botrys::detail

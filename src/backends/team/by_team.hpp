// The back end of the team kernels, which serve any size on any executor. An operation specialises
// team::Work for its problem, as an aggregate of
//   the problem,
//   size(), by which teams are sized,
//   bytes(), of working memory for each team, and
//   operator()(team, item, memory), which does one work item; see teams/serial_team.hpp.
#pragma once

#include "backends/team/league.hpp"
#include "runtime/kernel_table.hpp"

namespace botrys::detail {

namespace team {

template <class Problem>
struct Work;

}  // namespace team

struct ByTeam {
  static constexpr const char* name = "team";
  static constexpr Path path = Path::team;
  template <class Exec>
  static constexpr bool runs_on = true;

  template <class Exec, class Problem>
  static std::size_t run(const Target<Exec>& target, const Problem& problem) {
    const team::Work<Problem> work{problem};
    const team::League<Exec> league(target.exec, problem.batch.items(), work.size(), work.bytes());
    if (!target.measuring()) league.run(target.label(), target.workspace, work);
    return league.workspace_bytes();
  }
};

}  // namespace botrys::detail

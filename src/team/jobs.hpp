// How an operation joins the team path. It specialises Job for its problem, with
//   problem, size() (by which teams are sized), bytes() (of working memory for each team), and
//   operator()(team, job, memory),
// and ends its file with BOTRYS_FOR_EACH_EXECUTOR(X), where X(Exec) is BOTRYS_PATH(Exec,
// Problem).
#pragma once

#include "instantiate.hpp"
#include "team/league.hpp"
#include "team/team.hpp"

namespace botrys::detail::team {

template <class Problem>
struct Job;

template <class Exec, class Problem>
League<Exec> league_for(const Exec& exec, const Job<Problem>& job) {
  return {exec, job.problem.batch.jobs(), job.size(), job.bytes()};
}

template <class Exec, class Problem>
std::size_t workspace_bytes(const Exec& exec, const Problem& problem) {
  return league_for(exec, Job<Problem>{problem}).workspace_bytes();
}

template <class Exec, class Problem>
void run(const Exec& exec, const std::string& label, const Problem& problem, std::byte* workspace) {
  const Job<Problem> job{problem};
  league_for(exec, job).run(label, workspace, job);
}

}  // namespace botrys::detail::team

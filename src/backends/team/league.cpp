#include "backends/team/league.hpp"

#include <barrier>
#include <deque>
#include <vector>

namespace botrys::detail::team {
namespace {

/// What the threads of one team share.
struct Meeting {
  explicit Meeting(int size) : barrier(size), values(size) {}

  std::barrier<> barrier;
  std::vector<Index> values;
};

struct Participant {
  Meeting& meeting;
  int rank;
};

void meet(const void* handle, Index* value) {
  const auto& [meeting, rank] = *static_cast<const Participant*>(handle);
  if (value != nullptr) {
    meeting.values[rank] = *value;
    meeting.barrier.arrive_and_wait();
    *value = std::ranges::max(meeting.values);
  }
  meeting.barrier.arrive_and_wait();
}

}  // namespace

League<Host>::League(const Host& host, Index items, Index n, std::size_t bytes)
    : host_(host),
      items_(items),
      bytes_(round_up<std::size_t>(bytes, 64)),
      teams_(std::max<Index>(
          1, std::min<Index>({items, host.concurrency(),
                              tuning::cpu_threads_with_room(host.concurrency(), bytes_)}))),
      team_size_(n < tuning::cpu_team_of_many ? 1 : static_cast<int>(host.concurrency() / teams_)) {
}

void League<Host>::on_teams(const std::string& label,
                            const std::function<void(const Team&, Index, Index)>& work) const {
  std::deque<Meeting> meetings;
  for (Index team = 0; team < teams_ && team_size_ > 1; ++team) meetings.emplace_back(team_size_);
  host_.on_threads(label, teams_ * team_size_, [&](Index thread, Index threads) {
    if (team_size_ > 1 && threads == teams_ * team_size_) {
      const Participant self{meetings[thread / team_size_], static_cast<int>(thread % team_size_)};
      work(Team(self.rank, team_size_, &self, meet), thread / team_size_, teams_);
    } else if (thread < teams_) {  // also where OpenMP gave fewer threads than were asked for
      work(Team(0, 1, nullptr, nullptr), thread, std::min(threads, teams_));
    }
  });
}

}  // namespace botrys::detail::team

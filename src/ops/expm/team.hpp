// The exponential family for a team, at once or in rounds (see rounds.hpp).
#pragma once

#include <botrys/detail/expm/team_engine.hpp>
#include "ops/expm/team_accessor.hpp"

#include "backends/team/by_team.hpp"
#include "ops/expm/problem.hpp"
#include "ops/expm/rounds.hpp"

namespace botrys::detail::team {

/// A team that works only while it is not `behind`.
template <class Team>
struct Replaying {
  const Team& team;
  /// Products until the point where work resumes; negative once it has stopped.
  mutable int behind = 0;
  mutable Index* log = nullptr;
  const Index* log_end = nullptr;  ///< Reductions beyond it follow the last product.

  template <class... Arguments>
  BOTRYS_INLINE void each(Arguments... arguments) const {
    if (behind == 0) team.each(arguments...);
  }

  template <class... Arguments>
  BOTRYS_INLINE Index max(Arguments... arguments) const {
    return behind == 0 ? logged(team.max(arguments...)) : behind > 0 ? *log++ : 0;
  }

  BOTRYS_FUNCTION Index logged(Index value) const {
    if (log == log_end) return value;
    once(team, [&] { *log = value; });
    ++log;
    return value;
  }
};

template <class T, class Team>
struct RoundEngine : TeamEngine<T, Replaying<Team>> {
  using Base = TeamEngine<T, Replaying<Team>>;
  using typename Base::Matrix;

  const Replaying<Team>& team;
  T** wanted;  ///< The operands and the result of the next product; null if the team does its own.

  BOTRYS_INLINE void multiply(Matrix& a, Matrix& b, Matrix& c) const {
    if (wanted == nullptr) return Base::multiply(a, b, c);
    if (team.behind-- != 0) return;
    wanted[0] = b.entries;  // read by columns, the matrices are transposed
    wanted[1] = a.entries;
    wanted[2] = c.entries;
  }
};

template <class T, ExpmKind Kind>
struct Work<FunctionProblem<T, Kind>> {
  static constexpr int slots = Algorithm<Kind>::slots;

  FunctionProblem<T, Kind> problem;
  Round<T> round{};

  Index size() const { return problem.n; }
  std::size_t bytes() const { return team_engine_entries(problem.n, slots) * sizeof(T); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index item, void* memory) const {
    Progress<T>* const progress = round.memory == nullptr ? nullptr : round.progress + item;
    Replaying<Team> replaying{team};
    T* wanted[3] = {};
    if (progress != nullptr) {
      replaying.behind = round.begins ? 0 : progress->products;
      if (replaying.behind < 0) return;
      replaying.log = progress->log;
      replaying.log_end = progress->log + Progress<T>::most_reductions;
      memory = round.memory + item * team_engine_entries(problem.n, slots);
    }
    const int done = replaying.behind;
    RoundEngine<T, Team> engine{{replaying, problem.n, slots, static_cast<T*>(memory)},
                                replaying,
                                progress == nullptr ? nullptr : wanted};
    run_algorithm<tuning::team_vector_cost>(problem, round.first + item, engine, replaying,
                                            problem.n);
    if (progress == nullptr) return;
    once(team, [] {});  // every thread has read the progress
    once(team, [&] {
      progress->products = wanted[0] == nullptr ? -1 : done + 1;
      if (wanted[0] == nullptr) return;
      const int place = Kokkos::atomic_fetch_add(round.asked, 1);
      for (int i = 0; i < 3; ++i) round.operands[i * round.count + place] = wanted[i];
    });
  }
};

template <class Exec, class T, ExpmKind Kind>
void run_round(const Exec& exec, const std::string& label, const FunctionProblem<T, Kind>& problem,
               const Round<T>& round) {
  League(exec, round.count, problem.n, 0)
      .run(label, nullptr, Work<FunctionProblem<T, Kind>>{problem, round});
}

}  // namespace botrys::detail::team

// The port (see functions.hpp) of an engine that holds one job, for the team (see solo.hpp) of the
// threads that share it.
#pragma once

#include <botrys/algorithms/functions.hpp>
#include <botrys/algorithms/team_matrices.hpp>

namespace botrys::detail {

template <class T, Function Kind, class Engine, class Team, int VectorCost>
class TeamPort {
  using Real = typename Engine::Real;
  using Matrix = typename Engine::Matrix;

 public:
  static constexpr int vector_cost = VectorCost;

  /// The engine's vectors have `length` reals, with their padding.
  BOTRYS_INLINE TeamPort(const FunctionProblem<T, Kind>& problem, Index job, Engine& engine,
                         const Team& team, int length)
      : problem_(problem),
        job_(job),
        engine_(engine),
        team_(team),
        length_(length),
        member_(problem.batch.source(job)) {}

  BOTRYS_INLINE void load_a(Matrix& to) const { engine_.load(problem_.a[member_], to); }
  BOTRYS_INLINE void load_b(Matrix& to) const { engine_.load(problem_.b[member_], to); }
  BOTRYS_INLINE Real time() const { return problem_.time_of(member_); }
  BOTRYS_INLINE void store_f(Matrix& from, int k) const {
    engine_.store(from, problem_.f_at(k)[member_]);
  }
  BOTRYS_INLINE void store_g(Matrix& from) const { engine_.store(from, problem_.g[member_]); }

  template <class F>
  BOTRYS_INLINE void each_member(F f) {
    for_each_member(problem_.batch, job_, [&](Member member) BOTRYS_LAMBDA {
      member_ = member;
      const int verdict = f();
      once(team_, [&]() BOTRYS_LAMBDA { report(problem_.info, member, verdict); });
    });
  }

  BOTRYS_INLINE bool load_column(Index j, int vector) const {
    const auto column = problem_.b[member_].from(0, j);
    team_.each(length_, [&](Index i) BOTRYS_LAMBDA {
      const T entry = i < problem_.n ? column(i, 0) : T{};
      reals(vector)[i] = real_part(entry);
      if constexpr (is_complex<T>) reals(vector + 1)[i] = entry.im;
    });
    return all_finite(team_, column, problem_.n, 1);
  }

  BOTRYS_INLINE bool store_column(Index j, int vector) const {
    const auto column = problem_.g[member_].from(0, j);
    team_.each(problem_.n, [&](Index i) BOTRYS_LAMBDA {
      T entry = from_real<T>(static_cast<RealOf<T>>(reals(vector)[i]));
      if constexpr (is_complex<T>) entry.im = static_cast<RealOf<T>>(reals(vector + 1)[i]);
      column(i, 0) = entry;
    });
    return all_finite(team_, column, problem_.n, 1);
  }

  BOTRYS_INLINE void spoil_columns(bool /*failed*/) const {
    fill_with_nan(team_, problem_.g[member_], problem_.n, problem_.columns);
  }

 private:
  BOTRYS_INLINE Real* reals(int vector) const {
    return reinterpret_cast<Real*>(engine_.vector(vector));
  }

  const FunctionProblem<T, Kind>& problem_;
  Index job_;
  Engine& engine_;
  const Team& team_;
  int length_;
  Member member_;
};

/// Does one job.
template <int VectorCost, class T, Function Kind, class Engine, class Team>
BOTRYS_INLINE void run_recipe(const FunctionProblem<T, Kind>& problem, Index job, Engine& engine,
                              const Team& team, int length) {
  TeamPort<T, Kind, Engine, Team, VectorCost> port(problem, job, engine, team, length);
  Recipe<Kind>::run(engine, port, problem);
}

}  // namespace botrys::detail

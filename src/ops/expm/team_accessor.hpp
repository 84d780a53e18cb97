// The accessor (see algorithms.hpp) of an engine that holds one work item, for the team (see
// teams/serial_team.hpp) of the threads that share it.
#pragma once

#include <botrys/detail/teams/matrices.hpp>
#include "ops/expm/algorithms.hpp"

namespace botrys::detail {

template <class T, ExpmKind Kind, class Engine, class Team, int VectorCost>
class TeamAccessor {
  using Real = typename Engine::Real;
  using Matrix = typename Engine::Matrix;

 public:
  static constexpr int vector_cost = VectorCost;

  /// The engine's vectors have `length` reals, with their padding.
  BOTRYS_INLINE TeamAccessor(const FunctionProblem<T, Kind>& problem, Index item, Engine& engine,
                             const Team& team, int length)
      : problem_(problem),
        item_(item),
        engine_(engine),
        team_(team),
        length_(length),
        member_(problem.batch.source(item)) {}

  BOTRYS_INLINE void load_a(Matrix& to) const { engine_.load(problem_.a[member_], to); }
  BOTRYS_INLINE void load_b(Matrix& to) const { engine_.load(problem_.b[member_], to); }
  BOTRYS_INLINE Real time() const { return problem_.time_of(member_); }
  BOTRYS_INLINE void store_f(Matrix& from, int k) const {
    if (!doubtful_) engine_.store(from, problem_.f_at(k)[member_]);
  }
  BOTRYS_INLINE void store_g(Matrix& from) const {
    if (!doubtful_) engine_.store(from, problem_.g[member_]);
  }

  template <class F>
  BOTRYS_INLINE void each_member(F f) {
    for_each_member(problem_.batch, item_, [&](Member member) BOTRYS_INLINED {
      member_ = member;
      f();
      once(team_, [&]() BOTRYS_INLINED {
        doubtful_ ? problem_.doubts.raise(member) : report(problem_.info, member, status::success);
      });
    });
  }

  BOTRYS_INLINE void doubt(bool doubtful) { doubtful_ = doubtful; }

  BOTRYS_INLINE void load_column(Index j, int vector) const {
    const auto column = problem_.b[member_].from(0, j);
    team_.each(length_, [&](Index i) BOTRYS_INLINED {
      const T entry = i < problem_.n ? column(i, 0) : T{};
      reals(vector)[i] = real_part(entry);
      if constexpr (is_complex<T>) reals(vector + 1)[i] = entry.im;
    });
  }

  BOTRYS_INLINE SizeRange<Real> sizes(int vector) const {
    using L = Lanes<Real>;
    const auto size_at = [&](Index i) BOTRYS_INLINED { return largest_part(entry(vector, i)); };
    const Index top = size_key(Format<Real>::largest);
    const Index gap = team_.max(problem_.n, [&](Index i) BOTRYS_INLINED {
      return larger<Index>(0, top - size_key(size_at(i)));
    });
    return {L::from_bits(static_cast<typename L::Bits>(top - gap)),
            largest_size(team_, problem_.n, size_at)};
  }

  BOTRYS_INLINE void store_column(Index j, int vector, bool doubtful) const {
    if (doubtful_) return;
    if (doubtful) return once(team_, [&]() BOTRYS_INLINED { problem_.doubts.raise(member_, j); });
    const auto column = problem_.g[member_].from(0, j);
    team_.each(problem_.n,
               [&](Index i) BOTRYS_INLINED { column(i, 0) = convert<T>(entry(vector, i)); });
  }

 private:
  BOTRYS_INLINE Real* reals(int vector) const {
    return reinterpret_cast<Real*>(engine_.vector(vector));
  }

  BOTRYS_INLINE WithReal<T, Real> entry(int vector, Index i) const {
    auto value = from_real<WithReal<T, Real>>(reals(vector)[i]);
    if constexpr (is_complex<T>) value.im = reals(vector + 1)[i];
    return value;
  }

  const FunctionProblem<T, Kind>& problem_;
  Index item_;
  Engine& engine_;
  const Team& team_;
  int length_;
  Member member_;
  bool doubtful_ = false;
};

/// Does one work item.
template <int VectorCost, class T, ExpmKind Kind, class Engine, class Team>
BOTRYS_INLINE void run_algorithm(const FunctionProblem<T, Kind>& problem, Index item,
                                 Engine& engine, const Team& team, int length) {
  TeamAccessor<T, Kind, Engine, Team, VectorCost> operands(problem, item, engine, team, length);
  Algorithm<Kind>::run(engine, operands, problem);
}

}  // namespace botrys::detail

// The problems of the eigenvalue and singular value calls, and how a team does one work item of
// them.
#pragma once

#include <botrys/detail/spectral/gesvd.hpp>
#include <botrys/detail/spectral/heev.hpp>

namespace botrys::detail {

/// A task says what its operands are. Those that it lacks have null data.
template <class T, class Task, template <class> class SolverOf>
struct SpectralProblem {
  template <class Entry>
  using Solver = SolverOf<Entry>;

  Batch batch;
  Task task;
  Matrices<const T> a, b;
  Matrices<RealOf<T>> values;
  Matrices<T> x, y;
  Statuses info, rank;

  static BOTRYS_INLINE constexpr std::size_t solver_bytes(Task task) {
    Arena arena;
    Solver<T>(task, arena);
    return arena.used();
  }

  /// `memory` has solver_bytes(). `f` may be a caller's function, in the place of the task's.
  template <class Team, class... F>
  BOTRYS_INLINE int solve(const Team& team, Index item, void* memory, const F&... f) const {
    Arena arena(memory);
    Solver<T> solver(task, arena);
    load(team, a[batch.source(item)], solver.a(), solver.shape_of_a());
    load(team, b[batch.source(item)], solver.b(), solver.shape_of_b());
    const int outcome = solver.run(team, f...);
    for_each_member(batch, item, [&](Member member) {
      store(team, solver.values(), values[member]);
      store(team, solver.x(), x[member]);
      store(team, solver.y(), y[member]);
      once(team, [&] {
        report(info, member, outcome);
        if constexpr (requires { solver.rank(); }) report(rank, member, solver.rank());
      });
    });
    return outcome;
  }

 private:
  template <class Team>
  static BOTRYS_INLINE void load(const Team& team, Matrix<const T> from, Stored<T> to,
                                 Shape shape) {
    team.each(to.rows, to.columns, [&](Index i, Index j) {
      if (shape.has(i, j)) to(i, j) = from(i, j);
    });
  }

  template <class Team, class U>
  static BOTRYS_INLINE void store(const Team& team, Stored<U> from, Matrix<U> to) {
    if (to.data != nullptr) copy_matrix<Team, U>(team, from, to, from.rows, from.columns, to);
  }
};

template <class T>
struct HermitianProblem : SpectralProblem<T, HermitianTask, HermitianSolver> {
  static constexpr bool cost_varies = true;

  auto extents() const { return std::array<Index, 1>{this->task.n}; }
  double multiplications() const {
    const double n = this->task.n;
    return static_cast<double>(this->batch.size()) * n * n * (6 * n + 100);
  }
};

template <class T>
struct SingularProblem : SpectralProblem<T, SingularTask, SingularSolver> {
  static constexpr bool cost_varies = true;

  auto extents() const { return std::array<Index, 2>{this->task.rows, this->task.columns}; }
  double multiplications() const {
    const double m = this->task.rows, n = this->task.columns;
    return static_cast<double>(this->batch.size()) * smaller(m, n) * smaller(m, n) *
           (12 * larger(m, n) + 200);
  }
};

}  // namespace botrys::detail

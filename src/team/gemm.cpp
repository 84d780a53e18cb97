#include <botrys/algorithms/team_matrices.hpp>

#include "team/jobs.hpp"

namespace botrys::detail::team {

/// Each thread forms a small square of C. Past the edge it repeats the last row or column.
template <class T>
struct Job<GemmProblem<T>> {
  static constexpr Index tile = 4;

  GemmProblem<T> problem;

  Index size() const { return larger(problem.rows, problem.columns); }
  std::size_t bytes() const { return 0; }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Index job, void* /*memory*/) const {
    for_each_member(problem.batch, job, [&](Member member) {
      if (problem.copies) {
        return team.each(problem.rows, problem.columns,
                         [&](Index i, Index j) { problem.c[member](i, j) = a(member, i, j); });
      }
      const Index across = ceil_div(problem.columns, tile);
      team.each(ceil_div(problem.rows, tile) * across,
                [&](Index t) { form(member, t / across * tile, t % across * tile); });
    });
  }

  BOTRYS_INLINE T a(Member member, Index i, Index k) const {
    const T entry = problem.a[member](smaller(i, problem.rows - 1), k);
    return problem.conjugate_a ? conjugate(entry) : entry;
  }

  BOTRYS_INLINE T b(Member member, Index k, Index j) const {
    const T entry = problem.b[member](k, smaller(j, problem.columns - 1));
    return problem.conjugate_b ? conjugate(entry) : entry;
  }

  BOTRYS_INLINE void form(Member member, Index row, Index column) const {
    T sums[tile * tile] = {};
    for (Index k = 0; k < problem.depth; ++k) {
      BOTRYS_UNROLL for (Index e = 0; e < tile * tile; ++e) {
        sums[e] =
            add_product(sums[e], a(member, row + e / tile, k), b(member, k, column + e % tile));
      }
    }
    BOTRYS_UNROLL for (Index e = 0; e < tile * tile; ++e) {
      const Index i = row + e / tile, j = column + e % tile;
      if (i >= problem.rows || j >= problem.columns) continue;
      T& entry = problem.c[member](i, j);
      entry = problem.combine(sums[e], [&] { return entry; });
    }
  }
};

#define BOTRYS_INSTANTIATE(Exec) BOTRYS_PATH(Exec, GemmProblem)
BOTRYS_FOR_EACH_SPACE(BOTRYS_INSTANTIATE)

}  // namespace botrys::detail::team

// Sums a matrix over the batch axes along which its target is shared. The order of the sum depends
// on the shapes alone: segments of members are summed side by side, and then the segments.
#pragma once

#include <botrys/detail/core/arena.hpp>

#include "backends/team/steps.hpp"

namespace botrys::detail::team {

template <class T>
struct BatchSum {
  static constexpr Index most_partial_sums = 1 << 20, most_segments = 1024, least_segment = 64;

  Batch batch;
  Matrices<T> target;
  Index rows, columns;
  bool over_outer, over_inner;
  Index segments;
  T* partial;

  /// The target is shared along some axis; with `.only`, along both.
  BatchSum(const Batch& members, Matrices<T> result, Index height, Index width, Arena& arena)
      : batch(members),
        target(result),
        rows(height),
        columns(width),
        over_outer(result.outer_stride == 0),
        over_inner(result.inner_stride == 0) {
    const Index entries = larger<Index>(1, targets() * rows * columns);
    segments = larger<Index>(
        1, smaller(smaller(terms() / least_segment, most_segments), most_partial_sums / entries));
    partial = arena.take<T>(segments > 1 ? entries * segments : 0);
  }

  KOKKOS_FUNCTION bool total() const { return over_outer && over_inner; }
  KOKKOS_FUNCTION Index targets() const {
    return (over_outer ? 1 : batch.outer) * (over_inner ? 1 : batch.inner);
  }
  KOKKOS_FUNCTION Index terms() const {
    return total() ? batch.size() : over_outer ? batch.outer : batch.inner;
  }

  /// The position in the batch of term s of target t.
  KOKKOS_FUNCTION Index position(Index t, Index s) const {
    return total() ? s : over_outer ? s * batch.inner + t : t * batch.inner + s;
  }

  KOKKOS_FUNCTION void finish(Index t, Index i, Index j, T sum, bool adds) const {
    T& entry = target[over_inner ? Member{t, 0} : Member{0, t}](i, j);
    entry = adds ? entry + sum : sum;
  }
};

/// Takes in term(position, member, i, j) for the positions of `chunk`. The first chunk sets the
/// target, and later ones add to it.
template <class Exec, class T, class Term>
void accumulate(const Steps<Exec>& chunk, const BatchSum<T>& sum, Term term) {
  const Index first = chunk.first, end = first + chunk.count;
  const Index begin = sum.total() ? first : 0, terms = sum.total() ? chunk.count : sum.terms();
  const Index length = ceil_div(terms, sum.segments);
  const Steps<Exec> segments{chunk.exec, chunk.label, 0, sum.targets() * sum.segments};
  segments.entries(
      sum.rows, sum.columns, KOKKOS_LAMBDA(Index m, Index i, Index j) {
        const Index t = m / sum.segments, start = m % sum.segments * length;
        T total{};
        for (Index s = start; s < smaller(start + length, terms); ++s) {
          const Index position = sum.position(t, begin + s);
          const Member member =
              position >= first && position < end ? sum.batch.at(position) : Member{};
          if (member) total = total + term(position, member, i, j);
        }
        if (sum.segments == 1) return sum.finish(t, i, j, total, first > 0);
        sum.partial[(m * sum.columns + j) * sum.rows + i] = total;
      });
  if (sum.segments == 1) return;
  const Steps<Exec> targets{chunk.exec, chunk.label, 0, sum.targets()};
  targets.entries(
      sum.rows, sum.columns, KOKKOS_LAMBDA(Index t, Index i, Index j) {
        T total{};
        for (Index m = t * sum.segments; m < (t + 1) * sum.segments; ++m)
          total = total + sum.partial[(m * sum.columns + j) * sum.rows + i];
        sum.finish(t, i, j, total, first > 0);
      });
}

}  // namespace botrys::detail::team

// The tridiagonal systems of a call, in which every column of every member is one.
#pragma once

#include <botrys/detail/lu/signs.hpp>

#include "ops/band/gpu_partition.hpp"
#include "ops/band/problem.hpp"
#include "tuning/gpu.hpp"

namespace botrys::detail::gpu {

/// The systems of the members at some positions of the batch.
template <class T>
struct Systems {
  static constexpr int rows_per_leaf = tuning::gpu_tridiagonal_rows,
                       threads = tuning::gpu_tridiagonal_threads(sizeof(T));

  BandSolveProblem<T> problem;
  Index first = 0, members = 0;
  int leaves = 0, partitions = 0;  ///< Of each system.
  int share = 0, longer = 0;       ///< Each leaf has `share` rows, and the first `longer` one more.
  int per_block = 1;
  int limit = LimitsFor<T>{problem.shape.n}.cancellation();

  Segment<T>* segments = nullptr;  ///< Of the partitions.
  Interface<T>* interfaces = nullptr;

  BOTRYS_FUNCTION Index count() const { return members * problem.columns; }
  BOTRYS_FUNCTION Index segments_apart() const { return SegmentTree<T>::spread(partitions); }

  BOTRYS_DEVICE Index position_of(Index system) const {
    return problem.columns == 1 ? system : system / problem.columns;
  }
  BOTRYS_DEVICE Member member_of(Index system) const {
    return problem.batch.at(first + position_of(system));
  }
  BOTRYS_DEVICE Index column_of(Index system) const {
    return system - position_of(system) * problem.columns;
  }

  BOTRYS_DEVICE void finalize(Member member, Index column, bool sound) const {
    if (column == 0) report(problem.info, member, status::success);
    if (!sound) problem.doubts.raise(member, column);
  }
};

}  // namespace botrys::detail::gpu
